//! Pictures: reading, writing, and cutting into frames.

mod animation;
mod aseprite;
mod file;
#[doc(hidden)]
pub mod mipmap;
mod sheet;

pub use animation::Animation;
pub use aseprite::Aseprite;
pub(crate) use file::decode_turned;
pub use file::{MAX_PIXELS, MAX_SIDE, check_size, decode, encode_png, is_picture, load, save_png};
pub use sheet::Sheet;
pub(crate) use sheet::{FrameLayout, Frames};

/// Eight bits a channel, with alpha that is not premultiplied.
pub type Picture = image::RgbaImage;

/// A picture's width and height.
pub fn size(picture: &Picture) -> glam::UVec2 {
    picture.dimensions().into()
}
