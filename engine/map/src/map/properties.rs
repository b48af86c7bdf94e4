//! Tiled's custom properties, and their typed values.

use std::path::PathBuf;

use super::tiled::Node;
use crate::colour::Colour;

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Text. An enum that is stored by name is this too.
    String(String),
    /// A whole number. An enum that is stored by number is this too.
    Int(i64),
    /// Any number.
    Float(f64),
    /// True or false.
    Bool(bool),
    /// A colour, unless it has been left unset.
    Colour(Option<Colour>),
    /// A file, ready to open: it is no longer relative to the map. It is empty if unset.
    File(PathBuf),
    /// The id of an [`Object`](super::Object), or 0 for none.
    Object(u32),
    /// The members of a class that differ from its defaults, which [`Map::class_defaults`](super::Map::class_defaults) gives.
    Class(Properties),
    /// A list. Its items have no names.
    List(Vec<Property>),
}

impl Value {
    /// The text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The number, of whichever kind. Text counts if it spells one, since before Tiled 0.16 all properties were text.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            other => other.as_str()?.trim().parse().ok(),
        }
    }

    /// The colour. Text counts if it spells one as Tiled does, such as `#ff8000`.
    pub fn as_colour(&self) -> Option<Colour> {
        if let Self::Colour(colour) = self { *colour } else { super::tiled::parse_colour(self.as_str()?)? }
    }

    /// True or false. As with numbers, text counts if it spells one, in any letter case.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { self.as_str()?.trim().to_lowercase().parse().ok() }
    }
}

/// A custom property.
#[derive(Clone, Debug)]
pub struct Property {
    pub(super) name: String,
    pub(super) value: Value,
    pub(super) custom_type: String,
    /// Its element, while that still says its value. Members and items have none: they are in their parent's.
    pub(super) source: Option<Box<Node>>,
    /// Whether it comes from an object's template.
    pub(super) inherited: bool,
}

impl Property {
    /// A property of one of the plain types, or an item of a list.
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), value, custom_type: String::new(), source: None, inherited: false }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The name of its class or enum, or nothing.
    pub fn custom_type(&self) -> &str {
        &self.custom_type
    }

    /// Whether an object has it from its template.
    #[doc(hidden)]
    pub fn is_inherited(&self) -> bool {
        self.inherited
    }

    /// Its line in the file that it was read from.
    pub fn line(&self) -> Option<usize> {
        self.source.as_ref().map(|source| source.line)
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.value, &self.custom_type) == (&other.name, &other.value, &other.custom_type)
    }
}

/// Custom properties, in the order of their file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub(super) Vec<Property>);

impl Properties {
    /// The value of the property with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.find(name).map(Property::value)
    }

    /// The value of the property with this name, or else of one that differs from it only in letter case.
    pub fn get_in_any_case(&self, name: &str) -> Option<&Value> {
        let alike = || self.0.iter().rfind(|property| property.name.trim().eq_ignore_ascii_case(name));
        self.find(name).or_else(alike).map(Property::value)
    }

    /// The property with this name. Of two, the later counts, as in Tiled.
    pub fn find(&self, name: &str) -> Option<&Property> {
        self.0.iter().rfind(|property| property.name == name)
    }

    /// Adds a property, or changes its value.
    pub fn set(&mut self, name: &str, value: Value) {
        match self.0.iter_mut().rfind(|property| property.name == name) {
            Some(property) if property.value == value => {}
            Some(property) => {
                if std::mem::discriminant(&property.value) != std::mem::discriminant(&value) {
                    property.custom_type.clear();
                }
                (property.value, property.source, property.inherited) = (value, None, false);
            }
            None => self.0.push(Property::new(name, value)),
        }
    }

    /// Takes a property away, if it is there.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|property| property.name != name);
    }

    /// All the properties, in the order of their file.
    pub fn iter(&self) -> impl Iterator<Item = &Property> {
        self.0.iter()
    }
}

impl<'a> FromIterator<(&'a str, Value)> for Properties {
    fn from_iter<I: IntoIterator<Item = (&'a str, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| Property::new(name, value)).collect())
    }
}
