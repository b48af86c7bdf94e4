//! Kinds of unit: the speed, the size and the sight that a game gives each.

use super::Digest;
use super::steering::RADIUS;
use super::{Body, SIGHT};

/// What sort of unit one is. A game defines its own, as constants:
///
/// ```
/// use fogline::sim::Kind;
///
/// const OGRE: Kind = Kind::new("ogre").with_speed(0.6).with_radius(0.9).with_sight(5);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[must_use]
pub struct Kind {
    name: &'static str,
    // The bits of each, so that kinds can be keys and patterns.
    speed: u32,
    radius: u32,
    sight: u16,
}

#[expect(non_upper_case_globals, reason = "they are matched like the variants of an enum")]
impl Kind {
    /// The ordinary kind, which goes at the world's speed.
    pub const Rider: Self = Self::new("rider");
    /// On foot, and slower.
    pub const Pikeman: Self = Self::new("pikeman").with_speed(0.7);
}

impl Kind {
    /// Each built-in kind, and its name in files.
    pub const ALL: [(Self, &str); 2] = [(Self::Rider, Self::Rider.name), (Self::Pikeman, Self::Pikeman.name)];

    /// A kind with the world's speed, a radius of [`RADIUS`] and a sight of [`SIGHT`].
    pub const fn new(name: &'static str) -> Self {
        Self { name, speed: 1f32.to_bits(), radius: RADIUS.to_bits(), sight: SIGHT }
    }

    /// Sets its share of the world's speed, from 0.01 to 100.
    pub const fn with_speed(self, speed: f32) -> Self {
        Self { speed: speed.max(0.01).min(100.0).to_bits(), ..self }
    }

    /// Sets its [radius](Body::radius). Units that are wider than the usual march in no formation: each takes a route that
    /// it fits through.
    pub const fn with_radius(self, radius: f32) -> Self {
        Self { radius: Body::limited(radius).to_bits(), ..self }
    }

    /// Sets how many cells far it sees.
    pub const fn with_sight(self, sight: u16) -> Self {
        Self { sight, ..self }
    }

    /// Its share of the world's speed.
    pub const fn speed(self) -> f32 {
        f32::from_bits(self.speed)
    }

    /// Half the width of its body, in cells.
    pub const fn radius(self) -> f32 {
        f32::from_bits(self.radius)
    }

    /// How many cells far it sees.
    pub const fn sight(self) -> u16 {
        self.sight
    }

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The built-in kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&(_, own)| own == name).map(|(kind, _)| kind)
    }

    pub(super) fn digest(self, digest: Digest) -> Digest {
        match self {
            Self::Rider => digest.and(0u8),
            Self::Pikeman => digest.and(1u8),
            _ => self.name.bytes().fold(digest.and(self.speed).and(self.radius).and(self.sight), Digest::and),
        }
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::Rider
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name)
    }
}
