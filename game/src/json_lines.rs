//! JSON Lines, with a space after each comma and colon, as the manual shows them.

use std::io::{self, Write};

use serde::ser::{SerializeMap, Serializer as _};
use serde_json::ser::{Formatter, Serializer};

pub struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// The object on one line, which takes its keys in order by [`SerializeMap::serialize_entry`].
pub type Line<'a, 'w> = <&'a mut Serializer<&'w mut dyn Write, Spaced> as serde::Serializer>::SerializeMap;

pub fn write(out: &mut dyn Write, fill: impl FnOnce(&mut Line) -> serde_json::Result<()>) -> io::Result<()> {
    let mut serializer = Serializer::with_formatter(&mut *out as &mut dyn Write, Spaced);
    let mut line = serializer.serialize_map(None)?;
    fill(&mut line)?;
    line.end()?;
    out.write_all(b"\n")
}
