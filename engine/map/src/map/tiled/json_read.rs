//! Tiled's JSON, as the nodes that its XML would give. Values are kept as slices of the text until they are needed,
//! which gives each its line, and lets an array of tiles be read as the list of numbers that it is.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::attributes::Attribute;
use super::json_schema::{ATTRIBUTES, Form, IMAGE, Kind, LAYERS, MEMBERS, PLAIN_SHAPES, spelt_out};
use super::node::{check_limits, quoted};
use super::{Node, Result};
use crate::files::{self, FileError};

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The document, whose root is the element `name`.
pub(super) fn parse(text: &str, name: &str) -> Result<Node> {
    let root: Members = files::json("".as_ref(), text)?;
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut reader = Reader { text, line_ends, elements: 0 };
    let stated = root.get("type").map(|&kind| plain(kind));
    // Before Tiled 1.0, files did not say what they were.
    let name = stated.as_deref().unwrap_or(if name == "map" && !root.contains_key("layers") { "" } else { name });
    Ok(Node { children: vec![reader.filled(Node::new(name, 1), root, 0)?], ..Node::default() })
}

/// A string without its quotes, or any other value as it is written.
fn plain(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())
}

struct Reader<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    elements: usize,
}

impl<'a> Reader<'a> {
    fn line(&self, value: &RawValue) -> usize {
        let offset = value.get().as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    fn open<T: Deserialize<'a>>(&self, value: &'a RawValue, what: &str, wanted: &str) -> Result<T> {
        let fault =
            |_| FileError::at("", self.line(value), format_args!("`{what}` is {}, not {wanted}", quoted(value.get())));
        serde_json::from_str(value.get()).map_err(fault)
    }

