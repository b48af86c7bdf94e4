//! Sound effects and music, decoded.

#[cfg_attr(feature = "sound", path = "kira.rs")]
#[cfg_attr(not(feature = "sound"), path = "silence.rs")]
mod decoder;

use std::path::Path;
use std::sync::Arc;

use fogline_map::files::{self, FileError};

/// A sound effect or a piece of music, held whole in memory. Clones share it.
#[derive(Clone)]
pub struct Sound(Arc<decoder::Samples>);

impl Sound {
    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file. Without the feature `sound`, it only finds out that the file is there.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::decode(&path, &files::read(path.as_ref())?)
    }

    /// Decodes a file's bytes. `path` is for the error.
    pub fn decode(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, FileError> {
        let unplayable =
            |cause| FileError::new(path, format_args!("this is no playable WAV, Ogg Vorbis, MP3 or FLAC: {cause}"));
        decoder::decode(bytes).map(|samples| Self(samples.into())).map_err(unplayable)
    }

    /// A sound of one channel, with samples from -1 to 1.
    pub fn from_samples(per_second: u32, samples: &[f32]) -> Self {
        Self(decoder::mono(per_second.max(1), samples).into())
    }

    /// For the engine's speaker.
    #[doc(hidden)]
    pub fn samples(&self) -> &decoder::Samples {
        &self.0
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
