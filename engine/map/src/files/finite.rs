//! Finds NaN and infinity in a value, which JSON cannot hold and `serde_json` would write as `null`.

use serde::Serialize;
use serde::ser::{self, Error as _};
use serde_json::Error;

/// The error names the field, where the number has one.
pub(super) fn require_finite(value: &impl Serialize) -> Result<(), Error> {
    value.serialize(Finite { field: None })
}

/// A serializer that writes nothing.
#[derive(Clone, Copy)]
struct Finite {
    field: Option<&'static str>,
}

macro_rules! accept {
    ($gives:ty, $value:ident: $($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Result<$gives, Error> {
            Ok(accept!(@$value self))
        })*
    };
    (@nothing $own:ident) => { () };
    (@itself $own:ident) => { $own };
}

impl ser::Serializer for Finite {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    accept! { (), nothing:
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(&str) serialize_unit_variant(&str, u32, &str)
    }
    accept! { Self, itself:
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(&str, usize) serialize_tuple_variant(&str, u32, &str, usize)
        serialize_struct(&str, usize) serialize_struct_variant(&str, u32, &str, usize)
    }

    fn serialize_f32(self, number: f32) -> Result<(), Error> {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<(), Error> {
        match self.field {
            _ if number.is_finite() => Ok(()),
            Some(field) => Err(Error::custom(format_args!("`{field}` holds {number}, which JSON has no form for"))),
            None => Err(Error::custom(format_args!("it holds {number}, which JSON has no form for"))),
        }
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }
}

macro_rules! visit_parts {
    ($($kind:ident: $($method:ident($($name:ident)?))*;)*) => {
        $(impl ser::$kind for Finite {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Error> {
                value.serialize(Self { field: [$(Some($name),)? self.field][0] })
            })*

            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        })*
    };
}

visit_parts! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key() serialize_value();
    SerializeStruct: serialize_field(name);
    SerializeStructVariant: serialize_field(name);
}
