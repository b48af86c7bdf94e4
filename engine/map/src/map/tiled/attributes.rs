//! The model's plain fields as attributes. One table serves for both reading and writing.

use glam::{Vec2, vec2};

use super::{Node, Result};
use crate::colour::Colour;
use crate::map::{Align, Blend, Layer, Map, Object, ObjectLayer, RenderOrder, Text, TileInfo, Tileset};

/// A value with a form as text.
pub(super) trait Attribute: PartialEq + Sized {
    /// What to call it in a message.
    fn wanted() -> String;
    fn parse(text: &str) -> Option<Self>;
    fn show(&self) -> String;
}

macro_rules! attribute {
    ($type:ty, $wanted:expr, $parse:expr, $show:expr) => {
        impl Attribute for $type {
            fn wanted() -> String {
                $wanted.into()
            }

            fn parse(text: &str) -> Option<Self> {
                $parse(text)
            }

            fn show(&self) -> String {
                $show(self)
            }
        }
    };
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

/// Tools that know only one kind of number write 32 as 32.0.
fn whole<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let with_point = || number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64);
    text.trim().parse().ok().or_else(with_point)?.try_into().ok()
}

fn truth(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" => Some(true),
        "false" => Some(false),
        other => whole::<i64>(other).map(|number| number != 0),
    }
}

/// `#AARRGGBB`, `#RRGGBB` or `#RGB`. To Tiled, text without the `#` is no colour.
pub(crate) fn parse_colour(text: &str) -> Option<Option<Colour>> {
    let digits = text.trim().strip_prefix('#').unwrap_or_default();
    let bits = u32::from_str_radix(digits, 16).ok();
    match digits.len() {
        0 => Some(None),
        3 => bits.map(|rgb| Some(Colour::hex(((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | rgb & 0xf) * 17))),
        6 => bits.map(|rgb| Some(Colour::hex(rgb))),
        8 => bits.map(|argb| Some(Colour(argb.rotate_left(8).to_be_bytes()))),
        _ => None,
    }
}

fn show_colour(colour: &Option<Colour>) -> String {
    match colour {
        None => String::new(),
        Some(Colour([r, g, b, 255])) => format!("#{r:02x}{g:02x}{b:02x}"),
        Some(Colour([r, g, b, a])) => format!("#{a:02x}{r:02x}{g:02x}{b:02x}"),
    }
}

fn points(text: &str) -> Option<Vec<Vec2>> {
    let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(vec2(f32::parse(x)?, f32::parse(y)?)));
    text.split_whitespace().map(point).collect()
}

