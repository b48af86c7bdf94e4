//! Reads an object's properties as an event, an actor or a map asks for them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use fogline_map::colour::Colour;
use fogline_map::files::FileError;
use fogline_map::map::{Map, Value};
use fogline_map::suggest::unknown;

use crate::event::Call;
use crate::formula::Formula;
use crate::keys::Control;
use crate::script::{Reference, Source};
use crate::variables::{Datum, Variable};

/// Makes the reference for a name: one of the variants of [`Reference`].
type ReferenceTo = fn(Rc<str>) -> Reference;

/// One argument of a type of event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its property's name.
    pub name: &'static str,
    /// What it takes.
    pub kind: FieldKind,
    /// What it is unless it is given.
    pub default: Datum,
    /// What it means.
    pub about: &'static str,
}

/// What an argument takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// A number.
    Number,
    /// True or false.
    Flag,
    /// Text, or a name.
    Text,
    /// A [`Formula`].
    Formula,
    /// The name of a [`Variable`].
    Variable,
    /// Names of events.
    Events,
    /// A file.
    File,
    /// A colour.
    Colour,
    /// One of these words.
    Choice(&'static [&'static str]),
}

/// Reads an event's properties. A bad one is noted for the loader to report, and its default is returned.
#[derive(Default)]
pub struct Arguments<'a> {
    /// `None` while the arguments are only being listed.
    source: Option<(&'a Map, &'a Source<'a>)>,
    pub(crate) fields: Vec<Field>,
    pub(crate) faults: Vec<FileError>,
    /// The names that must turn out to exist, each with the fault to complete if it does not.
    pub(crate) references: Vec<(Reference, FileError)>,
}

impl<'a> Arguments<'a> {
    pub(crate) fn new(map: &'a Map, source: &'a Source<'a>) -> Self {
        Self { source: Some((map, source)), ..Self::default() }
    }

    pub(crate) fn fields_of<T>(read: impl FnOnce(&mut Self) -> T) -> Vec<Field> {
        let mut arguments = Self::default();
        read(&mut arguments);
        arguments.fields
    }

    /// Reports a fault in an argument.
    pub fn refuse(&mut self, name: &str, cause: impl std::fmt::Display) {
        self.faults.extend(self.source.map(|(_, source)| source.fault_in(name, cause)));
    }

    pub(crate) fn refer(&mut self, name: &str, reference: Reference) {
        self.references.extend(self.source.map(|(_, source)| (reference, source.fault_in(name, ""))));
    }

    /// Empty text counts as not given, as it is for a field that was left alone in Tiled.
    fn read<T>(
        &mut self,
        (name, kind, default, about): (&'static str, FieldKind, Datum, &'static str),
        convert: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Option<T> {
        self.fields.push(Field { name, kind, default, about });
        let is_given = |value: &&Value| value.as_str().is_none_or(|text| !text.trim().is_empty());
        convert(self.source?.1.get(name).filter(is_given)?).map_err(|cause| self.refuse(name, cause)).ok()
    }

    /// Runs `read`, and reports the argument as missing if that gives nothing and finds no other fault.
    pub(crate) fn required<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let faults_before = self.faults.len();
        let value = read(self);
        if value.is_none() && self.faults.len() == faults_before {
            self.refuse(name, "it must be given");
        }
        value
    }

    /// A number.
    pub fn number(&mut self, name: &'static str, default: f64, about: &'static str) -> f64 {
        let convert = |value: &Value| {
            value.as_number().filter(|number| number.abs() <= 1e9).ok_or_else(|| mistyped(value, "a number up to 1e9"))
        };
        self.read((name, FieldKind::Number, default.into(), about), convert).unwrap_or(default)
    }

    /// True or false.
    pub fn flag(&mut self, name: &'static str, default: bool, about: &'static str) -> bool {
        let convert = |value: &Value| value.as_bool().ok_or_else(|| mistyped(value, "true or false"));
        self.read((name, FieldKind::Flag, default.into(), about), convert).unwrap_or(default)
    }

    /// A colour, if one is given. A name with `colour` in it may also be spelt with `color`.
    pub fn colour(&mut self, name: &'static str, about: &'static str) -> Option<Colour> {
        self.fields.push(Field { name, kind: FieldKind::Colour, default: "".into(), about });
        let (source, other) = (self.source?.1, name.replace("colour", "color"));
        let is_given =
            |value: &Value| *value != Value::Colour(None) && value.as_str().is_none_or(|text| !text.trim().is_empty());
        let (spelling, value) =
            [&other, name].into_iter().find_map(|own| Some((own, source.get(own).filter(|value| is_given(value))?)))?;
        if value.as_colour().is_none() {
            self.refuse(spelling, mistyped(value, "a colour such as #ff8000"));
        }
        value.as_colour()
    }

    /// Text, unless it is empty.
    pub fn text(&mut self, name: &'static str, about: &'static str) -> Option<Rc<str>> {
        self.read((name, FieldKind::Text, "".into(), about), |value| text_of(value).map(Rc::from))
    }

