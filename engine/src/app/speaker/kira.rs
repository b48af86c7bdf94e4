//! The audio backend, on kira.

use std::path::PathBuf;
use std::time::Duration;

use fogline_map::files::FileError;
use fogline_world::{Playable, Sound};
use kira::backend::Backend;
use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::StreamingSoundHandle;
use kira::{AudioManager, Decibels, DefaultBackend, Panning, Tween};

const FADE: Tween = Tween {
    start_time: kira::StartTime::Immediate,
    duration: Duration::from_millis(400),
    easing: kira::Easing::Linear,
};

pub(super) struct Device<B: Backend = DefaultBackend> {
    manager: AudioManager<B>,
    music: Option<Music>,
}

enum Music {
    Decoded(StaticSoundHandle),
    Streaming(PathBuf, StreamingSoundHandle<FromFileError>),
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
}

impl<B: Backend> Device<B> {
    pub(super) fn play(&mut self, sound: &Sound, volume: f32, pan: f32) {
        let (volume, pan) = (decibels(volume), Panning(if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) }));
        // It fails when over a hundred are playing, and one more would not be heard.
        match sound.playable() {
            Some(Playable::Samples(samples)) => _ = self.manager.play(samples.volume(volume).panning(pan)),
            Some(Playable::Stream(_, stream)) => _ = self.manager.play(stream.volume(volume).panning(pan)),
            None => {}
        }
    }

    pub(super) fn set_music(&mut self, music: Option<&Sound>) {
        match self.music.take() {
            Some(Music::Decoded(mut old)) => old.stop(FADE),
            Some(Music::Streaming(_, mut old)) => old.stop(FADE),
            None => {}
        }
        self.music = match music.and_then(Sound::playable) {
            Some(Playable::Samples(samples)) if samples.num_frames() > 0 => {
                self.manager.play(samples.loop_region(..).fade_in_tween(FADE)).ok().map(Music::Decoded)
            }
            Some(Playable::Stream(path, stream)) => {
                let playing = self.manager.play(stream.loop_region(..).fade_in_tween(FADE));
                playing.ok().map(|handle| Music::Streaming(path.into(), handle))
            }
            _ => None,
        };
    }

    /// Damage to a streaming file shows only when the music reaches it.
    pub(super) fn report_faults(&mut self) {
        if let Some(Music::Streaming(path, handle)) = &mut self.music
            && let Some(fault) = handle.pop_error()
        {
            log::error!(
                "{}",
                FileError::new(path, format_args!("the music has stopped, since it is damaged: {fault}"))
            );
            self.music = None;
        }
    }

    pub(super) fn set_volume(&mut self, volume: f32) {
        self.manager.main_track().set_volume(decibels(volume), Tween::default());
    }
}

#[cfg(test)]
mod tests {
    use kira::backend::Renderer;

    use super::*;

    const RATE: u32 = 8000;

    /// An output that the test reads by itself.
    struct Tap(Option<Renderer>);

    impl Backend for Tap {
        type Settings = ();
        type Error = ();

        fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
            Ok((Self(None), RATE))
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
            self.0 = Some(renderer);
            Ok(())
        }
    }

    fn device() -> Device<Tap> {
        Device { manager: AudioManager::new(Default::default()).unwrap(), music: None }
    }

    /// The loudest left and right sample of the next hundredth of a second.
    fn peaks(device: &mut Device<Tap>) -> [f32; 2] {
        let (renderer, mut samples) =
            (device.manager.backend_mut().0.as_mut().unwrap(), [0.0; 2 * RATE as usize / 100]);
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        [0, 1].map(|side| samples[side..].iter().step_by(2).fold(0.0, |peak, sample| sample.max(peak)))
    }

    #[test]
    fn a_sound_is_heard_on_the_side_that_it_is_panned_to() {
        for (pan, order) in [(-1.0, 1.0), (-0.3, 1.0), (0.0, 0.0), (f32::NAN, 0.0), (7.0, -1.0)] {
            let mut device = device();
            device.play(&Sound::from_samples(RATE, &[0.5; 800]), 1.0, pan);
            let [left, right] = peaks(&mut device);
            assert!(left.max(right) > 0.4 && left.partial_cmp(&right) == order.partial_cmp(&0.0f32), "{pan}");
            assert_eq!(left.min(right) == 0.0, pan.abs() >= 1.0, "{pan}");
        }
    }

    #[test]
    fn streamed_music_is_not_decoded_ahead_and_loops() {
        let (header, samples) = (b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data", [192; 800]);
        let wav = [b"RIFF", &836u32.to_le_bytes()[..], header, &800u32.to_le_bytes(), &samples].concat();
        let (music, mut device) = (Sound::stream_from("hum.wav", wav).unwrap(), device());
        assert!(matches!(music.playable(), Some(Playable::Stream(..))));
        device.set_music(Some(&music));
        // The file lasts ten of these. The decoder has a thread of its own, and may be late.
        let heard = (0..20_000).filter(|_| {
            std::thread::sleep(Duration::from_micros(500));
            peaks(&mut device)[0] > 0.45
        });
        assert_eq!(heard.take(100).count(), 100);
    }
}
