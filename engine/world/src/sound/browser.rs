//! In a browser, sounds are kept as they come, and its own decoders play them.

use std::path::Path;
use std::sync::Arc;

/// The speaker knows a sound by this pointer.
pub type Samples = Arc<Clip>;

pub struct Clip {
    /// For errors.
    pub name: String,
    /// With a rate, the bytes are one channel of `f32`. Without, they are a file.
    pub rate: Option<u32>,
    pub bytes: Vec<u8>,
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Samples, String> {
    Ok(Clip { name: path.display().to_string(), rate: None, bytes: bytes.into() }.into())
}

pub(super) fn mono(rate: u32, samples: &[f32]) -> Samples {
    let bytes = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    Clip { name: "a generated sound".into(), rate: Some(rate), bytes }.into()
}

pub struct Stream;

pub(super) fn open(_: &Arc<[u8]>) -> Option<Stream> {
    None
}
