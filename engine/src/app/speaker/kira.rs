//! The audio backend, on kira.

use std::time::Duration;

use fogline_world::Sound;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{AudioManager, Decibels, Tween};

const FADE: Duration = Duration::from_millis(400);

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

    pub(super) fn play(&mut self, sound: &Sound, volume: f32) {
        // It fails when over a hundred are playing, and one more would not be heard.
        _ = self.manager.play(sound.samples().volume(decibels(volume)));
    }

    pub(super) fn set_music(&mut self, music: Option<&Sound>) {
        let fade = Tween { duration: FADE, ..Default::default() };
        self.music.iter_mut().for_each(|music| music.stop(fade));
        let looped =
            music.map(Sound::samples).filter(|samples| samples.num_frames() > 0).map(|samples| samples.loop_region(..));
        self.music = looped.and_then(|samples| self.manager.play(samples.fade_in_tween(fade)).ok());
    }

    pub(super) fn set_volume(&mut self, volume: f32) {
        self.manager.main_track().set_volume(decibels(volume), Tween::default());
    }
}
