//! Headless runs: a game played from a script of keys, off screen, as on a build server.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fogline_map::error::Error;
use fogline_map::files::FileError;
use fogline_map::interrupt::Deferral;
use fogline_map::picture;
use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};

use super::{Driver, Game, WindowOptions};
use crate::gpu::Gpu;
use crate::input::{Button, InputEvent, Key, Switch};
use crate::render::Offscreen;

pub(super) const PICTURE: &str = "FOGLINE_PICTURE";
const KEYS: &str = "FOGLINE_KEYS";

const FRAME: Duration = Duration::from_millis(50);
const FRAMES_PER_WORD: u32 = 5;
/// Long enough for fades to end and for a camera to come near its rest.
const LAST_FRAMES: u32 = 20;

pub(super) fn run(options: &WindowOptions, game: &mut impl Game, path: &Path) -> Result<(), Error> {
    let unknown = |word| {
        FileError::new(
            KEYS,
            format_args!("{word:?} is not like ArrowUp, KeyA, Wait, Move:80,60, Click:80,60 or RightClick:80,60"),
        )
    };
    let words = std::env::var(KEYS).unwrap_or_default();
    let steps =
        words.split_whitespace().map(|word| Ok((FRAMES_PER_WORD, events_of(word).ok_or_else(|| unknown(word))?)));
    let mut steps = steps.collect::<Result<Vec<_>, FileError>>()?;
    // One frame first, since a click is on what the player has seen.
    steps.insert(0, (1, Default::default()));
    steps.push((LAST_FRAMES, Default::default()));

    let is_interrupted = Arc::new(AtomicBool::new(false));
    let flag = is_interrupted.clone();
    let _signals = Deferral::to(move || flag.store(true, Ordering::Relaxed));
    let (mut screen, mut driver) = (Offscreen::new(&Gpu::headless()?), Driver::default());
    for (frames, (before, after)) in steps {
        before.into_iter().for_each(|event| driver.send(event));
        for _ in 0..frames {
            if !driver.wants_to_quit() && !is_interrupted.load(Ordering::Relaxed) {
                screen.draw(options.size, |canvas| driver.frame(game, FRAME, canvas))?;
            }
        }
        after.into_iter().for_each(|event| driver.send(event));
    }
    let shot = screen.picture(options.size, |canvas| driver.draw(game, Duration::ZERO, canvas))?;
    Ok(picture::save_png(&shot, path)?)
}

/// What happens at the start of a word's time, and at its end.
fn events_of(word: &str) -> Option<(Vec<InputEvent>, Option<InputEvent>)> {
    if let Some((verb, place)) = word.split_once(':') {
        let (x, y) = place.split_once(',')?;
        let moved =
            InputEvent::PointerMoved(Some(glam::vec2(x.parse().ok()?, y.parse().ok()?)).filter(|at| at.is_finite())?);
        let verbs = [("Move", None), ("Click", Some(Button::Left)), ("RightClick", Some(Button::Right))];
        let (_, button) = verbs.into_iter().find(|(own, _)| *own == verb)?;
        return Some((
            [moved].into_iter().chain(button.map(InputEvent::ButtonDown)).collect(),
            button.map(InputEvent::ButtonUp),
        ));
    }
    match Key::deserialize(StrDeserializer::<NameError>::new(word)) {
        Err(_) => (word == "Wait").then(Default::default),
        // A window would keep these for itself.
        Ok(Key::F3 | Key::F4 | Key::F6 | Key::F11 | Key::F12) => Some(Default::default()),
        Ok(key) => {
            let letter =
                Switch::Key(key).to_string().to_lowercase().parse().ok().or((key == Key::Space).then_some(' '));
            Some((
                [InputEvent::KeyDown(key)].into_iter().chain(letter.map(InputEvent::Typed)).collect(),
                Some(InputEvent::KeyUp(key)),
            ))
        }
    }
}
