//! The default fonts' files. A desktop has them in the program. A page fetches each at its first use, since they are a third of a
//! small game's download.

use std::sync::LazyLock;

use fontique::Blob;

macro_rules! font {
    ($name:literal, $bytes:expr) => {
        LazyLock::new(|| {
            cfg_select! {
                target_family = "wasm" => fogline_map::files::read($name).unwrap_or_else(|error| panic!("{error}")).into(),
                _ => Blob::new(std::sync::Arc::new($bytes)),
            }
        })
    };
}

pub(crate) static REGULAR: LazyLock<Blob<u8>> = font!("DejaVuSans.ttf", dejavu::sans::regular());
pub(crate) static BOLD: LazyLock<Blob<u8>> = font!("DejaVuSans-Bold.ttf", dejavu::sans::bold());
