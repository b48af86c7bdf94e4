//! Writes the element tree as Tiled's JSON, and reports what that format cannot hold.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::Node;
use super::attributes::Attribute;
use super::json_schema::{ATTRIBUTES, Form, IMAGE, Kind, LAYERS, MEMBERS, PLAIN_SHAPES, spelt_out};
use super::node::{MARKUP, quoted};
use super::wang::old_wang_id;
use crate::files::FileError;
use crate::map::Area;

/// The text of a document, and what could not be put in it.
pub(super) fn write(document: &Node, losses: &mut Vec<FileError>) -> String {
    let mut writer = Writer { losses };
    let mut out = String::new();
    for node in &document.children {
        match node.name.as_str() {
            "map" => writer.element(node).print(&mut out, 0),
            _ => writer.left_out(node),
        }
    }
    out + "\n"
}

enum Json {
    /// Ready to print. A layer's tiles are this too, since a value for each would take eight times the memory.
    Written(String),
    /// An array or an object, as it prints at the left margin. A tree for each of a map's objects would take ten times
    /// the memory.
    Printed(String),
    Array(Vec<Json>),
    Object(Members),
}

/// Sorted, as Tiled writes them.
type Members = BTreeMap<String, Json>;

impl Json {
    fn text(text: &str) -> Self {
        Self::Written(serde_json::Value::from(text).to_string())
    }

    /// What is not of its kind stays text, so that nothing is lost.
    fn of(kind: Kind, text: &str) -> Self {
        let whole = || Some(i64::parse(text).filter(|number| number.unsigned_abs() < 1 << 62)?.to_string());
        let written = match kind {
            Kind::Text => None,
            Kind::Number => return whole().map_or_else(|| Self::float(text), Self::Written),
            Kind::Truth => bool::parse(text).map(|truth| truth.to_string()),
        };
        written.map_or_else(|| Self::text(text), Self::Written)
    }

    /// Always with its point, so that a class's member is still a float when it is read.
    fn float(text: &str) -> Self {
        let number = f64::parse(text).and_then(serde_json::Number::from_f64);
        number.map_or_else(|| Self::text(text), |number| Self::Written(number.to_string()))
    }

    fn printed(self) -> Self {
        let mut text = String::new();
        self.print(&mut text, 0);
        text.shrink_to_fit();
        Self::Printed(text)
    }

    fn print(&self, out: &mut String, depth: usize) {
        let (brackets, entries): (_, Vec<(Option<&String>, &Self)>) = match self {
            Self::Written(text) => return out.push_str(text),
            Self::Printed(text) => return out.push_str(&text.replace('\n', &format!("\n{:depth$}", ""))),
            Self::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Self::Object(members) => (['{', '}'], members.iter().map(|(key, value)| (Some(key), value)).collect()),
        };
        let is_short = entries.len() <= 8
            && entries.iter().all(|(_, value)| matches!(value, Self::Written(text) if text.len() < 40));
        let gap = |depth: usize| if is_short { String::new() } else { format!("\n{:depth$}", "") };
        out.push(brackets[0]);
        for (index, (key, value)) in entries.into_iter().enumerate() {
            if index > 0 {
                out.push_str(if is_short { ", " } else { "," });
            }
            out.push_str(&gap(depth + 1));
            if let Some(key) = key {
                Self::text(key).print(out, 0);
                out.push_str(": ");
            }
            value.print(out, depth + 1);
        }
        out.push_str(&gap(depth));
        out.push(brackets[1]);
    }
}

struct Writer<'a> {
    losses: &'a mut Vec<FileError>,
}

