//! Variables: their dynamically typed values, and their names with the scope that holds them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use fogline_map::map::Value;

/// No number is larger, so none is ever infinite.
const LARGEST: f64 = 1e15;

/// What a variable holds, or a formula gives. One that has not been set is 0.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged, expecting = "a variable must be a number, text, true or false")]
pub enum Datum {
    /// True or false, which count as 1 and 0.
    Truth(bool),
    /// A number.
    #[serde(serialize_with = "whole_if_it_is")]
    Number(f64),
    /// Text, which counts as 0, and as true unless it is empty.
    Text(Rc<str>),
}

/// Variables, by their names.
pub type Variables = BTreeMap<Rc<str>, Datum>;

fn whole_if_it_is<S: serde::Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { out.serialize_i64(*number as i64) } else { out.serialize_f64(*number) }
}

impl Datum {
    /// As a number.
    pub fn number(&self) -> f64 {
        match self {
            Self::Truth(truth) => f64::from(*truth),
            Self::Number(number) => *number,
            Self::Text(_) => 0.0,
        }
    }

    /// Whether it is true, not 0, or not empty.
    pub fn is_true(&self) -> bool {
        if let Self::Text(text) = self { !text.is_empty() } else { self.number() != 0.0 }
    }

    /// `None` for a property of a type that no variable can hold.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(truth) => Some(Self::Truth(*truth)),
            Value::String(text) => Some(text.as_str().into()),
            Value::Int(_) | Value::Float(_) => value.as_number().map(Self::from),
            _ => None,
        }
    }
}

impl Default for Datum {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

/// What is not a number becomes 0.
impl From<f64> for Datum {
    fn from(number: f64) -> Self {
        Self::Number(if number.is_nan() { 0.0 } else { number.clamp(-LARGEST, LARGEST) + 0.0 })
    }
}

impl From<bool> for Datum {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth(truth) => truth.fmt(out),
            Self::Number(number) => ((number * 1000.0).round() / 1000.0).fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Text(text) => text.hash(state),
            other => (matches!(other, Self::Truth(_)), other.number().to_bits()).hash(state),
        }
    }
}

/// Whose variable it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Holder {
    Game,
    Map,
    Own,
    Other,
    /// The first actor with this name.
    Named(Rc<str>),
    /// `mine` and `theirs`.
    Hit,
}

/// Where a value is kept, such as `coins`, `map.choice` or `self.x`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub(crate) holder: Holder,
    pub(crate) name: Rc<str>,
}

impl Variable {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let is_word = |word: &str| {
            word.starts_with(|first: char| !first.is_numeric()) && word.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        if !text.splitn(2, '.').all(is_word) {
            return Err(format!("{text:?} is no name of a variable, such as coins or self.x"));
        }
        let (holder, name) = match text.split_once('.') {
            None if matches!(text, "mine" | "theirs") => (Holder::Hit, text),
            None => (Holder::Game, text),
            Some(("map", name)) => (Holder::Map, name),
            Some(("self", name)) => (Holder::Own, name),
            Some(("other", name)) => (Holder::Other, name),
            Some((actor, name)) => (Holder::Named(actor.into()), name),
        };
        Ok(Self { holder, name: name.into() })
    }
}
