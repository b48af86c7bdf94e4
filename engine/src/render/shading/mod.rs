//! What effects and materials share: a game's WGSL, with uniforms and pictures that are set by name and checked by reflection.

mod cache;
mod program;

use std::path::Path;
use std::sync::Arc;

use fogline_map::colour::Colour;
use fogline_map::files::{self, FileError};
use fogline_map::picture::Picture;
use fogline_map::suggest;
use glam::{Vec2, Vec3, Vec4};

use super::Target;
pub(super) use cache::ShadingCache;
pub(super) use program::Stage;
use program::{FieldType, Program};

/// A value for a shader, which [`Effect::set`](crate::Effect::set) and [`Material::set`](crate::Material::set) convert to.
///
/// | in WGSL | in Rust |
/// | --- | --- |
/// | `f32`, `i32`, `u32` | the same |
/// | `vec2f`, `vec3f`, `vec4f` | `Vec2`, `Vec3`, `Vec4`, or for the last two a [`Colour`], from 0 to 1 |
/// | `array<vec4f, N>` | a slice of up to N of `Vec4` or `Colour` |
/// | `texture_2d<f32>` | a [`Picture`], an `Arc` of one, or a `&`[`Target`] |
#[derive(Clone)]
pub struct Uniform(Value);

#[derive(Clone)]
enum Value {
    Integer(i64),
    /// A scalar or a vector, and its length.
    Floats(Vec4, usize),
    Colour(Vec4),
    Array(Vec<Vec4>),
    Texture(Texture),
}

#[derive(Clone, Default)]
pub(super) enum Texture {
    #[default]
    Blank,
    Picture(Arc<Picture>),
    Target(Target),
}

fn fractions(colour: Colour) -> Vec4 {
    Vec4::from(colour.0.map(f32::from)) / 255.0
}

macro_rules! conversions {
    ($($type:ty: |$from:ident| $value:expr;)*) => {$(
        impl From<$type> for Uniform {
            fn from($from: $type) -> Self {
                Self($value)
            }
        }
    )*};
}

conversions! {
    i32: |number| Value::Integer(number.into());
    u32: |number| Value::Integer(number.into());
    f32: |number| Value::Floats(Vec4::X * number, 1);
    Vec2: |vector| Value::Floats(vector.extend(0.0).extend(0.0), 2);
    Vec3: |vector| Value::Floats(vector.extend(0.0), 3);
    Vec4: |vector| Value::Floats(vector, 4);
    Colour: |colour| Value::Colour(fractions(colour));
    &[Vec4]: |vectors| Value::Array(vectors.into());
    &[Colour]: |colours| Value::Array(colours.iter().copied().map(fractions).collect());
    Picture: |picture| Value::Texture(Texture::Picture(picture.into()));
    Arc<Picture>: |picture| Value::Texture(Texture::Picture(picture));
    &Target: |target| Value::Texture(Texture::Target(target.clone()));
}

/// A program with its values. Clones share them until one is changed.
#[derive(Clone)]
pub(crate) struct Shading(Arc<Values>);

#[derive(Clone)]
struct Values {
    program: Arc<Program>,
    bytes: Vec<u8>,
    /// For each of the program's.
    textures: Vec<Texture>,
}

/// Two that are equal can share a draw.
impl PartialEq for Shading {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Shading {
    pub(super) fn new(path: &Path, wgsl: &str, stage: Stage) -> Result<Self, FileError> {
        let program = Program::new(path, wgsl, stage)?;
        let (bytes, textures) = (vec![0; program.bytes], vec![Texture::Blank; program.textures.len()]);
        Ok(Self(Values { program: program.into(), bytes, textures }.into()))
    }

    pub(super) fn load(path: &Path, stage: Stage) -> Result<Self, FileError> {
        Self::new(path, &files::text(path, &files::read(path)?)?, stage)
    }

    /// Sets one of the engine's own textures, which come first.
    pub(super) fn set_texture(&mut self, index: usize, texture: Texture) {
        Arc::make_mut(&mut self.0).textures[index] = texture;
    }

    pub(super) fn set(&mut self, name: &str, Uniform(value): Uniform) -> Result<(), FileError> {
        let program = self.0.program.clone();
        let fault = |cause: String| FileError::new(&program.path, cause);
        let names = program.fields.iter().map(|field| field.name.as_str());
        let field = program.fields.iter().find(|field| field.name == name);
        let field = field.ok_or_else(|| fault(suggest::unknown("uniform or texture", name, names)))?;
        let floats = |floats: &[f32]| bytemuck::cast_slice(floats).to_vec();
        let bytes: Vec<u8> = match (field.kind, value) {
            (FieldType::I32, Value::Integer(number)) if let Ok(number) = i32::try_from(number) => {
                number.to_le_bytes().into()
            }
            (FieldType::U32, Value::Integer(number)) if let Ok(number) = u32::try_from(number) => {
                number.to_le_bytes().into()
            }
            (FieldType::Floats(length), Value::Floats(vector, own)) if own == length => {
                floats(&vector.as_ref()[..length])
            }
            (FieldType::Floats(length @ 3..), Value::Colour(colour)) => floats(&colour.as_ref()[..length]),
            (FieldType::Array(length), Value::Array(mut vectors)) if vectors.len() <= length => {
                vectors.resize(length, Vec4::ZERO);
                floats(bytemuck::cast_slice(&vectors))
            }
            (FieldType::Texture, Value::Texture(texture)) => {
                self.set_texture(field.place, texture);
                return Ok(());
            }
            (kind, _) => return Err(fault(format!("{name:?} needs {}", kind.needs()))),
        };
        // Setting the same value must not end a draw.
        if self.0.bytes[field.place..][..bytes.len()] != bytes {
            Arc::make_mut(&mut self.0).bytes[field.place..][..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(())
    }
}
