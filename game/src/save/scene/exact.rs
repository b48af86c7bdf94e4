//! The exact state of a game's rules, which a save holds beside the objects that Tiled can edit: MessagePack, in zlib, in base64.

use std::io::{BufReader, BufWriter, Read, Write};
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Unpacked, it is no larger than a file may be.
const MOST_BYTES: u64 = 1 << 30;

type Packer = Box<dyn FnOnce() -> Vec<u8> + Send>;

/// It is packed at its first use, which is on the thread that saves.
#[derive(Clone)]
pub struct Exact(Arc<LazyLock<Vec<u8>, Packer>>);

impl Exact {
    pub fn of(state: impl Serialize + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(move || {
            let mut packed = Vec::new();
            let mut out = BufWriter::new(ZlibEncoder::new(&mut packed, Compression::new(2)));
            // With the fields' names, so that a later release can add to them.
            rmp_serde::encode::write_named(&mut out, &state).expect("memory can be written");
            out.flush().expect("memory can be written");
            drop(out);
            packed
        }))))
    }

    /// `None` if it is cut short, or fails zlib's checksum.
    pub(super) fn from_text(text: &str) -> Option<Self> {
        let packed = BASE64_STANDARD.decode(text.trim()).ok()?;
        let size = std::io::copy(&mut ZlibDecoder::new(&packed[..]).take(MOST_BYTES), &mut std::io::sink()).ok()?;
        (1..MOST_BYTES).contains(&size).then(|| Self(Arc::new(LazyLock::new(Box::new(|| packed)))))
    }

    pub(super) fn to_text(&self) -> String {
        BASE64_STANDARD.encode(&**self.0)
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        rmp_serde::from_read(BufReader::new(ZlibDecoder::new(&self.0[..]))).ok()
    }
}
