//! The output, through kira.

use std::io::Cursor;
use std::time::Duration;

pub(super) use kira::sound::static_sound::StaticSoundData as Samples;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{AudioManager, Decibels, Frame, Tween};

/// Compressed sound takes some twenty times its size once it is decoded.
const MAX_FILE_BYTES: usize = 64 << 20;
const FADE: Duration = Duration::from_millis(400);

pub(super) fn decode(bytes: &[u8]) -> Result<Samples, String> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err("it is larger than the limit of 64 MiB".into());
    }
    // The decoder's sums can overflow on a damaged header.
    let decoded = std::panic::catch_unwind(|| Samples::from_cursor(Cursor::new(bytes))).or(Err("it is damaged"))?;
    let samples = decoded.map_err(|error| error.to_string())?;
    if samples.sample_rate > 0 { Ok(samples) } else { Err("its sample rate is 0".into()) }
}

pub(super) fn mono(sample_rate: u32, samples: &[f32]) -> Samples {
    let frames = samples.iter().copied().map(Frame::from_mono).collect();
    Samples { sample_rate, frames, settings: Default::default(), slice: None }
}

pub(super) struct Device {
    manager: AudioManager,
    music: Option<StaticSoundHandle>,
}

fn decibels(volume: f32) -> Decibels {
    if volume > 0.0 { Decibels(20.0 * volume.min(1.0).log10()) } else { Decibels::SILENCE }
}

impl Device {
    pub(super) fn open() -> Option<Self> {
        // With no card, ALSA would print eight lines of its own.
        #[cfg(target_os = "linux")]
        let _messages = alsa::Output::local_error_handler();
        Some(Self { manager: AudioManager::new(Default::default()).ok()?, music: None })
    }

    pub(super) fn play(&mut self, samples: &Samples, volume: f32) {
        // It fails when over a hundred are playing, and one more would not be heard.
        _ = self.manager.play(samples.volume(decibels(volume)));
    }

    pub(super) fn set_music(&mut self, samples: Option<&Samples>) {
        let fade = Tween { duration: FADE, ..Default::default() };
        self.music.iter_mut().for_each(|music| music.stop(fade));
        let looped = samples.filter(|samples| samples.num_frames() > 0).map(|samples| samples.loop_region(..));
        self.music = looped.and_then(|samples| self.manager.play(samples.fade_in_tween(fade)).ok());
    }

    pub(super) fn set_volume(&mut self, volume: f32) {
        self.manager.main_track().set_volume(decibels(volume), Tween::default());
    }
}
