//! Scripted input, which plays a game the same way each time, for a picture to compare.

use std::collections::VecDeque;
use std::time::Duration;

use fogline_map::files::FileError;
use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};

use super::Driver;
use super::window_keys::{Filtered, KeyFilter};
use crate::input::{Button, InputEvent, Key, Switch};

pub(super) const KEYS: &str = "FOGLINE_KEYS";

pub(super) const FRAME: Duration = Duration::from_millis(50);
const FRAMES_PER_WORD: u32 = 5;
/// Long enough for fades to end and for a camera to come near its rest.
const LAST_FRAMES: u32 = 20;

pub(super) struct Script {
    /// The events before each frame that is still to come.
    frames: VecDeque<Vec<InputEvent>>,
    filter: KeyFilter,
}

impl Script {
    pub(super) fn read(words: &str) -> Result<Self, FileError> {
        // One frame first, since a click is on what the player has seen.
        let (mut frames, mut released) = (VecDeque::from([Vec::new()]), Vec::new());
        let mut add = |events, count| frames.extend([events].into_iter().chain((1..count).map(|_| Vec::new())));
        for word in words.split_whitespace() {
            let known = "ArrowUp, KeyA+KeyS, Wait, Move:80,60, Click:80,60 or RightClick:80,60";
            let unknown = || FileError::new(KEYS, format_args!("{word:?} is not like {known}"));
            let (before, after) = events_of(word).ok_or_else(unknown)?;
            add([std::mem::replace(&mut released, after), before].concat(), FRAMES_PER_WORD);
        }
        add(released, LAST_FRAMES);
        Ok(Self { frames, filter: KeyFilter::default() })
    }

    /// Sends the next frame's input. Returns false when the script is over.
    pub(super) fn prepare_frame(&mut self, driver: &mut Driver) -> bool {
        let Some(events) = self.frames.pop_front() else { return false };
        for event in events {
            // A window would keep its own keys for itself.
            if let Filtered::Passed = self.filter.filter(event, &driver.window.keys, driver.is_typing()) {
                driver.send(event);
            }
        }
        true
    }
}

/// The key that has this name in the W3C's list of codes.
pub(super) fn key_named(name: &str) -> Option<Key> {
    Key::deserialize(StrDeserializer::<NameError>::new(name)).ok()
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
        let key = key_named(name)?;
        let letter = Switch::Key(key).to_string().to_lowercase().parse().ok().or((key == Key::Space).then_some(' '));
        before.extend([InputEvent::KeyDown(key)].into_iter().chain(letter.map(InputEvent::Typed)));
        after.push(InputEvent::KeyUp(key));
    }
    Some((before, after))
}
