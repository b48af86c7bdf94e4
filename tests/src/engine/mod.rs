mod backdrop;
mod clock;
mod counters;
mod fog;
mod shaders;
mod shapes_and_text;
mod sprites;
mod tiles;
