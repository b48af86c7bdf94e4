//! Fonts, and chains of fallbacks.

use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use fogline_map::error::Error;
use fogline_map::files::{self, FileError};
use fogline_map::picture::Sheet;
use fontique::Blob;
use rustc_hash::FxBuildHasher;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::{built_in, pixel_font};

/// Regular, then bold.
static DEJAVU: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [&built_in::REGULAR, &built_in::BOLD].map(|blob| Face {
        blob: Blob::clone(blob),
        family: "DejaVu Sans".into(),
        pixel_em: None,
    })
});

/// A typeface, with those to fall back on. [`Canvas::set_font`](crate::Canvas::set_font) draws with it. Clones share it.
///
/// A letter that none of them has comes from DejaVu Sans, which is built in and is the default, and then from the system's fonts.
/// One that is missing there too is drawn as a box, and logged once.
///
/// ```no_run
/// use fogline_engine::Font;
///
/// let body = Font::load("Vollkorn.ttf")?.or(&Font::load("Vollkorn-Bold.ttf")?).or(&Font::load("NotoSansSC.otf")?);
/// let small = Font::load("tiny.ttf")?.pixelated(8);
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Font {
    faces: Arc<[Face]>,
    /// Equal for equal chains, however they were put together.
    pub(crate) key: u64,
}

/// One font file.
#[derive(Clone)]
pub(crate) struct Face {
    pub(crate) blob: Blob<u8>,
    pub(super) family: Arc<str>,
    /// For a pixel font, the size at which its pixels are the screen's.
    pub(super) pixel_em: Option<u16>,
}

impl Font {
    /// Reads a TTF, OTF or TTC file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::decode(&path, files::read(&path)?)
    }

    /// Takes a file's bytes, such as those of `include_bytes!`. `path` is for the error.
    pub fn decode(path: impl AsRef<Path>, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, FileError> {
        let family = family_of(bytes.as_ref()).map_err(|cause| FileError::new(&path, cause))?;
        let family = family.unwrap_or_else(|| path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into());
        Ok(Self::of([Face { blob: Blob::new(Arc::new(bytes)), family: family.into(), pixel_em: None }].into()))
    }

    /// A pixel font from a sheet whose frames are `letters`, in order. `family` is its name for Tiled's text objects.
    ///
    /// Ink is what is at least half opaque, or on an opaque sheet what differs from its first pixel, and takes the text's colour.
    /// Each letter is as wide as its ink, with a pixel after it. It is [pixelated](Self::pixelated) at the frames' height.
    #[doc(alias = "bitmap font")]
    pub fn from_sheet(family: &str, sheet: &Sheet, letters: &str) -> Result<Self, Error> {
        let bytes = pixel_font::truetype(sheet, letters)
            .map_err(|cause| Error::Size(format!("the font {family:?} {cause}")))?;
        let pixel_em = Some(sheet.frame_size().y as u16);
        Ok(Self::of([Face { blob: bytes.into(), family: family.into(), pixel_em }].into()))
    }

    /// For a pixel font in a TTF file, whose pixels are the screen's at this size. Labels then take the nearest whole multiple of
    /// that, so that they stay sharp, and their outlines are square.
    pub fn pixelated(self, size: u16) -> Self {
        Self::of(self.faces.iter().map(|face| Face { pixel_em: Some(size.max(1)), ..face.clone() }).collect())
    }

    /// This font, and `other` for the letters that it lacks. Files of one family are used together, so this is also how to add a
    /// bold or an italic face. Without those, the regular one is thickened or slanted.
    #[doc(alias = "fallback")]
    pub fn or(self, other: &Self) -> Self {
        Self::of(self.faces.iter().chain(other.faces.iter()).cloned().collect())
    }

    fn of(faces: Arc<[Face]>) -> Self {
        let key = faces.iter().fold(0, |key, face| key_of((key, face.blob.id(), face.pixel_em)));
        Self { faces, key }
    }

    /// In order, with the built-in ones last.
    pub(crate) fn faces(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter().chain(&*DEJAVU)
    }

    #[inline]
    pub(super) fn pixel_em(&self) -> Option<u16> {
        self.faces.first()?.pixel_em
    }
}

pub(super) fn key_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn family_of(bytes: &[u8]) -> Result<Option<String>, String> {
    if bytes.starts_with(b"wOF") {
        return Err("this is a WOFF font; convert it to TTF or OTF".into());
    }
    let font = FontRef::from_index(bytes, 0).or(Err("this is not a TTF, OTF or TTC font"))?;
    if font
        .table_directory()
        .table_records()
        .iter()
        .any(|table| font.table_data(table.tag()).is_none() && table.length() > 0)
    {
        return Err("the font is cut off: the file ends before its last table".into());
    } else if font.outline_glyphs().format().is_none() {
        return Err("the font has no outlines; for one of bitmaps, put its letters on a sheet".into());
    } else if !font.charmap().has_map() || font.metrics(skrifa::instance::Size::unscaled(), &[][..]).units_per_em == 0 {
        return Err("the font is damaged: it has no table of letters, or no size".into());
    }
    let name = |id| font.localized_strings(id).english_or_first();
    Ok(name(StringId::TYPOGRAPHIC_FAMILY_NAME).or_else(|| name(StringId::FAMILY_NAME)).map(|name| name.to_string()))
}
