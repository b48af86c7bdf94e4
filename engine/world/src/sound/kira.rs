//! Decoding, through kira.

use std::io::Cursor;
use std::sync::Arc;

use kira::Frame;
use kira::sound::FromFileError;
pub use kira::sound::static_sound::StaticSoundData as Samples;
use kira::sound::streaming::StreamingSoundData;

/// Compressed sound takes some twenty times its size once it is decoded.
const MAX_FILE_BYTES: usize = 64 << 20;

pub(super) fn decode(_: &std::path::Path, bytes: &[u8]) -> Result<Samples, String> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err("it is larger than the limit of 64 MiB".into());
    }
    // The decoder's sums can overflow on a damaged header.
    let decoded = std::panic::catch_unwind(|| Samples::from_cursor(Cursor::new(bytes))).or(Err("it is damaged"))?;
    let samples = decoded.map_err(|error| error.to_string())?;
    if samples.sample_rate > 0 { Ok(samples) } else { Err("its sample rate is 0".into()) }
}

pub type Stream = StreamingSoundData<FromFileError>;

/// Reads only the header. `None` if that is damaged, or does not give the length.
pub(super) fn open(bytes: &Arc<[u8]>) -> Option<Stream> {
    let is_playable = |stream: &Stream| stream.num_frames() > 0 && !stream.duration().is_zero();
    std::panic::catch_unwind(|| Stream::from_cursor(Cursor::new(bytes.clone())).ok().filter(is_playable)).ok()?
}

pub(super) fn mono(sample_rate: u32, samples: &[f32]) -> Samples {
    let frames = samples.iter().copied().map(Frame::from_mono).collect();
    Samples { sample_rate, frames, settings: Default::default(), slice: None }
}
