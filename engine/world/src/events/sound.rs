//! The event that plays a sound. It only queues a request, so a game runs the same with no speaker.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fogline_map::files::FileError;

use crate::arguments::Arguments;
use crate::context::Context;
use crate::event::{Anywhere, Event, Status};
use crate::register_event;
use crate::sound::Sound;
use crate::stage::Stage;

/// A limit for games with no speaker, where nothing takes the requests.
const MOST_WAITING: usize = 32;

#[derive(Default)]
pub(crate) struct Sounds {
    loaded: BTreeMap<PathBuf, Sound>,
    waiting: Vec<(Sound, f32)>,
}

#[derive(Clone)]
struct PlaySound(Option<PathBuf>, f32);
register_event!(PlaySound);

impl Event<Anywhere> for PlaySound {
    const NAME: &str = "play_sound";
    const ABOUT: &str = "Starts a sound, and does not wait for its end.";

    fn read(arguments: &mut Arguments) -> Self {
        let file = arguments.required("file", |own| own.sound_file("file", "WAV, Ogg Vorbis, MP3 or FLAC"));
        let volume = arguments.number("volume", 1.0, "from 0 to 1");
        if !(0.0..=1.0).contains(&volume) {
            arguments.refuse("volume", "it must be from 0 to 1");
        }
        Self(file, volume as f32)
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        let Sounds { loaded, waiting } = &mut context.stage().sounds;
        // Twice in one tick would only be louder.
        if let Some(sound) = self.0.as_ref().and_then(|file| loaded.get(file))
            && waiting.len() < MOST_WAITING
            && waiting.iter().all(|(other, _)| other != sound)
        {
            waiting.push((sound.clone(), self.1));
        }
        Status::Done
    }
}

impl Stage {
    /// The sounds that events have started since the last call, each with its volume.
    pub fn take_sounds(&mut self) -> Vec<(Sound, f32)> {
        std::mem::take(&mut self.sounds.waiting)
    }

    /// The `music` of the highest open map that has some.
    pub fn music(&self) -> Option<&Sound> {
        self.sounds.loaded.get(self.levels.iter().rev().find_map(|level| level.script.settings.music.as_ref())?)
    }

    /// Reads the sounds that it does not have yet, and gives the faults, each at the place that names the file.
    pub(crate) fn load_sounds(&mut self, named: Vec<(PathBuf, FileError)>, music: Option<&PathBuf>) -> Vec<FileError> {
        let mut faults = Vec::new();
        for (path, place) in named {
            if !self.sounds.loaded.contains_key(&path) {
                let open = |bytes: &[u8]| {
                    if music == Some(&path) { Sound::stream_from(&path, bytes) } else { Sound::decode(&path, bytes) }
                };
                match self.loader.read_part(&path).and_then(|bytes| open(&bytes)) {
                    Ok(sound) => _ = self.sounds.loaded.insert(path, sound),
                    Err(fault) => faults.push(place.completed(fault)),
                }
            }
        }
        faults
    }
}
