//! Sound effects, which are decoded whole, and music, which streams.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(all(not(target_family = "wasm"), feature = "sound"), path = "kira.rs")]
#[cfg_attr(all(not(target_family = "wasm"), not(feature = "sound")), path = "silence.rs")]
mod decoder;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fogline_map::files::{self, FileError};

/// A sound effect or a piece of music. Clones share it.
#[derive(Clone)]
pub struct Sound(Arc<Content>);

enum Content {
    Decoded(Box<decoder::Samples>),
    Encoded(PathBuf, Arc<[u8]>),
}

/// What the engine's speaker plays.
#[doc(hidden)]
pub enum Playable<'a> {
    Samples(&'a decoder::Samples),
    Stream(&'a Path, Box<decoder::Stream>),
}

impl Sound {
    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file, and decodes it whole, which suits an effect. Without the feature `sound`, it only finds out that the file is there.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::decode(&path, &files::read(path.as_ref())?)
    }

    /// Reads a file that is decoded only as it plays, which suits music. It takes the file's size in memory, where a minute
    /// that is decoded whole takes 21 MB.
    pub fn stream(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::stream_from(&path, files::read(path.as_ref())?)
    }

    /// Streams a file's bytes. `path` is for errors.
    pub fn stream_from(path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) -> Result<Self, FileError> {
        let bytes = bytes.into();
        match decoder::open(&bytes) {
            Some(_) => Ok(Self(Content::Encoded(path.as_ref().into(), bytes).into())),
            None => Self::decode(path, &bytes),
        }
    }

    /// Decodes a file's bytes. `path` is for the error.
    pub fn decode(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, FileError> {
        let unplayable =
            |cause| FileError::new(&path, format_args!("this is no playable WAV, Ogg Vorbis, MP3 or FLAC: {cause}"));
        decoder::decode(path.as_ref(), bytes)
            .map(|samples| Self(Content::Decoded(samples.into()).into()))
            .map_err(unplayable)
    }

    /// A sound of one channel, with samples from -1 to 1.
    pub fn from_samples(per_second: u32, samples: &[f32]) -> Self {
        Self(Content::Decoded(decoder::mono(per_second.max(1), samples).into()).into())
    }

    /// For the engine's speaker.
    #[doc(hidden)]
    pub fn playable(&self) -> Option<Playable<'_>> {
        match &*self.0 {
            Content::Decoded(samples) => Some(Playable::Samples(samples)),
            Content::Encoded(path, bytes) => Some(Playable::Stream(path, decoder::open(bytes)?.into())),
        }
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
