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

use super::window_keys::{Filtered, KeyFilter};
use super::{Driver, Game};
use crate::gpu::Gpu;
use crate::input::{Button, InputEvent, Key, Switch};
use crate::render::Offscreen;

const KEYS: &str = "FOGLINE_KEYS";

const FRAME: Duration = Duration::from_millis(50);
const FRAMES_PER_WORD: u32 = 5;
/// Long enough for fades to end and for a camera to come near its rest.
const LAST_FRAMES: u32 = 20;

pub(super) fn run(driver: &mut Driver, game: &mut impl Game, path: &Path) -> Result<(), Error> {
    let unknown = |word| {
        FileError::new(
            KEYS,
            format_args!("{word:?} is not like ArrowUp, KeyA+KeyS, Wait, Move:80,60, Click:80,60 or RightClick:80,60"),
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
    let (mut screen, mut filter) = (Offscreen::new(&Gpu::headless()?), KeyFilter::default());
    let mut send = |events: Vec<InputEvent>, driver: &mut Driver| {
        for event in events {
            // A window would keep its own keys for itself.
            if let Filtered::Passed = filter.filter(event, &driver.window.keys, driver.is_typing()) {
                driver.send(event);
            }
        }
    };
    for (frames, (before, after)) in steps {
        send(before, driver);
        for _ in 0..frames {
            if !driver.wants_to_quit() && !is_interrupted.load(Ordering::Relaxed) {
                screen.draw(driver.window.size, |canvas| driver.frame(game, FRAME, canvas))?;
            }
        }
        send(after, driver);
    }
    let shot = screen.picture(driver.window.size, |canvas| driver.draw(game, Duration::ZERO, canvas))?;
    Ok(picture::save_png(&shot, path)?)
}

/// What happens at the start of a word's time, and at its end.
fn events_of(word: &str) -> Option<(Vec<InputEvent>, Vec<InputEvent>)> {
    if let Some((verb, place)) = word.split_once(':') {
        let (x, y) = place.split_once(',')?;
        let moved =
            InputEvent::PointerMoved(Some(glam::vec2(x.parse().ok()?, y.parse().ok()?)).filter(|at| at.is_finite())?);
        let verbs = [("Move", None), ("Click", Some(Button::Left)), ("RightClick", Some(Button::Right))];
        let (_, button) = verbs.into_iter().find(|(own, _)| *own == verb)?;
        return Some((
            [moved].into_iter().chain(button.map(InputEvent::ButtonDown)).collect(),
            button.map(InputEvent::ButtonUp).into_iter().collect(),
        ));
    }
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for name in word.split('+').filter(|_| word != "Wait") {
        let key = Key::deserialize(StrDeserializer::<NameError>::new(name)).ok()?;
        let letter = Switch::Key(key).to_string().to_lowercase().parse().ok().or((key == Key::Space).then_some(' '));
        before.extend([InputEvent::KeyDown(key)].into_iter().chain(letter.map(InputEvent::Typed)));
        after.push(InputEvent::KeyUp(key));
    }
    Some((before, after))
}
