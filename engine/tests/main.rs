//! Integration tests of `fogline-engine`, most of which draw off screen. They are one binary, to link once.

mod batches;
mod bench;
mod blend_modes;
mod camera;
mod clock;
mod counters;
mod damaged_maps;
mod debug_views;
mod effects;
mod faults;
mod fog;
mod fonts;
mod input;
#[cfg(feature = "egui")]
mod interface;
mod layers;
mod light_in_tiled;
mod lights;
mod lit_sprites;
mod map_files;
mod map_layers;
mod map_objects;
mod materials;
#[cfg(feature = "egui")]
mod menus;
mod named_layers;
mod particles;
mod players;
mod profiler;
mod shaders;
mod shapes_and_text;
mod sprite_sets;
mod sprites;
mod stage_view;
mod targets;
mod tile_cache;
mod tiles;
mod viewports;
