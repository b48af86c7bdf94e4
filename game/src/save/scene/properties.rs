//! Reads the game's own properties of a map, with errors that name their line.

use fogline_engine::Map;
use fogline_engine::files::FileError;
use fogline_engine::map::{Properties, Value};

/// Reads an optional property. If `convert` refuses its value, the error says what was `wanted`.
pub fn property<T>(
    map: &Map,
    owner: &Properties,
    name: &str,
    wanted: &str,
    convert: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>, FileError> {
    let Some(property) = owner.find(name) else { return Ok(None) };
    let fault = || FileError::near(map.path(), property.line(), format!("property `{name}` must be {wanted}"));
    convert(property.value()).map(Some).ok_or_else(fault)
}

pub fn whole<T: TryFrom<i64>>(map: &Map, owner: &Properties, name: &str) -> Result<Option<T>, FileError> {
    let convert = |value: &Value| {
        value.as_number().filter(|number| number.fract() == 0.0).and_then(|number| (number as i64).try_into().ok())
    };
    property(map, owner, name, "a whole number in its range", convert)
}

pub fn truth(map: &Map, owner: &Properties, name: &str) -> Result<bool, FileError> {
    Ok(property(map, owner, name, "true or false", Value::as_bool)?.unwrap_or(false))
}
