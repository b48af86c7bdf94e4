//! The pictures of tilesets, tiles and image layers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use glam::UVec2;

use super::attributes::Attribute;
use super::{Loader, Node, Result, data};
use crate::colour::Colour;
use crate::error::Error;
use crate::files::FileError;
use crate::files::paths::absolute;
use crate::map::{Properties, Value};
use crate::picture::{self, FrameLayout, Frames, Picture, Sheet};

/// An `image` element, and the frames that are cut from its picture.
#[derive(Clone, Default)]
pub(crate) struct Image {
    /// `None` if the picture was not read.
    pub(crate) sheet: Option<Sheet>,
    /// This and `frames` come from the picture if it was read, and otherwise from what the file says of it.
    pub(crate) frame_size: UVec2,
    pub(crate) frames: u32,
    /// Why the picture could not be read. That stops only a map that shows it.
    pub(super) fault: Option<FileError>,
    pub(super) source: Node,
}

impl Image {
    pub(crate) fn of(sheet: &Sheet) -> Self {
        let (frame_size, frames) = (sheet.frame_size(), sheet.frame_count());
        Self { sheet: Some(sheet.clone()), frame_size, frames, ..Self::default() }
    }
}

/// Says where the frames are, in a picture of the size that it is given.
pub(super) type LayOut<'a> = &'a dyn Fn(UVec2) -> FrameLayout;

/// A file, and the colour that is made transparent in it.
type PictureKey = (PathBuf, Option<Colour>);

#[derive(Default)]
pub(super) struct PictureCache {
    pictures: HashMap<PictureKey, Weak<Picture>>,
    /// Maps that each embed the same tileset share its room on the GPU through these.
    sheets: HashMap<(PictureKey, FrameLayout), Weak<Frames>>,
}

impl Loader<'_> {
    /// Takes the image out of its owner.
    pub(super) fn take_image(&mut self, owner: &mut Node, cut: LayOut) -> Result<Option<Image>> {
        let names_one = |image: &Node| image.reference.is_some() || image.child("data").is_some();
        let Some(source) = owner.child("image").filter(|image| names_one(image)).cloned() else { return Ok(None) };
        owner.take(&["image"]);
        let stated = cut(source.pair::<u32, _>("width", "height")?);
        // This colour alone is written without its `#`.
        let with_hash = |digits: &str| format!("#{}", digits.trim_start_matches('#'));
        let key = source.attribute("trans").and_then(|digits| <Option<Colour>>::parse(&with_hash(digits))?);
        let mut image =
            Image { frame_size: stated.frame_size, frames: stated.frame_count(), source, ..Image::default() };
        if !self.skips_pictures {
            match self.sheet(&image.source, key, cut) {
                Ok(Some(sheet)) => image = Image { source: image.source, ..Image::of(&sheet) },
                Ok(None) => image.frames = 0,
                Err(fault) => image.fault = Some(self.with_path(fault)),
            }
        }
        Ok(Some(image))
    }

    /// Gives an image the glow map and the normal map that its owner's properties name. One that cannot be used is only a warning,
    /// since another game may mean something else by those names.
    pub(super) fn add_surface(&mut self, image: Option<&mut Image>, properties: &Properties, owner: &Node) {
        let Some(sheet) = image.and_then(|image| image.sheet.as_mut()) else { return };
        type With = fn(&Sheet, &Picture) -> std::result::Result<Sheet, Error>;
        for (name, with) in [("glow_map", Sheet::with_glow as With), ("normal_map", Sheet::with_normals)] {
            let Some(property) = properties.find(name) else { continue };
            let by = property.source.as_deref().unwrap_or(owner);
            let map = match property.value() {
                Value::File(path) if path.as_os_str().is_empty() => continue,
                Value::File(path) => self
                    .read_named(path, by)
                    .and_then(|bytes| picture::decode_turned(path, &bytes, false).map_err(|error| by.fault(error))),
                _ => Err(by.fault(format_args!("`{name}` must be a file"))),
            };
            match map.and_then(|map| with(sheet, &map).map_err(|error| by.fault(error))) {
                Ok(with_map) => *sheet = with_map,
                Err(fault) => self.warn(fault),
            }
        }
    }

    /// `None` if the picture is too small for one frame.
    fn sheet(&mut self, node: &Node, clear: Option<Colour>, cut: LayOut) -> Result<Option<Sheet>> {
        let key = node.reference.as_ref().map(|path| (absolute(path), clear));
        let picture = match key.as_ref().and_then(|key| self.pictures.pictures.get(key)?.upgrade()) {
            Some(picture) => picture,
            None => Arc::new(self.picture(node, clear)?),
        };
        let cut = cut(picture::size(&picture));
        let known = key.clone().and_then(|key| self.pictures.sheets.get(&(key, cut))?.upgrade()).map(Sheet);
        if known.is_some() || cut.frame_count() == 0 {
            return Ok(known);
        }
        let sheet = Sheet::new(picture, cut).map_err(|error| node.fault(error))?;
        if let Some(key) = key {
            self.pictures.pictures.insert(key.clone(), Arc::downgrade(sheet.picture()));
            self.pictures.sheets.insert((key, cut), Arc::downgrade(&sheet.0));
        }
        Ok(Some(sheet))
    }

    fn picture(&mut self, node: &Node, clear: Option<Colour>) -> Result<Picture> {
        let (name, bytes) = match (&node.reference, node.child("data")) {
            (Some(path), _) => (path.as_path(), self.read_named(path, node)?),
            (None, data) => {
                let bytes = data::from_base64(data.map_or("", |data| &data.text));
                let bytes = bytes.map_err(|cause| node.fault(format_args!("the embedded picture {cause}")))?;
                (Path::new("the embedded picture"), bytes)
            }
        };
        let mut picture = picture::decode_turned(name, &bytes, false).map_err(|error| node.fault(error))?;
        if let Some(Colour([r, g, b, _])) = clear {
            picture.pixels_mut().filter(|pixel| pixel.0 == [r, g, b, 255]).for_each(|pixel| pixel.0 = [0; 4]);
        }
        Ok(picture)
    }
}
