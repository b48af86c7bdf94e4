//! How Tiled's JSON differs from its XML, where that is regular enough for a table.

use super::Node;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Number,
    Truth,
}
use Kind::{Number, Text, Truth};

/// Every plain attribute, in the order in which Tiled writes XML. A name has the same kind in every element.
#[rustfmt::skip]
pub(super) const ATTRIBUTES: &[(&str, Kind)] = &[
    ("version", Text), ("tiledversion", Text), ("firstgid", Number), ("source", Text), ("id", Number),
    ("template", Text), ("name", Text), ("type", Text), ("class", Text), ("orientation", Text), ("renderorder", Text),
    ("compressionlevel", Number), ("gid", Number), ("x", Number), ("y", Number), ("width", Number), ("height", Number),
    ("tilewidth", Number), ("tileheight", Number), ("infinite", Truth), ("hexsidelength", Number),
    ("staggeraxis", Text), ("staggerindex", Text), ("skewx", Number), ("skewy", Number), ("parallaxoriginx", Number),
    ("parallaxoriginy", Number), ("spacing", Number), ("margin", Number), ("tilecount", Number), ("columns", Number),
    ("backgroundcolor", Text), ("nextlayerid", Number), ("nextobjectid", Number), ("objectalignment", Text),
    ("tilerendersize", Text), ("fillmode", Text), ("rotation", Number), ("visible", Truth), ("locked", Truth),
    ("opacity", Number), ("mode", Text), ("tintcolor", Text), ("offsetx", Number), ("offsety", Number),
    ("parallaxx", Number), ("parallaxy", Number), ("repeatx", Truth), ("repeaty", Truth), ("draworder", Text),
    ("fontfamily", Text), ("pixelsize", Number), ("wrap", Truth), ("color", Text), ("bold", Truth), ("italic", Truth),
    ("underline", Truth), ("strikeout", Truth), ("kerning", Truth), ("halign", Text), ("valign", Text),
    ("tile", Number), ("probability", Number), ("tileid", Number), ("duration", Number), ("hflip", Truth),
    ("vflip", Truth), ("dflip", Truth), ("rotate", Truth), ("preferuntransformed", Truth), ("target", Text),
    ("format", Text),
];

/// A member of a JSON object that is one or more child elements in XML.
pub(super) struct Member {
    pub(super) parent: &'static str,
    pub(super) key: &'static str,
    pub(super) child: &'static str,
    pub(super) form: Form,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// An object.
    One,
    /// An array, whose items are children of the parent.
    Many,
    /// An array, whose items are children of an element with this name.
    Wrapped(&'static str),
}

impl Member {
    /// The name of the element that stands for it in its parent.
    pub(super) fn element(&self) -> &'static str {
        if let Form::Wrapped(wrapper) = self.form { wrapper } else { self.child }
    }
}

const fn member(parent: &'static str, key: &'static str, child: &'static str, form: Form) -> Member {
    Member { parent, key, child, form }
}

/// In the order that Tiled needs in XML: what is named comes before what names it.
pub(super) const MEMBERS: &[Member] = &[
    member("map", "editorsettings", "editorsettings", Form::One),
    member("map", "tilesets", "tileset", Form::Many),
    member("editorsettings", "chunksize", "chunksize", Form::One),
    member("editorsettings", "export", "export", Form::One),
    member("tileset", "editorsettings", "editorsettings", Form::One),
    member("tileset", "tileoffset", "tileoffset", Form::One),
    member("tileset", "grid", "grid", Form::One),
    member("tileset", "transformations", "transformations", Form::One),
    member("tileset", "terrains", "terrain", Form::Wrapped("terraintypes")),
    member("tileset", "tiles", "tile", Form::Many),
    member("tileset", "wangsets", "wangset", Form::Wrapped("wangsets")),
    member("tile", "objectgroup", "objectgroup", Form::One),
    member("tile", "animation", "frame", Form::Wrapped("animation")),
    member("wangset", "colors", "wangcolor", Form::Many),
    member("wangset", "cornercolors", "wangcornercolor", Form::Many),
    member("wangset", "edgecolors", "wangedgecolor", Form::Many),
    member("wangset", "wangtiles", "wangtile", Form::Many),
    member("objectgroup", "objects", "object", Form::Many),
    member("object", "text", "text", Form::One),
    member("template", "tileset", "tileset", Form::One),
    member("template", "object", "object", Form::One),
];

/// Each kind of layer: its element, and its `type` in JSON.
pub(super) const LAYERS: [(&str, &str); 4] =
    [("layer", "tilelayer"), ("objectgroup", "objectgroup"), ("imagelayer", "imagelayer"), ("group", "group")];

/// Shapes that are an empty element in XML, and a member that is true in JSON.
pub(super) const PLAIN_SHAPES: [&str; 3] = ["ellipse", "capsule", "point"];

/// The attributes of an `image` element, and the members of its parent that they become.
pub(super) const IMAGE: [(&str, &str); 4] =
    [("source", "image"), ("trans", "transparentcolor"), ("width", "imagewidth"), ("height", "imageheight")];

/// The attributes that XML leaves out, but that readers of JSON, Tiled among them, expect to find.
pub(super) fn spelt_out(node: &Node) -> &'static [(&'static str, &'static str)] {
    const LAYER: [(&str, &str); 6] =
        [("draworder", "topdown"), ("name", ""), ("x", "0"), ("y", "0"), ("opacity", "1"), ("visible", "1")];
    const OBJECT: [(&str, &str); 6] =
        [("type", ""), ("name", ""), ("width", "0"), ("height", "0"), ("rotation", "0"), ("visible", "1")];
    match node.name.as_str() {
        "objectgroup" => &LAYER,
        "layer" | "imagelayer" | "group" => &LAYER[1..],
        // In a template's instance, whatever is there overrides the template.
        "object" if node.attribute("template").is_none() => &OBJECT[usize::from(node.attribute("class").is_some())..],
        "tileset" if node.attribute("source").is_none() => &[("margin", "0"), ("spacing", "0")],
        _ => &[],
    }
}
