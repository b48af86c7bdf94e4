//! Materials: a game's own fragment shader for sprites.

use std::path::Path;

use fogline_map::files::FileError;

use super::Uniform;
use super::shading::{Shading, Stage};

const STAGE: Stage = Stage { name: "A material", module: fogline_shaders::MATERIAL, group: 3 };

/// A WGSL function that gives the colour of each pixel of a sprite. [`Canvas::sprite_with`](crate::Canvas::sprite_with) draws
/// with it, and the sprite's tint, flash and blend mode then apply to the result.
///
/// The function is `fn shade(pixel: Pixel) -> vec4f`, and its alpha is not premultiplied. It has the helpers `sample`, `texel`
/// and `unpremultiply` of an [`Effect`](crate::Effect), declares uniforms and textures in the same way, and can read:
///
/// | | |
/// | --- | --- |
/// | `pixel.colour` | the sprite's own colour |
/// | `pixel.inside`, `pixel.size` | the place, from (0, 0) at the top left of the frame to (1, 1), and the frame's size in its own pixels |
/// | `pixel.world`, `pixel.time` | the place in the world's pixels, and the time that animated tiles show, in seconds |
/// | `pixel.values` | the four numbers that this sprite is drawn with. Unlike uniforms, they may differ within one draw |
/// | `frame(inside)` | the sprite's own colour at another place. Outside the frame it is clear |
///
/// ```
/// use fogline_engine::{Colour, Material};
///
/// let mut outlined = Material::new("outline.wgsl", "
///     var<uniform> edge: vec4f;
///
///     fn shade(pixel: Pixel) -> vec4f {
///         let step = vec3f(1.0 / pixel.size, 0.0);
///         let beside = frame(pixel.inside + step.xz).a + frame(pixel.inside - step.xz).a;
///         return select(pixel.colour, edge, pixel.colour.a == 0.0 && beside > 0.0);
///     }
/// ")?;
/// outlined.set("edge", Colour::hex(0xffe060))?;
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "shader")]
pub struct Material(pub(super) Shading);

impl Material {
    /// Checks the WGSL. `name` is only for errors, which also have the line.
    pub fn new(name: &str, wgsl: &str) -> Result<Self, FileError> {
        Shading::new(Path::new(name), wgsl, STAGE).map(Self)
    }

    /// Reads the WGSL from a file, and checks it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Shading::load(path.as_ref(), STAGE).map(Self)
    }

    /// Sets a texture, a uniform or a member of a uniform struct, for later sprites. Until then each is zero. A wrong name or
    /// [type](Uniform) is an error. Sprites from before and after a change cannot share a draw.
    pub fn set(&mut self, name: &str, value: impl Into<Uniform>) -> Result<(), FileError> {
        self.0.set(name, value.into())
    }
}
