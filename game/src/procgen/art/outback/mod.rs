//! The pictures of the quest. Its tilesets count on the order of their frames.

mod creatures;
mod ground;
mod horizon;

use fogline_engine::Picture;

use super::palette::to_picture;

/// Each with its file's name.
pub fn outback() -> [(&'static str, Picture); 12] {
    [
        ("hero.png", to_picture(&creatures::hero())),
        ("things.png", to_picture(&creatures::things())),
        ("ground.png", to_picture(&ground::tiles())),
        ("earth.png", to_picture(&ground::deep_earth())),
        ("button.png", to_picture(&ground::buttons())),
        ("plate.png", ground::plate()),
        ("event.png", to_picture(&ground::event_icon())),
        ("trees.png", to_picture(&horizon::trees())),
        ("sky.png", horizon::sky()),
        ("clouds.png", to_picture(&horizon::clouds())),
        ("mesas.png", to_picture(&horizon::mesas())),
        ("scrub.png", to_picture(&horizon::scrub())),
    ]
}
