//! Lights and what casts their shadows, as plain values. `Canvas::lit` draws under them.

mod ground;
mod occluders;
mod source;

use glam::Vec2;

use crate::colour::Colour;
use crate::map::Layout;

#[doc(hidden)]
pub use ground::Ground;
pub use occluders::Occluders;
#[doc(hidden)]
pub use occluders::{Edge, Thing};
pub use source::Light;

/// The lighting of a scene. A surface shows its colour times the sum of the ambient light, the sun and the lights that reach it.
///
/// ```
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Cell, Colour, Light, Lights, glam::{uvec2, vec2}};
///
/// let mut night = Lights::new(uvec2(16, 16), Colour::hex(0x202848));
/// night.all.push(Light::new(vec2(72.0, 40.0), 96.0).colour(Colour::hex(0xffb060)).flicker(0.3, 1));
/// night.occluders.set_wall(Cell::new(6, 2), true);
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Lights {
    /// The light that is everywhere, in shadows too.
    pub ambient: Colour,
    /// The sun or the moon.
    pub sun: Option<Sun>,
    /// The lights that stay from frame to frame. `Canvas::light` adds one for a single frame.
    pub all: Vec<Light>,
    /// The walls and shapes that cast shadows.
    pub occluders: Occluders,
}

impl Lights {
    /// Only ambient light, over cells of a size in world pixels, or those of a [`Layout`].
    pub fn new(layout: impl Into<Layout>, ambient: Colour) -> Self {
        Self { ambient, sun: None, all: Vec::new(), occluders: Occluders::new(layout) }
    }
}

/// Light from far away. All its shadows have one direction and one length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("directional light", "moon"))]
#[non_exhaustive]
pub struct Sun {
    /// What it adds where there is no shadow.
    pub colour: Colour,
    /// From a wall to the tip of its shadow, in world pixels. With zero there are none.
    pub shadow: Vec2,
}

impl Sun {
    /// A sun whose shadows reach this far, in world pixels.
    pub const fn new(colour: Colour, shadow: Vec2) -> Self {
        Self { colour, shadow }
    }
}

/// How something is lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lighting {
    /// A sprite takes the light of the place where it stands. All else is flat.
    #[default]
    Standing,
    /// Each pixel takes the light that falls on it: for rugs and puddles, and for a game that is seen from the side.
    Flat,
    /// It keeps its own colours, as labels should.
    Off,
}
