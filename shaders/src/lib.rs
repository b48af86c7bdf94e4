//! The WGSL shaders of the Fogline engine.

/// A file of WGSL.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// Its name, with the extension.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
}

/// Files that make one complete module when they are joined. The last is the one that it is named after.
pub type Module = &'static [File];

macro_rules! module {
    ($($name:literal),+) => {
        &[$(File { name: $name, text: include_str!(concat!("../", $name)) }),+]
    };
}

/// A tile layer, a quad for each cell in view.
pub const TILES: Module = module!("draw.wgsl", "tile_uniforms.wgsl", "atlas.wgsl", "cells.wgsl", "tiles.wgsl");
/// A tile layer whose tiles are small on the screen, as a quad for each chunk, whose pixels look up their cells.
pub const SMALL_TILES: Module =
    module!("draw.wgsl", "tile_uniforms.wgsl", "atlas.wgsl", "cells.wgsl", "small_tiles.wgsl");
/// A tile layer from far away, a texel for each cell.
pub const FAR_TILES: Module = module!("draw.wgsl", "tile_uniforms.wgsl", "far_tiles.wgsl");
/// Tile layers that were drawn in earlier frames, copied to the screen.
pub const BACKDROP: Module = module!("draw.wgsl", "tile_uniforms.wgsl", "backdrop.wgsl");
/// Sprites and glyphs.
pub const SPRITES: Module = module!("draw.wgsl", "atlas.wgsl", "sprites.wgsl");
/// Fog of war, from a visibility texture.
pub const FOG: Module = module!("draw.wgsl", "fog.wgsl");
/// Lines, rectangles and circles.
pub const SHAPES: Module = module!("draw.wgsl", "shapes.wgsl");

/// What a game's own kind of layer is joined to.
pub const PRELUDE: Module = module!("draw.wgsl");
/// An effect. It is complete only with that game's function `shade`.
pub const EFFECT: Module = module!("draw.wgsl", "effect.wgsl");

/// Every module that is complete.
pub const ALL: &[Module] = &[TILES, SMALL_TILES, FAR_TILES, BACKDROP, SPRITES, FOG, SHAPES];
