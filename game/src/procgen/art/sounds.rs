//! A synthesiser for all the games' sounds, from triangle, clipped and noise oscillators.

use std::io::Cursor;
use std::sync::LazyLock;

use fogline_engine::Sound;

const RATE: u32 = 16_000;
const SEMITONE: f32 = 1.059_463_1;
/// A note starts and ends over this many samples, or it would click.
const RAMP: f32 = 48.0;

/// A sound of the games that are written in Rust.
#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    Order,
    Refusal,
    Gain,
    Loss,
    Victory,
    Alarm,
    Clash,
    Clang,
    Charge,
    Bow,
    Thud,
    Fall,
}

impl Cue {
    pub fn sound(self) -> &'static Sound {
        static SOUNDS: LazyLock<[Sound; 12]> =
            LazyLock::new(|| cues().map(|track| Sound::from_samples(RATE, &track.0)));
        &SOUNDS[self as usize]
    }
}

/// In the order of [`Cue`].
fn cues() -> [Track; 12] {
    let noise = |seconds, volume| Track::default().note(breath, [30, 31], [0.0, seconds], volume);
    // Partials that are no chord ring like iron.
    let steel = |pitch: u8| {
        noise(0.04, 0.1).note(flute, [pitch; 2], [0.0, 0.14], 0.07).note(flute, [pitch + 6; 2], [0.0, 0.1], 0.05)
    };
    [
        order(),
        refusal(),
        coin(),
        hurt(),
        fanfare(),
        Track::default().note(reed, [22, 24], [0.0, 0.35], 0.2).note(reed, [31, 31], [0.22, 0.9], 0.25),
        steel(55),
        steel(60),
        noise(0.18, 0.14).note(reed, [14, 2], [0.0, 0.25], 0.22),
        noise(0.09, 0.035).note(flute, [33, 21], [0.0, 0.09], 0.09),
        Track::default().note(flute, [20, 8], [0.0, 0.06], 0.16),
        noise(0.07, 0.04).note(flute, [17, 3], [0.0, 0.24], 0.2),
    ]
}

/// The quest's WAV files, each with its name.
pub fn quest_sounds() -> [(&'static str, Vec<u8>); 6] {
    let tracks = [
        ("jump.wav", jump()),
        ("spin.wav", spin()),
        ("coin.wav", coin()),
        ("hurt.wav", hurt()),
        ("goal.wav", fanfare()),
        ("theme.wav", theme()),
    ];
    tracks.map(|(name, track)| (name, track.wav().expect("memory can be written")))
}

/// An oscillator: the sample at a phase from 0 to 1.
type Wave = fn(f32) -> f32;

fn flute(phase: f32) -> f32 {
    4.0 * (phase - 0.5).abs() - 1.0
}

fn reed(phase: f32) -> f32 {
    (2.5 * flute(phase)).clamp(-0.8, 0.8)
}

fn breath(phase: f32) -> f32 {
    (phase.to_bits().wrapping_mul(0x9e37_79b9) >> 16) as f32 / 32_768.0 - 1.0
}

#[derive(Default)]
struct Track(Vec<f32>);

impl Track {
    /// Adds a note that dies away. It slides between two pitches, which are in semitones above 55 Hz.
    fn note(mut self, wave: Wave, pitches: [u8; 2], [start, seconds]: [f32; 2], volume: f32) -> Self {
        let [first, count] = [start, seconds].map(|seconds| (seconds * RATE as f32).round() as usize);
        let [from, to] = pitches.map(|pitch| (0..pitch).fold(55.0, |hertz, _| hertz * SEMITONE) / RATE as f32);
        self.0.resize(self.0.len().max(first + count), 0.0);
        let mut phase = 0.0;
        for (index, sample) in self.0[first..][..count].iter_mut().enumerate() {
            let done = index as f32 / count as f32;
            phase = (phase + from + (to - from) * done) % 1.0;
            *sample += wave(phase) * volume * (index as f32 / RAMP).min(1.0) * (1.0 - done) * (1.0 - done);
        }
        self
    }

    /// Adds notes that start a `beat` apart and each last `seconds`. A pitch of 0 is a rest.
    fn tune(self, wave: Wave, pitches: &[u8], [beat, seconds]: [f32; 2], volume: f32) -> Self {
        let notes = (0u8..).zip(pitches).filter(|&(_, &pitch)| pitch > 0);
        notes.fold(self, |track, (index, &pitch)| {
            track.note(wave, [pitch; 2], [f32::from(index) * beat, seconds], volume)
        })
    }

    fn wav(&self) -> hound::Result<Vec<u8>> {
        let sample_format = hound::SampleFormat::Int;
        let format = hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
        let mut bytes = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, format)?;
        self.0.iter().try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        writer.finalize().map(|()| bytes.into_inner())
    }
}

fn order() -> Track {
    Track::default().note(flute, [34, 39], [0.0, 0.08], 0.25)
}

fn refusal() -> Track {
    Track::default().tune(reed, &[20, 17], [0.09, 0.12], 0.25)
}

fn coin() -> Track {
    Track::default().tune(flute, &[46, 51], [0.06, 0.25], 0.28)
}

fn hurt() -> Track {
    Track::default().note(reed, [34, 15], [0.0, 0.3], 0.3).note(breath, [30, 30], [0.0, 0.08], 0.12)
}

fn jump() -> Track {
    Track::default().note(flute, [27, 41], [0.0, 0.16], 0.3)
}

fn spin() -> Track {
    Track::default().tune(breath, &[30, 31, 32], [0.07, 0.11], 0.1)
}

fn fanfare() -> Track {
    Track::default().tune(reed, &[39, 43, 46, 51, 0, 46, 51], [0.11, 0.4], 0.2)
}

/// Eight bars in C, which loop.
fn theme() -> Track {
    const BEAT: f32 = 0.2;
    #[rustfmt::skip]
    const MELODY: [u8; 64] = [
        39, 0, 43, 46, 0, 43, 46, 48,  46, 0, 43, 0, 41, 39, 41, 0,  36, 0, 39, 43, 0, 39, 43, 46,  44, 0, 43, 0, 41, 0, 0, 0,
        39, 0, 43, 46, 0, 43, 46, 48,  51, 0, 48, 0, 46, 43, 46, 0,  48, 0, 44, 41, 0, 43, 41, 38,  39, 0, 34, 0, 39, 0, 0, 0,
    ];
    let bass = [15, 15, 12, 20, 15, 12, 17, 15].map(|root| [root, 0, root + 7, 0, root + 12, 0, root + 7, 0]);
    let mut track = Track::default()
        .tune(flute, &MELODY, [BEAT, 2.4 * BEAT], 0.12)
        .tune(flute, bass.as_flattened(), [BEAT, 1.9 * BEAT], 0.13)
        .tune(breath, [[0, 30]; 32].as_flattened(), [BEAT, 0.04], 0.025);
    track.0.resize((MELODY.len() as f32 * BEAT * RATE as f32).round() as usize, 0.0);
    track
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sound_is_heard_but_neither_clips_nor_clicks() {
        for Track(samples) in cues().into_iter().chain([jump(), spin(), theme()]) {
            let peak = samples.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.05..0.6).contains(&peak), "{peak}");
            assert!(samples[0].abs().max(samples[samples.len() - 1].abs()) < 0.001);
        }
    }
}
