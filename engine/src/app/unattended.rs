//! A game with no window and no player, for a build server.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};

use super::{Driver, Game, InputEvent, Key, WindowOptions};
use crate::files::FileError;
use crate::{Error, Gpu, Offscreen, picture};

pub(super) const PICTURE: &str = "FOGLINE_PICTURE";
const KEYS: &str = "FOGLINE_KEYS";

const FRAME: Duration = Duration::from_millis(50);
const FRAMES_PER_KEY: u32 = 5;
/// Long enough for fades to end and for a camera to come near its rest.
const LAST_FRAMES: u32 = 20;

pub(super) fn run(options: &WindowOptions, game: &mut impl Game, path: &Path) -> Result<(), Error> {
    let key = |name| {
        let unknown =
            |_| FileError::new(KEYS, format_args!("there is no key {name:?}: names are like ArrowUp and KeyA"));
        Key::deserialize(StrDeserializer::<NameError>::new(name)).map_err(unknown)
    };
    let names = std::env::var(KEYS).unwrap_or_default();
    let keys: Vec<Key> = names.split_whitespace().map(key).collect::<Result<_, _>>()?;
    let (mut screen, mut driver) = (Offscreen::new(&Gpu::headless()?), Driver::default());
    for (key, frames) in keys.into_iter().map(|key| (Some(key), FRAMES_PER_KEY)).chain([(None, LAST_FRAMES)]) {
        key.into_iter().for_each(|key| driver.send(InputEvent::KeyDown(key)));
        for _ in 0..frames {
            if !driver.wants_to_quit() {
                screen.draw(options.size, |canvas| driver.frame(game, FRAME, canvas))?;
            }
        }
        key.into_iter().for_each(|key| driver.send(InputEvent::KeyUp(key)));
    }
    let shot = screen.picture(options.size, |canvas| driver.draw(game, Duration::ZERO, canvas))?;
    Ok(picture::save_png(&shot, path)?)
}
