//! The WGSL shaders of the Fogline engine, each as one complete module.

macro_rules! module {
    ($($file:literal),+) => {
        concat!(include_str!("../draw.wgsl"), $(include_str!(concat!("../", $file))),+)
    };
}

/// A tile layer, a quad for each cell in view.
pub const TILES: &str = module!("atlas.wgsl", "tiles.wgsl");
/// A tile layer from far away, a texel for each cell.
pub const FAR_TILES: &str = module!("far_tiles.wgsl");
/// Tile layers that were drawn in earlier frames, copied to the screen.
pub const BACKDROP: &str = module!("backdrop.wgsl");
/// Sprites and glyphs.
pub const SPRITES: &str = module!("atlas.wgsl", "sprites.wgsl");
/// Fog of war, from a visibility texture.
pub const FOG: &str = module!("fog.wgsl");
/// Lines, rectangles and circles.
pub const SHAPES: &str = module!("shapes.wgsl");

/// Every module, with the name of its main file.
pub const ALL: [(&str, &str); 6] = [
    ("tiles", TILES),
    ("far_tiles", FAR_TILES),
    ("backdrop", BACKDROP),
    ("sprites", SPRITES),
    ("fog", FOG),
    ("shapes", SHAPES),
];