fn show_points(points: &[Vec2]) -> String {
    points.iter().map(|Vec2 { x, y }| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

attribute!(u32, "a whole number from 0 to 4294967295", whole, ToString::to_string);
attribute!(i32, "a whole number within ±2147483647", whole, ToString::to_string);
attribute!(i64, "a whole number", whole, ToString::to_string);
attribute!(f64, "a number", number, ToString::to_string);
attribute!(f32, "a number", |text| Some(number(text)? as f32).filter(|own| own.is_finite()), ToString::to_string);
attribute!(bool, "true or false", truth, |&truth| u8::from(truth).to_string());
attribute!(String, "text", |text: &str| Some(text.into()), Clone::clone);
attribute!(Option<Colour>, "a colour such as #ff8000", parse_colour, show_colour);
attribute!(Colour, <Option<Colour>>::wanted(), |text| Some(parse_colour(text)?.unwrap_or(Colour::WHITE)), |&colour| {
    show_colour(&Some(colour))
});
attribute!(Vec<Vec2>, "pairs of numbers such as 0,0 8,4", points, show_points);

/// A value that is one of a few words. Of two words for one value, the first is written.
macro_rules! words {
    ($type:ty { $($word:literal => $value:expr),+ $(,)? } $(else $other:expr)?) => {
        attribute!(
            $type,
            format!("one of {}", [$($word),+].join(", ")),
            |text: &str| [$(($word, $value)),+].into_iter().find(|(word, _)| *word == text).map(|(_, value)| value)$(.or(Some($other)))?,
            |wanted: &$type| [$(($word, $value)),+].into_iter().find(|(_, value)| value == wanted).map_or("", |(word, _)| word).into()
        );
    };
}

words!(RenderOrder {
    "right-down" => RenderOrder::RightDown, "right-up" => RenderOrder::RightUp,
    "left-down" => RenderOrder::LeftDown, "left-up" => RenderOrder::LeftUp,
} else RenderOrder::RightDown);
words!(Blend {
    "normal" => Blend::Normal, "add" => Blend::Add, "multiply" => Blend::Multiply,
    "screen" => Blend::Screen, "exclusion" => Blend::Exclusion, "overlay" => Blend::Overlay,
    "darken" => Blend::Darken, "lighten" => Blend::Lighten, "color-dodge" => Blend::ColourDodge,
    "color-burn" => Blend::ColourBurn, "hard-light" => Blend::HardLight, "soft-light" => Blend::SoftLight,
    "difference" => Blend::Difference,
} else Blend::Normal);
words!(Option<Vec2> {
    "unspecified" => None,
    "topleft" => Some(vec2(0.0, 0.0)), "top" => Some(vec2(0.5, 0.0)), "topright" => Some(vec2(1.0, 0.0)),
    "left" => Some(vec2(0.0, 0.5)), "center" => Some(vec2(0.5, 0.5)), "right" => Some(vec2(1.0, 0.5)),
    "bottomleft" => Some(vec2(0.0, 1.0)), "bottom" => Some(vec2(0.5, 1.0)), "bottomright" => Some(vec2(1.0, 1.0)),
});
words!(Align {
    "left" => Align::Start, "center" => Align::Centre, "right" => Align::End, "justify" => Align::Justify,
    "top" => Align::Start, "bottom" => Align::End,
});

/// A part of the model whose plain fields are attributes of its element.
pub(super) trait Attributes {
    /// Overwrites the fields that the element has.
    fn read(&mut self, node: &Node) -> Result<()>;
    /// `implied` has the default values, which are not written.
    fn write(&self, implied: &Self, node: &mut Node);
}

/// Tiled 1.9 alone calls the `type` of tiles and objects `class`.
fn key<'a>(node: &Node, name: &'a str) -> &'a str {
    let is_class = node.attribute("class").is_some_and(|class| !class.is_empty() || node.attribute("type").is_none());
    if name == "type" && is_class { "class" } else { name }
}

/// `"name" => field`, or for a `bool` that is one of two words, `"name" is "true word" not "false word" => field`.
macro_rules! attributes {
    ($type:ty { $($name:literal $(is $yes:literal not $no:literal)? => $($field:ident).+),+ $(,)? }) => {
        impl Attributes for $type {
            fn read(&mut self, node: &Node) -> Result<()> {
                $(if let Some(value) = node.get(key(node, $name))? {
                    $(let value: String = value; let value = value == $yes;)?
                    self.$($field).+ = value;
                })+
                Ok(())
            }

            fn write(&self, implied: &Self, node: &mut Node) {
                $(
                    let values = [&self.$($field).+, &implied.$($field).+];
                    $(let values = values.map(|&truth| String::from(if truth { $yes } else { $no })); let values = values.each_ref();)?
                    node.set_unless(key(node, $name), values[0], values[1]);
                )+
            }
        }
    };
}

attributes!(Map {
    "class" => class, "renderorder" => render_order, "backgroundcolor" => background,
    "parallaxoriginx" => parallax_origin.x, "parallaxoriginy" => parallax_origin.y,
});
attributes!(Tileset {
    "name" => name, "class" => class, "tilewidth" => tile_size.x, "tileheight" => tile_size.y,
    "objectalignment" => object_anchor,
    "tilerendersize" is "grid" not "tile" => fills_cell,
    "fillmode" is "preserve-aspect-fit" not "stretch" => keeps_aspect,
});
attributes!(TileInfo { "type" => class });
attributes!(Layer {
    "id" => id, "name" => name, "class" => class, "visible" => visible, "opacity" => opacity, "tintcolor" => tint,
    "offsetx" => offset.x, "offsety" => offset.y, "parallaxx" => parallax.x, "parallaxy" => parallax.y, "mode" => blend,
});
attributes!(ObjectLayer { "draworder" is "index" not "topdown" => keeps_order, "color" => colour });
attributes!(Object {
    "id" => id, "name" => name, "type" => class, "x" => position.x, "y" => position.y,
    "width" => size.x, "height" => size.y, "rotation" => rotation, "opacity" => opacity, "visible" => visible,
});
attributes!(Text {
    "fontfamily" => font, "pixelsize" => size, "wrap" => wrap, "color" => colour, "bold" => bold, "italic" => italic,
    "underline" => underline, "strikeout" => strikeout, "kerning" => kerning, "halign" => horizontal,
    "valign" => vertical,
});
