//! WGSL source text: built in, from a game, or from the folder that is hot reloaded.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fogline_map::files::{self, FileError, StagedFile};
use fogline_shaders::{File, Module};
use wgpu::naga;

use super::names;

/// A folder's edited shader files. Any that it lacks are the built-in ones.
#[derive(Default)]
pub(crate) struct Sources {
    /// How often a folder has been read.
    pub(crate) generation: u32,
    folder: PathBuf,
    texts: BTreeMap<&'static str, String>,
}

/// The files of one shader module.
#[derive(Clone)]
pub(crate) struct Wgsl {
    /// A game's own file. It comes first, so that it may begin with directives.
    own: Option<(PathBuf, Arc<str>)>,
    built_in: Module,
}

/// Each built-in file once, and where it would be in `folder`.
pub(crate) fn files_in(folder: &Path) -> BTreeMap<PathBuf, File> {
    fogline_shaders::ALL.iter().copied().flatten().map(|file| (folder.join(file.name), *file)).collect()
}

/// Copies the built-in files to a folder that has none of them, and says whether it did.
pub(crate) fn fill_if_empty(folder: &Path) -> Result<bool, FileError> {
    let files = files_in(folder);
    if files.keys().any(|path| path.exists()) {
        return Ok(false);
    }
    files::make_folder(folder)?;
    files.iter().try_for_each(|(path, file)| StagedFile::holding(path, file.text.as_bytes())?.commit()).map(|()| true)
}

impl Sources {
    /// Reads the folder's files in place of those that it has. After an error it is as it was.
    pub(crate) fn load(&mut self, folder: &Path) -> Result<(), FileError> {
        if !folder.is_dir() {
            return Err(FileError::new(folder, "this is not a folder"));
        }
        let mut texts = BTreeMap::new();
        for (path, file) in files_in(folder).into_iter().filter(|(path, _)| path.exists()) {
            texts.insert(file.name, files::text(&path, &files::read(&path)?)?.into());
        }
        *self = Self { generation: self.generation + 1, folder: folder.into(), texts };
        Ok(())
    }

    /// Finds the first error in any built-in module.
    pub(crate) fn validate(&self) -> Result<(), FileError> {
        fogline_shaders::ALL.iter().try_for_each(|module| Wgsl::built_in(module).validate(self).map(drop))
    }
}

impl Wgsl {
    pub(crate) fn built_in(module: Module) -> Self {
        Self { own: None, built_in: module }
    }

    /// The engine knows the game's file by the `shared` names. Its uniforms and textures are bound in `group`, if one is given.
    pub(crate) fn own(path: &Path, text: &str, built_in: Module, shared: &[&str], group: Option<u32>) -> Self {
        let text = names::isolated(text.trim_start_matches('\u{feff}'), built_in, shared, group);
        Self { own: Some((path.into(), text.into())), built_in }
    }

    /// The name that the game gave something.
    pub(crate) fn own_name(name: &str) -> String {
        names::restored(name)
    }

    fn files<'a>(&'a self, sources: &'a Sources) -> impl Iterator<Item = (PathBuf, &'a str)> {
        let text = |file: &File| sources.texts.get(file.name).map_or(file.text, String::as_str);
        let built_in = self.built_in.iter().map(move |file| (sources.folder.join(file.name), text(file)));
        self.own.iter().map(|(path, text)| (path.clone(), &**text)).chain(built_in)
    }

    pub(crate) fn join(&self, sources: &Sources) -> String {
        self.files(sources).flat_map(|(_, text)| [text, "\n"]).collect()
    }

    /// The file that the module is named after.
    pub(crate) fn path(&self, sources: &Sources) -> PathBuf {
        let last = self.built_in.last().map_or("", |file| file.name);
        self.own.as_ref().map_or_else(|| sources.folder.join(last), |(path, _)| path.clone())
    }

    /// The parsed module, or the first error with the file and the line that it is in.
    pub(crate) fn validate(&self, sources: &Sources) -> Result<naga::Module, FileError> {
        let source = self.join(sources);
        let (span, cause) = match validate(&source) {
            Ok(module) => return Ok(module),
            Err((span, cause)) => (span, names::restored(&cause)),
        };
        if let Some(mut line) = span.map(|span| span.location(&source).line_number as usize) {
            for (path, text) in self.files(sources) {
                match text.split('\n').count() {
                    lines if line > lines => line -= lines,
                    _ => return Err(FileError::at(path, line, cause)),
                }
            }
        }
        Err(FileError::new(self.path(sources), cause))
    }
}

/// The place and the cause of the first error.
fn validate(source: &str) -> Result<naga::Module, (Option<naga::Span>, String)> {
    let parsed = naga::front::wgsl::parse_str(source).map_err(|error| {
        (error.labels().map(|(span, _)| span).find(naga::Span::is_defined), error.message().to_owned())
    })?;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    // The first span is a whole function, and the last the place in it.
    validator
        .validate(&parsed)
        .map(|_| parsed)
        .map_err(|error| (error.spans().last().map(|&(span, _)| span), causes(error.as_inner())))
}

/// An error and its sources, on one line.
pub(super) fn causes(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |&cause| cause.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
