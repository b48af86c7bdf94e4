//! Sound effects and music.

#[cfg_attr(feature = "sound", path = "kira.rs")]
#[cfg_attr(not(feature = "sound"), path = "silence.rs")]
mod output;

use std::path::Path;
use std::sync::Arc;

use crate::files::{self, FileError};
use crate::world::Stage;

/// A sound effect or a piece of music, held whole in memory. Clones share it.
#[derive(Clone)]
pub struct Sound(Arc<output::Samples>);

impl Sound {
    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file. Without the feature `sound`, it only finds out that the file is there.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::decode(&path, &files::read(path.as_ref())?)
    }

    /// The same from the file's bytes. `path` is for the error.
    pub fn decode(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, FileError> {
        let unplayable =
            |cause| FileError::new(path, format_args!("this is no playable WAV, Ogg Vorbis, MP3 or FLAC: {cause}"));
        output::decode(bytes).map(|samples| Self(samples.into())).map_err(unplayable)
    }

    /// A sound of one channel, with samples from -1 to 1.
    pub fn from_samples(per_second: u32, samples: &[f32]) -> Self {
        Self(output::mono(per_second.max(1), samples).into())
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Plays sounds. Without the feature `sound`, or with no device, it takes the same calls and stays silent.
///
/// ```no_run
/// use fogline_engine::{Sound, Speaker};
///
/// let mut speaker = Speaker::open();
/// speaker.set_music(Some(&Sound::load("theme.ogg")?));
/// speaker.play(&Sound::load("coin.wav")?, 1.0);
/// # Ok::<(), fogline_engine::Error>(())
/// ```
pub struct Speaker {
    device: Option<output::Device>,
    music: Option<Sound>,
}

impl Speaker {
    /// Opens the system's usual output.
    pub fn open() -> Self {
        Self { device: output::Device::open(), music: None }
    }

    /// One that opens no device, as for a test.
    pub fn silent() -> Self {
        Self { device: None, music: None }
    }

    /// Whether it has no device.
    pub fn is_silent(&self) -> bool {
        self.device.is_none()
    }

    /// Starts a sound, over those that are playing. `volume` multiplies its samples, and is from 0 to 1.
    pub fn play(&mut self, sound: &Sound, volume: f32) {
        self.device.iter_mut().for_each(|device| device.play(&sound.0, volume));
    }

    /// Fades over to this music, which loops, or to none. The one that is playing goes on.
    pub fn set_music(&mut self, music: Option<&Sound>) {
        if self.music.as_ref() != music {
            self.music = music.cloned();
            self.device.iter_mut().for_each(|device| device.set_music(music.map(|music| &*music.0)));
        }
    }

    /// Sets the volume of everything, from 0 to 1.
    pub fn set_volume(&mut self, volume: f32) {
        self.device.iter_mut().for_each(|device| device.set_volume(volume));
    }

    /// Plays what a stage's events have asked for, and its music. Call it after each tick.
    pub fn follow(&mut self, stage: &mut Stage) {
        stage.take_sounds().into_iter().for_each(|(sound, volume)| self.play(&sound, volume));
        self.set_music(stage.music());
    }
}