impl Writer<'_> {
    fn lose(&mut self, node: &Node, what: impl Display) {
        self.losses.push(node.fault(format_args!("{what} has no form in JSON, and is left out")));
    }

    fn left_out(&mut self, node: &Node) {
        match node.name.as_str() {
            MARKUP => self.lose(node, quoted(&node.text)),
            name => self.lose(node, format_args!("the element <{name}>")),
        }
    }

    /// For an element that JSON has no object for, and so no room for anything but the `known`.
    fn only(&mut self, node: &Node, known: &[&str], children: &[&str]) {
        for (name, _) in node.attributes.iter().filter(|(name, _)| !known.contains(name)) {
            self.lose(node, format_args!("the attribute {name} of <{}>", node.name));
        }
        for child in node.children.iter().filter(|child| !children.contains(&child.name.as_str())) {
            self.left_out(child);
        }
    }

    fn all(&mut self, parent: &Node, name: &str, each: impl Fn(&mut Self, &Node) -> Json) -> Json {
        Json::Array(parent.children_named(name).map(|child| each(self, child).printed()).collect())
    }

    fn element(&mut self, node: &Node) -> Json {
        let mut members = Members::new();
        let mut put = |key: &str, value| _ = members.insert(key.into(), value);
        match node.name.as_str() {
            "map" => {
                put("layers", Json::Array(Vec::new()));
                put("tilesets", Json::Array(Vec::new()));
            }
            "group" => put("layers", Json::Array(Vec::new())),
            "objectgroup" => put("objects", Json::Array(Vec::new())),
            "imagelayer" => put("image", Json::text("")),
            "text" => put("text", Json::text(&node.text)),
            _ if !node.text.trim().is_empty() => self.lose(node, format_args!("the text in <{}>", node.name)),
            _ => {}
        }
        if let Some((_, kind)) = LAYERS.iter().chain(&[("map", "map")]).find(|(name, _)| *name == node.name) {
            put("type", Json::text(kind));
        }
        for child in &node.children {
            self.child(node, child, &mut members);
        }
        Json::Object(self.attributes(node, members))
    }

    fn attributes(&mut self, node: &Node, mut members: Members) -> Members {
        let implied = spelt_out(node).iter().copied().filter(|(name, _)| node.attribute(name).is_none());
        for (name, text) in node.attributes.iter().chain(implied) {
            let numbers =
                |texts: Vec<&str>| Json::Array(texts.iter().map(|text| Json::of(Kind::Number, text)).collect());
            let value = match (node.name.as_str(), name) {
                ("tile", "terrain") => {
                    numbers(text.split(',').map(|id| if id.is_empty() { "-1" } else { id }).collect())
                }
                ("wangtile", "wangid") if let Some(id) = old_wang_id(text) => {
                    Json::Array(id.map(|colour| Json::Written(colour.to_string())).into())
                }
                ("wangtile", "wangid") => numbers(text.split(',').collect()),
                // It was a number until 1.6. What is written here is the form of 1.2 and later.
                (_, "version") if matches!(text, "1" | "1.0" | "1.1") => Json::of(Kind::Number, "1.2"),
                (_, "version") if matches!(text, "1.2" | "1.3" | "1.4" | "1.5") => Json::of(Kind::Number, text),
                _ => {
                    Json::of(ATTRIBUTES.iter().find(|known| known.0 == name).map_or(Kind::Text, |known| known.1), text)
                }
            };
            let is_reserved = matches!(name, "properties" | "layers" | "data" | "chunks")
                || MEMBERS.iter().any(|member| (member.parent, member.key) == (&node.name, name));
            match members.contains_key(name) {
                // Chunks have given a layer its true size.
                true if matches!(name, "width" | "height") => {}
                false if !is_reserved => _ = members.insert(name.into(), value),
                _ => self.lose(node, format_args!("the attribute {name} of <{}>", node.name)),
            }
        }
        for (name, json) in &node.json {
            members.entry(name.clone()).or_insert_with(|| Json::Written(json.clone()));
        }
        members
    }

    fn child(&mut self, parent: &Node, node: &Node, members: &mut Members) {
        let (key, value, is_item) = match (parent.name.as_str(), node.name.as_str()) {
            (_, "properties") => {
                self.only(node, &[], &["property"]);
                ("properties", self.all(node, "property", Self::property), false)
            }
            ("tileset" | "tile" | "imagelayer", "image") => return self.image(node, members),
            ("layer", "data") => return self.data(node, members),
            ("map" | "group", kind) if LAYERS.iter().any(|(name, _)| *name == kind) => {
                ("layers", self.element(node), true)
            }
            ("object", shape) if PLAIN_SHAPES.contains(&shape) => {
                self.only(node, &[], &[]);
                (shape, Json::Written("true".into()), false)
            }
            ("object", shape @ ("polygon" | "polyline")) => {
                self.only(node, &["points"], &[]);
                let coordinate = |axis: &str, text| (axis.into(), Json::of(Kind::Number, text));
                let point = |(x, y)| Json::Object([coordinate("x", x), coordinate("y", y)].into()).printed();
                let pairs = node.attribute("points").unwrap_or_default().split_whitespace();
                (shape, Json::Array(pairs.filter_map(|pair| pair.split_once(',')).map(point).collect()), false)
            }
            (parent, name) => {
                let found = MEMBERS.iter().find(|member| member.parent == parent && member.element() == name);
                let Some(member) = found else { return self.left_out(node) };
                if let Form::Wrapped(_) = member.form {
                    self.only(node, &[], &[member.child]);
                    (member.key, self.all(node, member.child, Self::element), false)
                } else {
                    (member.key, self.element(node).printed(), matches!(member.form, Form::Many))
                }
            }
        };
        match (members.get_mut(key), value) {
            (Some(Json::Array(items)), item) if is_item => items.push(item),
            (Some(Json::Array(items)), Json::Array(more)) => items.extend(more),
            (Some(_), _) => self.lose(node, format_args!("a second <{}>", node.name)),
            (None, value) => _ = members.insert(key.into(), if is_item { Json::Array(vec![value]) } else { value }),
        }
    }

    fn image(&mut self, image: &Node, members: &mut Members) {
        self.only(image, &["source", "trans", "width", "height", "format"], &["data"]);
        for (attribute, key) in IMAGE {
            members.extend(image.attribute(attribute).map(|text| match attribute {
                "source" => (key.into(), Json::text(text)),
                "trans" => (key.into(), Json::text(&format!("#{}", text.trim_start_matches('#')))),
                _ => (key.into(), Json::of(Kind::Number, text)),
            }));
        }
        if let Some(data) = image.child("data") {
            let format = image.attribute("format").unwrap_or("png");
            let data: String = data.text.split_whitespace().collect();
            members.insert("image".into(), Json::text(&format!("data:image/{format};base64,{data}")));
            let cause =
                "an embedded picture has no form in Tiled's JSON; it is kept as a data: URL, which Tiled may not show";
            self.losses.push(image.fault(cause));
        }
    }

    fn data(&mut self, data: &Node, members: &mut Members) {
        self.only(data, &["encoding", "compression"], &["chunk"]);
        let is_base64 = data.attribute("encoding") == Some("base64");
        let tiles = |node: &Node| {
            if is_base64 { Json::text(node.text.trim()) } else { Json::Written(format!("[{}]", node.text.trim())) }
        };
        if is_base64 {
            let names = [("encoding", "base64"), ("compression", data.attribute("compression").unwrap_or_default())];
            members.extend(names.map(|(key, name)| (key.into(), Json::text(name))));
        }
        if data.attribute("encoding").is_none() {
            self.losses.push(data.fault("tiles as XML elements have no form in JSON, and become an array"));
        }
        if !data.text.is_empty() {
            members.insert("data".into(), tiles(data));
            return;
        }
        let chunk = |writer: &mut Self, chunk: &Node| {
            Json::Object(writer.attributes(chunk, [("data".into(), tiles(chunk))].into()))
        };
        members.insert("chunks".into(), self.all(data, "chunk", chunk));
        let areas = data.children.iter().filter_map(|chunk| super::data::area_of(chunk).ok());
        let Area { first, size } = areas.fold(Area::default(), Area::union);
        let extent = [i64::from(first.x), first.y.into(), size.x.into(), size.y.into()];
        for (key, number) in ["startx", "starty", "width", "height"].into_iter().zip(extent) {
            members.insert(key.into(), Json::Written(number.to_string()));
        }
    }

    fn property(&mut self, node: &Node) -> Json {
        let mut members: Members = node.attributes.iter().map(|(name, text)| (name.into(), Json::text(text))).collect();
        members.extend(node.json.iter().map(|(name, json)| (name.clone(), Json::Written(json.clone()))));
        members.entry("type".into()).or_insert_with(|| Json::text("string"));
        members.insert("value".into(), self.value(node));
        Json::Object(members)
    }

    fn value(&mut self, node: &Node) -> Json {
        let text = node.attribute("value").unwrap_or(&node.text);
        let kind = node.attribute("type").unwrap_or_default();
        let holds = |child: &&Node| matches!((kind, child.name.as_str()), ("class", "properties") | ("list", "item"));
        for child in node.children.iter().filter(|child| !holds(child)) {
            self.left_out(child);
        }
        match kind {
            "int" | "object" => Json::of(Kind::Number, text),
            "float" => Json::float(text),
            "bool" => Json::of(Kind::Truth, text),
            "list" => self.all(node, "item", Self::property),
            "class" => {
                let mut members = Members::new();
                for list in node.children.iter().filter(holds) {
                    self.only(list, &[], &["property"]);
                    members.extend(list.children_named("property").map(|member| self.member(member)));
                }
                Json::Object(members)
            }
            _ => Json::text(text),
        }
    }

    /// A class's members are bare values. Tiled finds their types in its project file.
    fn member(&mut self, member: &Node) -> (String, Json) {
        let name = member.attribute("name").unwrap_or_default();
        let kind = member.attribute("type").filter(|kind| matches!(*kind, "color" | "file" | "object"));
        if let Some(kind) = member.attribute("propertytype").or(kind) {
            self.lose(member, format_args!("the type {} of the class member {}", quoted(kind), quoted(name)));
        }
        self.only(member, &["name", "type", "propertytype", "value"], &["properties", "item"]);
        (name.into(), self.value(member))
    }
}
