//! Lenient deserialisers, which take `3.0` for `3`, and one name for a list of them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Above this, a float no longer holds every whole number.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

/// Reads whole numbers, or lists of them, that may be spelt `3.0` or `1e3`.
pub fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<T, D::Error> {
    input.deserialize_any(Whole(PhantomData))
}

/// A fault that a visitor finds is reported at its value. One that is found afterwards would be at the next.
struct Whole<T>(PhantomData<T>);

impl<T: DeserializeOwned> Whole<T> {
    fn convert<E: Error>(value: impl Into<Value>) -> Result<T, E> {
        let mut value = value.into();
        make_whole(&mut value);
        T::deserialize(&value).map_err(|error| {
            // serde's own message would name a Rust type.
            let least = (0..=1).find(|&number| T::deserialize(Value::from(number)).is_ok());
            match least.filter(|_| value.as_u64().is_none_or(|number| number == 0)) {
                Some(least) => E::custom(format_args!("{value} is not a whole number from {least} up")),
                None => E::custom(error),
            }
        })
    }
}

fn make_whole(value: &mut Value) {
    if let Value::Array(items) = value {
        items.iter_mut().for_each(make_whole);
    } else if let Some(number) = value.as_f64().filter(|own| own.fract() == 0.0 && own.abs() < LARGEST_EXACT) {
        *value = (number as i64).into();
    }
}

macro_rules! visit_plain {
    ($($method:ident($kind:ty))*) => {
        $(fn $method<E: Error>(self, value: $kind) -> Result<T, E> {
            Self::convert(value)
        })*
    };
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Whole<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a whole number, or a list of them")
    }

    visit_plain! { visit_u64(u64) visit_i64(i64) visit_f64(f64) visit_bool(bool) visit_str(&str) }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        Self::convert(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        Self::convert(Value::deserialize(SeqAccessDeserializer::new(items))?)
    }
}

/// Reads one name, or a list of them.
pub fn names<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(input)? {
        Value::String(name) => Ok(vec![name]),
        list => Vec::deserialize(list).map_err(|_| D::Error::custom("expected a name, or a list of names")),
    }
}
