//! The names of the rendering benchmarks.

/// The scenes that the render path is measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneName {
    /// One opaque textured quad over the screen: the least that a frame can cost.
    Floor,
    /// 1024×1024 tiles in three layers, at zoom 1.
    Tiles,
    /// The map of `Tiles`, fitted to the screen.
    Overview,
    /// `Tiles`, on a map of 4096×4096.
    Huge,
    /// `Tiles`, and 10,000 moving sprites sorted by y.
    Sprites10k,
    /// `Tiles`, and 100,000 moving sprites sorted by y.
    Sprites100k,
    /// `Sprites10k`, and fog that 1,000 of them reveal.
    Battle,
    /// `Tiles`, with a camera that speeds up to 192 pixels a frame, turns, and stops again.
    Scroll,
    /// The map of `Tiles`, zoomed out until it fits the screen, in to four times its size, and back.
    Zoom,
    /// `Tiles`, with 1,000 tiles set in each frame: half in view, and half anywhere.
    Edit,
    /// A map as games have them: ten layers of 32-pixel tiles, with water that moves and trees that overlap.
    Town,
    /// `Tiles`, and 10,000 sorted units, each a turned and scaled sprite, a health bar and a label.
    Units,
    /// `Sprites100k`, with each sprite turned, scaled and tinted.
    Turned100k,
    /// `Tiles`, a million kept sprites that stand all over the map, and 1,000 more among them that move as in `Swarm`.
    Forest,
    /// `Forest`, with the 1,000 not kept, but drawn anew in each frame.
    ForestMixed,
    /// `Tiles`, and 100,000 kept sprites on the screen that all move in each tick, at four frames to a tick.
    Swarm,
    /// `Tiles`, and 10,000 moving labels of four digits, which all differ. It has as many quads as `Units`.
    Labels,
    /// `Battle` at night, with 10 moving lights of 6 cells' radius, and a tenth of the cells casting shadows.
    Lights10,
    /// `Lights10`, with 1,000 lights.
    Lights1k,
    /// `Tiles`, and a million live particles from 100 emitters.
    Particles,
}

impl SceneName {
    /// Every scene, with its name on the command line.
    pub const ALL: [(Self, &str); 20] = [
        (Self::Floor, "floor"),
        (Self::Tiles, "tiles"),
        (Self::Overview, "overview"),
        (Self::Huge, "huge"),
        (Self::Sprites10k, "sprites-10k"),
        (Self::Sprites100k, "sprites-100k"),
        (Self::Battle, "battle"),
        (Self::Scroll, "scroll"),
        (Self::Zoom, "zoom"),
        (Self::Edit, "edit"),
        (Self::Town, "town"),
        (Self::Units, "units"),
        (Self::Turned100k, "turned-100k"),
        (Self::Forest, "forest"),
        (Self::ForestMixed, "forest-mixed"),
        (Self::Swarm, "swarm"),
        (Self::Labels, "labels"),
        (Self::Lights10, "lights-10"),
        (Self::Lights1k, "lights-1k"),
        (Self::Particles, "particles"),
    ];

    /// Its name on the command line.
    pub fn text(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it can be drawn over any map, not just the generated one.
    pub fn suits_any_map(self) -> bool {
        !matches!(self, Self::Huge | Self::Edit | Self::Town) && !self.is_battle()
    }

    pub(super) fn is_battle(self) -> bool {
        matches!(self, Self::Battle | Self::Lights10 | Self::Lights1k)
    }
}
