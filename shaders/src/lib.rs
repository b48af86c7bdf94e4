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

/// Tiles, onto the cached pages of their layers.
pub const TILES: Module = module!("draw.wgsl", "quads.wgsl", "tile_uniforms.wgsl", "atlas.wgsl", "tiles.wgsl");
/// Those pages, onto the screen.
pub const PAGES: Module = module!("draw.wgsl", "quads.wgsl", "tile_uniforms.wgsl", "pages.wgsl");
/// Sprites, glyphs and shapes.
pub const SPRITES: Module = module!("draw.wgsl", "quads.wgsl", "atlas.wgsl", "shapes.wgsl", "sprites.wgsl");
/// Sprites that are kept on the GPU, and those that are sorted among them.
pub const KEPT: Module = module!("draw.wgsl", "quads.wgsl", "atlas.wgsl", "shapes.wgsl", "sprites.wgsl", "kept.wgsl");
/// Fog of war, from a visibility texture.
pub const FOG: Module = module!("draw.wgsl", "fog.wgsl");
/// The making of a lightmap.
pub const LIGHTS: Module = module!("draw.wgsl", "quads.wgsl", "cells.wgsl", "lights.wgsl");
/// Pages of tiles, under a lightmap.
pub const LIT_PAGES: Module =
    module!("draw.wgsl", "quads.wgsl", "tile_uniforms.wgsl", "pages.wgsl", "cells.wgsl", "lit.wgsl", "lit_pages.wgsl");
/// Sprites of every form, under a lightmap.
pub const LIT_SPRITES: Module = module!(
    "draw.wgsl",
    "quads.wgsl",
    "atlas.wgsl",
    "shapes.wgsl",
    "sprites.wgsl",
    "kept.wgsl",
    "cells.wgsl",
    "lit.wgsl",
    "lit_sprites.wgsl"
);
/// Particles, lit or not.
pub const PARTICLES: Module =
    module!("draw.wgsl", "quads.wgsl", "atlas.wgsl", "cells.wgsl", "lit.wgsl", "particles.wgsl");
/// Copies between textures, and the blend modes that read what is behind them.
pub const TARGETS: Module = module!("draw.wgsl", "targets.wgsl");
/// egui's meshes.
pub const MESHES: Module = module!("draw.wgsl", "quads.wgsl", "atlas.wgsl", "meshes.wgsl");

/// What a game's own kind of layer is joined to.
pub const PRELUDE: Module = module!("draw.wgsl");
/// An effect. It is complete only with that game's function `shade`.
pub const EFFECT: Module = module!("draw.wgsl", "shading.wgsl", "effect.wgsl");
/// A sprite's material. It too is complete only with `shade`.
pub const MATERIAL: Module = module!(
    "draw.wgsl",
    "quads.wgsl",
    "atlas.wgsl",
    "shapes.wgsl",
    "sprites.wgsl",
    "kept.wgsl",
    "shading.wgsl",
    "cells.wgsl",
    "lit.wgsl",
    "lit_sprites.wgsl",
    "lit_material.wgsl",
    "material.wgsl"
);

/// What goes before a module for a browser's WebGPU. That refuses to sample a texture in a branch, which a desktop allows.
/// It ends no line, so errors keep their line numbers.
pub const WEBGPU_DIRECTIVES: &str = "diagnostic(off, derivative_uniformity); ";

/// Every module that is complete.
pub const ALL: &[Module] =
    &[TILES, PAGES, SPRITES, KEPT, FOG, LIGHTS, LIT_PAGES, LIT_SPRITES, PARTICLES, TARGETS, MESHES];
