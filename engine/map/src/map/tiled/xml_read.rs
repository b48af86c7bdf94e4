//! Tiled's XML, as a tree of nodes.

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::json_schema::MEMBERS;
use super::node::{MARKUP, check_limits, count_lines, quoted};
use super::read_map::LAYERS;
use super::read_object::SHAPES;
use super::{Node, Result};
use crate::files::FileError;

/// The encoding that a file's XML declaration names, or else UTF-8.
pub(super) fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else { return UTF_8 };
    let named = declaration.encoding().and_then(|label| Encoding::for_label(label.ok()?.as_bytes()));
    // A declaration that could be read is not UTF-16, whatever it says.
    named.map_or(UTF_8, Encoding::output_encoding)
}

/// The root element, with any comments beside it as the children of a nameless node.
pub(super) fn parse(text: &str) -> Result<Node> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut current) = (Vec::new(), Node::default());
    let (mut line, mut counted, mut elements) = (1, 0, 0);
    loop {
        let start = reader.buffer_position() as usize;
        line += count_lines(&text.as_bytes()[std::mem::replace(&mut counted, start)..start]);
        let fault = |cause: &dyn std::fmt::Display| FileError::at("", line, format_args!("malformed XML: {cause}"));
        match reader.read_event().map_err(|error| fault(&error))? {
            // A layer may have millions of these, so they are kept as a list of numbers.
            Event::Start(tag) if tag.name().0 == "tile" && matches!(current.name.as_str(), "data" | "chunk") => {
                let tile = tag.try_get_attribute("gid").map_err(|error| fault(&error))?;
                current.text.extend([tile.as_ref().map_or("0", |tile| &tile.value), ","]);
                reader.read_to_end(tag.name()).map_err(|error| fault(&error))?;
            }
            Event::Start(tag) if is_known(tag.name().0) => {
                elements += 1;
                check_limits(line, open.len(), elements)?;
                open.push(std::mem::replace(&mut current, element(&tag, line).map_err(|error| fault(&error))?));
            }
            Event::End(_) => {
                if !current.children.is_empty() && current.text.trim().is_empty() {
                    current.text = String::new();
                }
                let parent = open.pop().ok_or_else(|| fault(&"an end tag with no start"))?;
                // A list starts with room for four, and most elements that have children have one.
                current.children.shrink_to_fit();
                let ended = std::mem::replace(&mut current, parent);
                current.children.push(ended);
            }
            Event::Text(text) => current.text.push_str(&text.xml10_content()),
            Event::CData(text) => current.text.push_str(&text.xml10_content()),
            Event::GeneralRef(entity) => {
                let unknown = || fault(&format_args!("the entity {} is unknown", quoted(&entity)));
                match entity.resolve_char_ref().map_err(|error| fault(&error))? {
                    Some(letter) => current.text.push(letter),
                    None => current.text.push_str(resolve_xml_entity(&entity).ok_or_else(unknown)?),
                }
            }
            event @ (Event::Start(_) | Event::Comment(_) | Event::PI(_) | Event::DocType(_)) => {
                if let Event::Start(unknown) = event {
                    reader.read_to_end(unknown.name()).map_err(|error| fault(&error))?;
                }
                elements += 1;
                check_limits(line, 0, elements)?;
                let text = text.get(start..reader.buffer_position() as usize).unwrap_or_default().into();
                current.children.push(Node { text, ..Node::new(MARKUP, line) });
            }
            Event::Eof if open.is_empty() => return Ok(current),
            Event::Eof => return Err(FileError::at("", line, "the file is cut off: it ends before its last tag")),
            Event::Decl(_) | Event::Empty(_) => {}
        }
    }
}

fn is_known(name: &str) -> bool {
    let others = ["data", "chunk", "image", "properties", "property", "item"];
    others.iter().chain(&LAYERS).chain(&SHAPES).any(|known| *known == name)
        || MEMBERS.iter().any(|member| [member.parent, member.child, member.element()].contains(&name))
}

fn element(tag: &BytesStart, line: usize) -> quick_xml::Result<Node> {
    let mut node = Node::new(tag.name().0, line);
    for attribute in tag.attributes() {
        let attribute = attribute?;
        node.attributes.push(attribute.key.0, &attribute.normalized_value(XmlVersion::Implicit1_0)?);
    }
    Ok(node)
}
