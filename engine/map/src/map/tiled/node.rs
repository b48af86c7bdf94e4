//! The element tree (a DOM) that both of Tiled's formats are read into and written from.

use std::fmt::Display;
use std::path::PathBuf;

use super::attribute_list::AttributeList;
use super::attributes::Attribute;
use super::{MAX_DEPTH, MAX_ELEMENTS, Result};
use crate::files::FileError;

/// The name of the nodes that hold a comment, an element that Tiled does not define, or the like, whole, as their text.
pub(super) const MARKUP: &str = "#markup";

/// An element of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// Empty for what was made in code.
    pub(super) name: String,
    pub(super) attributes: AttributeList,
    pub(super) children: Vec<Node>,
    pub(super) text: String,
    /// The members of a JSON object that Tiled does not define, with their values as JSON.
    pub(super) json: Vec<(String, String)>,
    pub(crate) line: usize,
    /// The file that it names, as a path that can be opened.
    pub(crate) reference: Option<PathBuf>,
}

impl Node {
    pub(super) fn new(name: &str, line: usize) -> Self {
        Self { name: name.into(), line, ..Self::default() }
    }

    /// A copy to fill in for saving.
    pub(super) fn or_new(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    pub(super) fn fault(&self, cause: impl Display) -> FileError {
        FileError::at("", self.line, cause)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|&(key, _)| key == name).map(|(_, value)| value)
    }

    pub(super) fn get<T: Attribute>(&self, name: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let fault =
                || self.fault(format_args!("the {}'s {name} is {}, not {}", self.name, quoted(text), T::wanted()));
            T::parse(text).ok_or_else(fault)
        };
        self.attribute(name).map(parse).transpose()
    }

    pub(super) fn required<T: Attribute>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| self.fault(format_args!("the {} has no {name}", self.name)))
    }

    /// Two attributes that are 0 unless given.
    pub(super) fn pair<T: Attribute + Default, V: From<[T; 2]>>(&self, x: &str, y: &str) -> Result<V> {
        Ok([self.get(x)?.unwrap_or_default(), self.get(y)?.unwrap_or_default()].into())
    }

    /// Sets an attribute. One that already means `value` keeps its spelling.
    pub(super) fn set<T: Attribute>(&mut self, name: &str, value: &T) {
        match self.attribute(name) {
            Some(text) if T::parse(text).as_ref() == Some(value) => {}
            Some(_) => self.attributes.replace(name, &value.show()),
            None => self.attributes.push(name, &value.show()),
        }
    }

    /// As [`set`](Self::set), but adds no attribute for the default value, `implied`.
    pub(super) fn set_unless<T: Attribute>(&mut self, name: &str, value: &T, implied: &T) {
        if value != implied || self.attribute(name).is_some() {
            self.set(name, value);
        }
    }

    pub(super) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, &value.to_string());
        self
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.attributes.retain(|key, _| key != name);
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub(super) fn children_named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// A copy of a child to fill in for saving, or else a new one.
    pub(super) fn child_or_new(&self, name: &str) -> Self {
        self.child(name).cloned().unwrap_or_else(|| Self::new(name, self.line))
    }

    pub(super) fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.children.iter_mut().find(|child| child.name == name)
    }

    /// Takes out the children with these names, and leaves marks in their places.
    pub(super) fn take(&mut self, names: &[&str]) -> Vec<Self> {
        // Most often they are all that follows some point. Then one mark will do, and they need not be copied.
        let is_wanted = |child: &Self| names.contains(&child.name.as_str());
        let Some(first) = self.children.iter().position(is_wanted) else { return Vec::new() };
        if self.children[first..].iter().all(is_wanted) {
            let mut taken = std::mem::take(&mut self.children);
            let mark = Self::new(&taken[first].name, 0);
            self.children = taken.drain(..first).chain([mark]).collect();
            return taken;
        }
        let taken = self.children.iter_mut().filter(|child| is_wanted(child));
        taken.map(|child| std::mem::replace(child, Self::new(&child.name, 0))).collect()
    }

    /// Puts `nodes` in the places of the children with these names. Those left over follow the last of them.
    pub(super) fn refill(&mut self, names: &[&str], nodes: impl IntoIterator<Item = Self>) {
        let is_place = |child: &Self| names.contains(&child.name.as_str());
        let last_place = self.children.iter().rposition(is_place);
        let mut nodes = nodes.into_iter();
        for (index, child) in std::mem::take(&mut self.children).into_iter().enumerate() {
            self.children.extend(if is_place(&child) { nodes.next() } else { Some(child) });
            if Some(index) == last_place {
                self.children.extend(nodes.by_ref());
            }
        }
        self.children.extend(nodes);
        self.children.shrink_to_fit();
    }

    /// Visits it and all that it holds.
    pub(super) fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for child in &mut self.children {
            child.visit(visit);
        }
    }
}

/// Refuses the element that takes a file past its limits.
pub(super) fn check_limits(line: usize, depth: usize, elements: usize) -> Result<()> {
    let cause = match () {
        () if depth > MAX_DEPTH => format!("the nesting is deeper than the limit of {MAX_DEPTH} levels"),
        () if elements > MAX_ELEMENTS => format!("the file has more than the limit of {MAX_ELEMENTS} elements"),
        () => return Ok(()),
    };
    Err(FileError::at("", line, cause))
}

/// A user's text for a message: in quotes, on one line, and not too long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(super) fn count_lines(text: &[u8]) -> usize {
    // Short sums of bytes are what the compiler turns into vector code.
    text.chunks(255).map(|part| usize::from(part.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>())).sum()
}