    fn members(&self, value: &'a RawValue, what: &str) -> Result<Members<'a>> {
        self.open(value, what, "an object")
    }

    fn items(&self, value: Option<&'a RawValue>, what: &str) -> Result<Vec<&'a RawValue>> {
        value.map_or(Ok(Vec::new()), |value| Ok(self.open::<Option<_>>(value, what, "an array")?.unwrap_or_default()))
    }

    fn start(&mut self, name: &str, value: &RawValue, depth: usize) -> Result<Node> {
        self.elements += 1;
        let line = self.line(value);
        check_limits(line, depth, self.elements).map(|()| Node::new(name, line))
    }

    fn element(&mut self, name: &str, value: &'a RawValue, depth: usize) -> Result<Node> {
        let node = self.start(name, value, depth)?;
        self.filled(node, self.members(value, name)?, depth)
    }

    fn filled(&mut self, mut node: Node, mut members: Members<'a>, depth: usize) -> Result<Node> {
        if matches!(node.name.as_str(), "map" | "tileset" | "template") || LAYERS.iter().any(|kind| kind.0 == node.name)
        {
            members.remove("type");
        }
        for &(name, kind) in ATTRIBUTES {
            if let Some(value) = members.get(name).filter(|value| value.get() != "null").map(|&value| plain(value)) {
                let truth = bool::parse(&value).filter(|_| kind == Kind::Truth);
                node.attributes.push(name, &truth.map_or(value, |truth| truth.show()));
                members.remove(name);
            }
        }
        let implied = spelt_out(&node);
        node.attributes.retain(|name, value| !implied.contains(&(name, value)));

        let (properties, types) = (members.remove("properties"), members.remove("propertytypes"));
        node.children.extend(self.properties(properties, types, depth + 1)?);
        self.irregular(&mut node, &mut members, depth)?;
        for member in MEMBERS.iter().filter(|member| member.parent == node.name) {
            let Some(value) = members.remove(member.key).filter(|value| value.get() != "null") else { continue };
            let values = if let Form::One = member.form { vec![value] } else { self.items(Some(value), member.key)? };
            let children = values.into_iter().map(|item| self.element(member.child, item, depth + 1));
            let children = children.collect::<Result<Vec<_>>>()?;
            match member.form {
                Form::Wrapped(wrapper) => node.children.push(Node { children, ..Node::new(wrapper, self.line(value)) }),
                _ if node.children.is_empty() => node.children = children,
                _ => node.children.extend(children),
            }
        }
        if node.name == "tileset" {
            // An old file's tiles have come too early: Tiled needs their terrains before them.
            node.children.sort_by_key(|child| ["tile", "wangsets"].iter().position(|name| *name == child.name));
        }
        if matches!(node.name.as_str(), "map" | "group") {
            for layer in self.items(members.remove("layers"), "layers")? {
                node.children.push(self.layer(layer, depth + 1)?);
            }
        }
        node.json = members.into_iter().map(|(name, value)| (name, value.get().into())).collect();
        Ok(node)
    }

    fn layer(&mut self, value: &'a RawValue, depth: usize) -> Result<Node> {
        let (mut node, members) = (self.start("", value, depth)?, self.members(value, "layer")?);
        let kind = members.get("type").map(|&kind| plain(kind)).unwrap_or_default();
        let Some((name, _)) = LAYERS.iter().find(|(_, known)| *known == kind) else {
            let known = "tilelayer, objectgroup, imagelayer or group";
            return Err(node.fault(format_args!("the layer's type is {}, not {known}", quoted(&kind))));
        };
        node.name = name.to_string();
        self.filled(node, members, depth)
    }

    /// Converts the members that the tables of `json_schema` cannot describe.
    fn irregular(&mut self, node: &mut Node, members: &mut Members<'a>, depth: usize) -> Result<()> {
        if matches!(node.name.as_str(), "tileset" | "tile" | "imagelayer") {
            node.children.extend(self.image(members));
        }
        match node.name.clone().as_str() {
            "layer" => node.children.extend(self.data(members, depth)?),
            "chunk" => node.text = members.remove("data").map(tile_text).unwrap_or_default(),
            "text" => node.text = members.remove("text").map(plain).unwrap_or_default(),
            "tileset" => node.children.extend(self.old_tiles(members, depth)?),
            "tile" | "wangtile" => {
                let key = if node.name == "tile" { "terrain" } else { "wangid" };
                if let Some(numbers) = members.remove(key) {
                    let numbers = self.items(Some(numbers), key)?.into_iter().map(plain);
                    let numbers: Vec<_> =
                        numbers.map(|number| if number == "-1" { String::new() } else { number }).collect();
                    node.set(key, &numbers.join(","));
                }
            }
            "object" => {
                let is_true = |shape: &&str| members.remove(*shape).is_some_and(|value| value.get() == "true");
                node.children.extend(PLAIN_SHAPES.into_iter().filter(is_true).map(|shape| Node::new(shape, node.line)));
                for shape in ["polygon", "polyline"] {
                    let Some(points) = members.remove(shape).filter(|points| points.get() != "null") else { continue };
                    let mut pairs = Vec::new();
                    for point in self.items(Some(points), shape)? {
                        let point = self.members(point, "point")?;
                        let [x, y] = ["x", "y"].map(|axis| point.get(axis).map_or("0".into(), |&value| plain(value)));
                        pairs.push(format!("{x},{y}"));
                    }
                    node.children.push(Node::new(shape, self.line(points)).with("points", pairs.join(" ")));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn image(&self, members: &mut Members) -> Option<Node> {
        let mut image = Node::new("image", self.line(members.get("image")?));
        for (attribute, key) in IMAGE {
            if let Some(value) = members.remove(key) {
                image.attributes.push(attribute, &plain(value));
            }
        }
        if let Some(key) = image.attribute("trans").map(str::to_owned) {
            image.remove("trans");
            image.set("trans", &key.replace('#', ""));
        }
        let source = image.attribute("source").unwrap_or_default().to_owned();
        if let Some((format, data)) = source.strip_prefix("data:image/").and_then(|rest| rest.split_once(";base64,")) {
            image.remove("source");
            image.set("format", &format.to_owned());
            image.children.push(Node { text: data.into(), ..Node::new("data", image.line).with("encoding", "base64") });
        }
        Some(image).filter(|_| !source.is_empty())
    }

    fn data(&mut self, members: &mut Members<'a>, depth: usize) -> Result<Option<Node>> {
        let [tiles, chunks] = ["data", "chunks"].map(|key| members.remove(key).filter(|value| value.get() != "null"));
        let [encoding, compression] =
            ["encoding", "compression"].map(|key| members.remove(key).map(plain).filter(|name| !name.is_empty()));
        let Some(first) = tiles.or(chunks) else { return Ok(None) };
        let mut data = Node::new("data", self.line(first)).with("encoding", encoding.as_deref().unwrap_or("csv"));
        if let Some(name) = compression {
            data.attributes.push("compression", &name);
        }
        data.text = tiles.map(tile_text).unwrap_or_default();
        for chunk in self.items(chunks, "chunks")? {
            data.children.push(self.element("chunk", chunk, depth + 1)?);
        }
        // These follow from the chunks.
        members.retain(|key, _| key != "startx" && key != "starty");
        Ok(Some(data))
    }

    /// Before Tiled 1.2, a tileset had objects keyed by tile id, with the properties apart from the rest.
    fn old_tiles(&mut self, members: &mut Members<'a>, depth: usize) -> Result<Vec<Node>> {
        let mut tiles = BTreeMap::<(usize, String), (&RawValue, Members)>::new();
        for (key, member) in [("tiles", ""), ("tileproperties", "properties"), ("tilepropertytypes", "propertytypes")] {
            let Some(&by_id) = members.get(key).filter(|value| value.get().starts_with('{')) else { continue };
            members.remove(key);
            for (id, value) in self.members(by_id, key)? {
                let (_, tile) = tiles.entry((id.len(), id)).or_insert((value, Members::new()));
                match member {
                    "" => tile.extend(self.members(value, "tile")?),
                    _ => _ = tile.insert(member.into(), value),
                }
            }
        }
        let tile = |((_, id), (value, mut members)): ((_, String), (_, Members<'a>))| {
            members.remove("id");
            let node = self.start("tile", value, depth)?.with("id", id);
            self.filled(node, members, depth + 1)
        };
        tiles.into_iter().map(tile).collect()
    }

    /// An array of properties, or an object: a class's members, or with `types` the properties of an old file.
    fn properties(
        &mut self,
        value: Option<&'a RawValue>,
        types: Option<&'a RawValue>,
        depth: usize,
    ) -> Result<Option<Node>> {
        let Some(value) = value else { return Ok(None) };
        let mut list = Node::new("properties", self.line(value));
        if value.get().starts_with('{') {
            let types = types.filter(|types| types.get().starts_with('{'));
            let types = types.map_or(Ok(Members::new()), |types| self.members(types, "propertytypes"))?;
            for (name, value) in self.members(value, "properties")? {
                let property = self.start("property", value, depth)?.with("name", &name);
                list.children.push(self.valued(property, types.get(&name).map(|&kind| plain(kind)), value, depth)?);
            }
        } else {
            for property in self.items(Some(value), "properties")? {
                list.children.push(self.typed("property", property, depth)?);
            }
        }
        Ok(Some(list).filter(|list| !list.children.is_empty()))
    }

    /// A property or an item, from an object with its `type` and its `value`.
    fn typed(&mut self, name: &str, value: &'a RawValue, depth: usize) -> Result<Node> {
        let (mut node, mut members) = (self.start(name, value, depth)?, self.members(value, name)?);
        if let Some(name) = members.remove("name") {
            node.attributes.push("name", &plain(name));
        }
        if let Some(value) = members.remove("value") {
            node = self.valued(node, members.remove("type").map(plain), value, depth)?;
        }
        for key in ["type", "propertytype"] {
            if let Some(value) = members.remove(key) {
                node.set(key, &plain(value));
            }
        }
        node.json = members.into_iter().map(|(name, value)| (name, value.get().into())).collect();
        Ok(node)
    }

    fn valued(&mut self, mut node: Node, kind: Option<String>, value: &'a RawValue, depth: usize) -> Result<Node> {
        let evident = match value.get().as_bytes()[0] {
            b'"' | b'n' => "string",
            b't' | b'f' => "bool",
            b'{' => "class",
            b'[' => "list",
            _ if value.get().parse::<i64>().is_ok() => "int",
            _ => "float",
        };
        node.set_unless("type", &kind.unwrap_or(evident.into()), &"string".into());
        match evident {
            "class" => node.children.extend(self.properties(Some(value), None, depth + 2)?),
            "list" => {
                for item in self.items(Some(value), "list")? {
                    let says_its_type = self.members(item, "item").is_ok_and(|members| members.contains_key("value"));
                    node.children.push(match self.start("item", item, depth + 1)? {
                        _ if says_its_type => self.typed("item", item, depth + 1)?,
                        bare => self.valued(bare, None, item, depth + 1)?,
                    });
                }
            }
            _ => match if value.get() == "null" { String::new() } else { plain(value) } {
                lines if lines.trim().contains('\n') => node.text = lines,
                line => node.set("value", &line),
            },
        }
        Ok(node)
    }
}

/// The inside of an array of numbers, or a string of base64.
fn tile_text(value: &RawValue) -> String {
    value.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map_or_else(|| plain(value), Into::into)
}
