//! Audio output.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(all(not(target_family = "wasm"), feature = "sound"), path = "kira.rs")]
#[cfg_attr(all(not(target_family = "wasm"), not(feature = "sound")), path = "silence.rs")]
mod output;

use fogline_world::{Sound, Stage};

/// Plays sounds. Without the feature `sound`, or with no device, it takes the same calls and stays silent. A browser needs no
/// feature, and starts at the first click or key.
///
/// ```no_run
/// use fogline_engine::{Sound, Speaker};
///
/// let mut speaker = Speaker::open();
/// speaker.set_music(Some(&Sound::stream("theme.ogg")?));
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

    /// A speaker that opens no device, as for a test.
    pub fn silent() -> Self {
        Self { device: None, music: None }
    }

    /// Whether it has no device.
    pub fn is_silent(&self) -> bool {
        self.device.is_none()
    }

    /// Starts a sound, over those that are playing. `volume` multiplies its samples, and is from 0 to 1.
    pub fn play(&mut self, sound: &Sound, volume: f32) {
        self.play_panned(sound, volume, 0.0);
    }

    /// Starts a sound to one side: `pan` is -1 for the left, 0 for the middle and 1 for the right.
    pub fn play_panned(&mut self, sound: &Sound, volume: f32, pan: f32) {
        self.device.iter_mut().for_each(|device| device.play(sound, volume, pan));
    }

    /// Crossfades to this music, which loops, or to none. If it is already playing, nothing changes.
    pub fn set_music(&mut self, music: Option<&Sound>) {
        self.device.iter_mut().for_each(output::Device::report_faults);
        if self.music.as_ref() != music {
            self.music = music.cloned();
            self.device.iter_mut().for_each(|device| device.set_music(music));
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