    /// One of some words, by its index. The first is the default.
    pub fn choice(&mut self, name: &'static str, words: &'static [&'static str], about: &'static str) -> usize {
        let convert = |value: &Value| {
            let word = text_of(value)?;
            words.iter().position(|own| *own == word).ok_or_else(|| unknown("choice", word, words.iter().copied()))
        };
        self.read((name, FieldKind::Choice(words), words.first().copied().unwrap_or("").into(), about), convert)
            .unwrap_or(0)
    }

    /// A formula or a plain value, if one is given.
    pub fn optional_formula(&mut self, name: &'static str, about: &'static str) -> Option<Formula> {
        let formula = self.read((name, FieldKind::Formula, "".into(), about), |value| match value {
            Value::String(text) => Formula::parse(text).map_err(|cause| format!("in {text:?}, {cause}")),
            _ => Datum::of(value).map(Formula::from).ok_or_else(|| mistyped(value, "a formula")),
        })?;
        for variable in formula.variables() {
            self.refer(name, Reference::Read(variable.clone()));
        }
        Some(formula)
    }

    /// A formula or a plain value, which must be given.
    pub fn formula(&mut self, name: &'static str, about: &'static str) -> Formula {
        self.required(name, |own| own.optional_formula(name, about)).unwrap_or(Datum::default().into())
    }

    /// A variable to set, which must be given.
    pub fn variable(&mut self, name: &'static str, about: &'static str) -> Variable {
        let parse = |value: &Value| Variable::parse(text_of(value)?);
        self.required(name, |own| own.read((name, FieldKind::Variable, "".into(), about), parse))
            .inspect(|variable| self.refer(name, Reference::Write(variable.clone())))
            .unwrap_or(Variable { holder: super::variables::Holder::Hit, name: "".into() })
    }

    /// Names of events, with commas or line breaks between them, or an event's object.
    pub fn events(&mut self, name: &'static str, about: &'static str) -> Call {
        let map = self.source.map(|(map, _)| map);
        let call = self.read((name, FieldKind::Events, "".into(), about), |value| match value {
            Value::Object(0) => Ok(Call::default()),
            &Value::Object(id) => {
                let object = map.and_then(|map| map.object(id)).ok_or_else(|| format!("there is no object {id}"))?;
                Ok(Call([object.name.trim().into()].into()))
            }
            _ => text_of(value).map(call_of),
        });
        self.refer_to_events(name, call.iter());
        call.unwrap_or_default()
    }

    fn refer_to_events<'c>(&mut self, name: &str, calls: impl Iterator<Item = &'c Call>) {
        for event in calls.flat_map(|call| call.0.iter()) {
            self.refer(name, Reference::Event(event.clone()));
        }
    }

    /// Lines such as `Left, A: run-left`.
    pub(crate) fn bindings(&mut self, name: &'static str, about: &'static str) -> Vec<(Vec<Control>, Call)> {
        let binding = |line: &str| {
            let (keys, events) =
                line.split_once(':').ok_or_else(|| format!("{line:?} is not like \"Space, Z: jump\""))?;
            let keys =
                keys.split([',', ' ']).filter(|key| !key.trim().is_empty()).map(|key| Control::named(key.trim()));
            Ok((keys.collect::<Result<_, _>>()?, call_of(events)))
        };
        let lines = |value: &Value| {
            text_of(value)?.split(['\n', ';']).filter(|line| !line.trim().is_empty()).map(binding).collect()
        };
        let bindings: Vec<_> = self.read((name, FieldKind::Text, "".into(), about), lines).unwrap_or_default();
        self.refer_to_events(name, bindings.iter().map(|(_, call)| call));
        bindings
    }

    /// The name of something that the map must have.
    pub(crate) fn name(&mut self, name: &'static str, kind: ReferenceTo, about: &'static str) -> Option<Rc<str>> {
        self.text(name, about).inspect(|given| self.refer(name, kind(given.clone())))
    }

    pub(crate) fn required_name(&mut self, name: &'static str, kind: ReferenceTo, about: &'static str) -> Rc<str> {
        self.required(name, |own| own.name(name, kind, about)).unwrap_or_default()
    }

    /// Another map's file, if one is given. It is checked with this one.
    pub fn map_file(&mut self, name: &'static str, about: &'static str) -> Option<PathBuf> {
        self.file(name, Reference::Map, about)
    }

    pub(crate) fn sound_file(&mut self, name: &'static str, about: &'static str) -> Option<PathBuf> {
        self.file(name, Reference::Sound, about)
    }

    fn file(&mut self, name: &'static str, kind: fn(PathBuf) -> Reference, about: &'static str) -> Option<PathBuf> {
        let folder = self.source.and_then(|(map, _)| map.path().parent()).unwrap_or(Path::new(""));
        let path = self.read((name, FieldKind::File, "".into(), about), |value| match value {
            Value::File(path) => Ok(path.clone()),
            _ => text_of(value).map(|text| folder.join(text.replace('\\', "/"))),
        });
        path.filter(|path| !path.as_os_str().is_empty()).inspect(|path| self.refer(name, kind(path.clone())))
    }
}

fn call_of(names: &str) -> Call {
    Call(names.split([',', '\n']).map(str::trim).filter(|name| !name.is_empty()).map(Rc::from).collect())
}

fn text_of(value: &Value) -> Result<&str, String> {
    value.as_str().map(str::trim).ok_or_else(|| mistyped(value, "text"))
}

fn mistyped(value: &Value, wanted: &str) -> String {
    let found = match (value, Datum::of(value)) {
        (Value::String(text), _) => format!("{text:?}"),
        (Value::Float(number), _) => number.to_string(),
        (_, Some(datum)) => datum.to_string(),
        (Value::Colour(_), _) => "a colour".into(),
        (Value::File(_), _) => "a file".into(),
        (Value::Object(_), _) => "an object".into(),
        _ => "a class or a list".into(),
    };
    format!("it must be {wanted}, not {found}")
}
