//! Integration tests of `fogline-world`. They are one binary, to link once.

mod events;
mod hitboxes;
mod limits;
mod obstacles;
mod sounds;
mod stack;
mod walls;

use fogline_map::map::Loader;
use fogline_world::Stage;

#[track_caller]
fn open(text: &str) -> Stage {
    let mut stage = Stage::default();
    stage.attach(events::Weather::default());
    stage.push_map(Loader::default().map_from("test.tmx", text).unwrap()).unwrap();
    stage
}
