//! A game's WGSL once it has been checked, and the uniforms and textures that reflection finds in it.

use std::path::{Path, PathBuf};

use fogline_map::files::FileError;
use fogline_map::identity::Identity;
use fogline_shaders::Module;
use wgpu::naga::{self, AddressSpace, ArraySize, Scalar, TypeInner, VectorSize};

use crate::render::layer::source::{Sources, Wgsl};

/// Every adapter binds a buffer at a multiple of this, and this much of one.
const ALIGNMENT: usize = 256;
const MOST_BYTES: usize = 16 << 10;

/// The engine's side of a program: its files, and the bind group that it leaves to the game.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub(crate) name: &'static str,
    pub(crate) module: Module,
    pub(crate) group: u32,
}

pub(super) struct Program {
    pub(super) identity: Identity,
    pub(super) path: PathBuf,
    pub(super) wgsl: Wgsl,
    /// What the game can set.
    pub(super) fields: Vec<Field>,
    /// Each uniform buffer's binding, and its part of the bytes.
    pub(super) buffers: Vec<(u32, std::ops::Range<usize>)>,
    pub(super) bytes: usize,
    /// Each texture's binding, in order.
    pub(super) textures: Vec<u32>,
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) kind: FieldType,
    /// Its first byte, or its index among the textures.
    pub(super) place: usize,
}

#[derive(Clone, Copy)]
pub(super) enum FieldType {
    I32,
    U32,
    Floats(usize),
    Array(usize),
    Texture,
}

impl FieldType {
    fn of(module: &naga::Module, handle: naga::Handle<naga::Type>) -> Option<Self> {
        let vec4 = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
        Some(match module.types[handle].inner {
            TypeInner::Scalar(Scalar::I32) => Self::I32,
            TypeInner::Scalar(Scalar::U32) => Self::U32,
            TypeInner::Scalar(Scalar::F32) => Self::Floats(1),
            TypeInner::Vector { size, scalar: Scalar::F32 } => Self::Floats(size as usize),
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } if module.types[base].inner == vec4 => {
                Self::Array(length.get() as usize)
            }
            TypeInner::Image {
                dim: naga::ImageDimension::D2,
                arrayed: false,
                class: naga::ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false },
            } => Self::Texture,
            _ => return None,
        })
    }

    /// What it can be set to.
    pub(super) fn needs(self) -> String {
        match self {
            Self::I32 => "an i32".into(),
            Self::U32 => "a u32".into(),
            Self::Floats(1) => "an f32".into(),
            Self::Floats(2) => "a Vec2".into(),
            Self::Floats(length) => format!("a Vec{length} or a Colour"),
            Self::Array(length) => format!("a slice of up to {length} of Vec4 or Colour"),
            Self::Texture => "a Picture or a Target".into(),
        }
    }
}

impl Program {
    pub(super) fn new(path: &Path, text: &str, stage: Stage) -> Result<Self, FileError> {
        let wgsl = Wgsl::own(path, text, stage.module, &["shade"], Some(stage.group));
        let module = wgsl.validate(&Sources::default()).map_err(|fault| explained(fault, (path, text), stage))?;
        let (source, own_lines) = (wgsl.join(&Sources::default()), text.split('\n').count());
        let (identity, fields, buffers, bytes, textures) = Default::default();
        let mut program = Self { identity, path: path.into(), wgsl, fields, buffers, bytes, textures };
        let mut bound: Vec<_> =
            module.global_variables.iter().filter_map(|(handle, own)| Some((own.binding?, handle))).collect();
        bound.sort_by_key(|&(binding, _)| binding);
        for (binding, handle) in bound {
            let line = module.global_variables.get_span(handle).location(&source).line_number as usize;
            let variable = &module.global_variables[handle];
            let added = match (line <= own_lines, binding.group == stage.group) {
                (true, true) => program.add(&module, variable, binding.binding),
                (true, false) => Err("leave out `@group` and `@binding`, which the engine adds".into()),
                (false, true) if binding.binding > 0 => {
                    program.textures.push(binding.binding);
                    Ok(())
                }
                (false, _) => Ok(()),
            };
            added.map_err(|cause| FileError::at(path, line, cause))?;
        }
        Ok(program)
    }

    fn add(&mut self, module: &naga::Module, variable: &naga::GlobalVariable, binding: u32) -> Result<(), String> {
        let first = if variable.space == AddressSpace::Uniform { self.bytes } else { self.textures.len() };
        let inner = &module.types[variable.ty].inner;
        let parts = match inner {
            TypeInner::Struct { members, .. } if variable.space == AddressSpace::Uniform => {
                members.iter().map(|member| (&member.name, member.ty, member.offset)).collect()
            }
            _ => vec![(&variable.name, variable.ty, 0)],
        };
        for (name, handle, offset) in parts {
            let name = Wgsl::own_name(name.as_deref().unwrap_or_default());
            let kind = FieldType::of(module, handle)
                .filter(|_| matches!(variable.space, AddressSpace::Uniform | AddressSpace::Handle));
            let kind = kind.ok_or_else(|| {
                format!("{name:?} must be an f32, i32, u32, vec2f, vec3f, vec4f, array of vec4f or texture_2d<f32>")
            })?;
            if self.fields.iter().any(|field| field.name == name) {
                return Err(format!("two uniforms or textures have the name {name:?}"));
            }
            self.fields.push(Field { name, kind, place: first + offset as usize });
        }
        if variable.space != AddressSpace::Uniform {
            self.textures.push(binding);
            return Ok(());
        }
        // GL needs multiples of 16 bytes.
        let size = (inner.size(module.to_ctx()) as usize).next_multiple_of(16);
        if size > MOST_BYTES {
            return Err(format!("this uniform has {size} bytes, and the limit is {MOST_BYTES}"));
        }
        self.buffers.push((binding, first..first + size));
        self.bytes = (first + size).next_multiple_of(ALIGNMENT);
        Ok(())
    }
}

/// Puts naga's error in the terms of the game's own file.
fn explained(fault: FileError, (path, text): (&Path, &str), stage: Stage) -> FileError {
    if fault.path != path {
        // The parser has run on into the engine's text, or that does not fit the game's.
        return match text.matches('{').count() > text.matches('}').count() {
            true => FileError::at(path, text.trim_end().lines().count(), "the file ends before a `{` is closed"),
            false => {
                FileError::new(path, format_args!("it needs `fn shade(pixel: Pixel) -> vec4f`, with just those types"))
            }
        };
    }
    match &fault.cause {
        cause if cause.starts_with("invalid field accessor") => {
            let own = stage.module.last().and_then(|file| file.text.split_once("struct Pixel {")?.1.split_once('}'));
            let lines = own.into_iter().flat_map(|(fields, _)| fields.lines());
            let fields: Vec<_> = lines
                .filter(|line| !line.contains("//"))
                .filter_map(|line| Some(line.split_once(':')?.0.trim()))
                .collect();
            fault.completed(format_args!(". {}'s `Pixel` has {}", stage.name, fields.join(", ")))
        }
        cause if cause.contains("`return` expression None") => {
            FileError::near(path, fault.line, "a function ends without returning its value")
        }
        _ => fault,
    }
}
