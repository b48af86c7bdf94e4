//! An XML document as a tree whose faults name their line.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use fogline_engine::files::FileError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 500_000;

pub struct Element<'a> {
    pub name: String,
    pub text: String,
    pub line: usize,
    path: &'a Path,
    attributes: Vec<(String, String)>,
    children: Vec<Self>,
}

impl<'a> Element<'a> {
    pub fn parse(path: &'a Path, text: &str) -> Result<Self, FileError> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        let (mut line, mut counted, mut elements) = (1, 0, 0);
        loop {
            let start = reader.buffer_position() as usize;
            line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
            counted = start;
            let malformed = |error: quick_xml::Error| FileError::at(path, line, format_args!("malformed XML: {error}"));
            match reader.read_event().map_err(malformed)? {
                Event::Start(_) if open.len() == MAX_DEPTH || elements == MAX_ELEMENTS => {
                    let cause = format!("past the limit of {MAX_ELEMENTS} elements, nested {MAX_DEPTH} deep");
                    return Err(FileError::at(path, line, cause));
                }
                Event::Start(tag) => {
                    elements += 1;
                    open.push(Self::from_tag(path, line, &tag).map_err(malformed)?);
                }
                Event::Text(text) => open.last_mut().into_iter().for_each(|element| element.text.push_str(&text)),
                Event::End(_) => match (open.pop(), open.last_mut()) {
                    (Some(element), Some(parent)) => parent.children.push(element),
                    (Some(root), None) => return Ok(root),
                    (None, _) => return Err(FileError::at(path, line, "malformed XML: an end tag with no start")),
                },
                Event::Eof => {
                    return Err(FileError::at(path, line, "the file is cut off: it ends before its last tag"));
                }
                _ => {}
            }
        }
    }

    fn from_tag(path: &'a Path, line: usize, tag: &BytesStart) -> Result<Self, quick_xml::Error> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            attributes.push((attribute.key.0.into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into()));
        }
        Ok(Self { name: tag.name().0.into(), text: String::new(), line, path, attributes, children: Vec::new() })
    }

    pub fn fault(&self, cause: impl Display) -> FileError {
        self.fault_below(0, cause)
    }

    /// A fault this many lines after the start tag.
    pub fn fault_below(&self, lines: usize, cause: impl Display) -> FileError {
        FileError::at(self.path, self.line + lines, cause)
    }

    pub fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Result<&Self, FileError> {
        self.children(name).next().ok_or_else(|| self.fault(format_args!("<{}> has no <{name}>", self.name)))
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, FileError> {
        let value = self.attribute(name).ok_or_else(|| self.fault(format_args!("<{}> has no `{name}`", self.name)))?;
        value.trim().parse().map_err(|error| self.fault(format_args!("{name}={value:?}: {error}")))
    }

    /// One of Tiled's custom properties.
    pub fn property<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, FileError> {
        let mut all = self.children("properties").flat_map(|list| list.children("property"));
        let found = all.find(|property| property.attribute("name") == Some(name));
        let named = |error: FileError| {
            FileError::at(
                self.path,
                error.line.unwrap_or(self.line),
                format_args!("property `{name}`: {}", error.cause),
            )
        };
        found.map(|property| property.required("value").map_err(named)).transpose()
    }
}
