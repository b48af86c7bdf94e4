//! Writes the element tree as Tiled's XML, and reports what that format cannot hold.

use std::fmt::Write;

use super::Node;
use super::node::{MARKUP, quoted};
use crate::files::FileError;

/// The text of a document, and what could not be put in it.
pub(super) fn write(document: &Node, losses: &mut Vec<FileError>) -> String {
    let mut writer = Writer { out: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".into(), losses };
    for node in &document.children {
        writer.element(node, 0, false);
    }
    writer.out
}

struct Writer<'a> {
    out: String,
    losses: &'a mut Vec<FileError>,
}

impl Writer<'_> {
    /// The tiles of a layer with no encoding are kept as a list of numbers, and become elements only here.
    fn element(&mut self, node: &Node, depth: usize, in_tile_list: bool) {
        let is_tile_list = in_tile_list || node.name == "data" && node.attribute("encoding").is_none();
        if node.name == MARKUP {
            _ = writeln!(self.out, "{:depth$}{}", "", node.text);
            return;
        }
        _ = write!(self.out, "{:depth$}<{}", "", node.name);
        for (name, value) in node.attributes.iter() {
            self.attribute(node, name, value);
        }
        for (name, json) in &node.json {
            let is_plain = !json.starts_with(['{', '[', 'n']) && is_name(name) && node.attribute(name).is_none();
            if is_plain {
                self.attribute(node, name, &serde_json::from_str(json).unwrap_or(json.clone()));
            } else {
                let member = format!("the {}'s member {}", node.name, quoted(name));
                self.losses.push(node.fault(format_args!("{member} has no form in XML, and is left out")));
            }
        }
        if node.children.is_empty() && node.text.is_empty() {
            return self.out.push_str("/>\n");
        }
        self.out.push('>');
        if is_tile_list && !node.text.is_empty() {
            for tile in node.text.split(',').map(str::trim) {
                _ = match tile {
                    "0" => write!(self.out, "\n{:depth$} <tile/>", ""),
                    _ => write!(self.out, "\n{:depth$} <tile gid=\"{tile}\"/>", ""),
                };
            }
            _ = writeln!(self.out, "\n{:depth$}</{}>", "", node.name);
            return;
        }
        self.escaped(node, &node.text, false);
        if !node.children.is_empty() {
            // Beside text, a line break or an indent would become part of it.
            let is_mixed = !node.text.is_empty();
            self.out.extend((!is_mixed).then_some('\n'));
            for child in &node.children {
                self.element(child, if is_mixed { 0 } else { depth + 1 }, is_tile_list);
                self.out.truncate(self.out.len() - usize::from(is_mixed));
            }
            self.out.extend(std::iter::repeat_n(' ', if is_mixed { 0 } else { depth }));
        }
        _ = writeln!(self.out, "</{}>", node.name);
    }

    fn attribute(&mut self, node: &Node, name: &str, value: &str) {
        _ = write!(self.out, " {name}=\"");
        self.escaped(node, value, true);
        self.out.push('"');
    }

    fn escaped(&mut self, node: &Node, text: &str, in_attribute: bool) {
        for letter in text.chars() {
            match letter {
                '&' => self.out.push_str("&amp;"),
                '<' => self.out.push_str("&lt;"),
                '>' => self.out.push_str("&gt;"),
                '"' if in_attribute => self.out.push_str("&quot;"),
                '\n' | '\t' if !in_attribute => self.out.push(letter),
                // A reader would turn these into spaces or plain line ends.
                '\n' | '\t' | '\r' => _ = write!(self.out, "&#{};", u32::from(letter)),
                ..' ' | '\u{fffe}' | '\u{ffff}' => {
                    self.out.push(char::REPLACEMENT_CHARACTER);
                    self.losses
                        .push(node.fault(format_args!("the character {letter:?} has no form in XML, and is replaced")));
                }
                _ => self.out.push(letter),
            }
        }
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter))
}
