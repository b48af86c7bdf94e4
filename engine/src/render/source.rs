//! The shaders' text: built in, or from a user's folder.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use fogline_map::files::{self, FileError, StagedFile};
use fogline_shaders::{File, Module};
use wgpu::naga;

/// A folder's shader files. Any that it lacks are the built-in ones.
#[derive(Default)]
pub(crate) struct Sources {
    folder: PathBuf,
    texts: BTreeMap<&'static str, String>,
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
    pub(super) fn read(folder: &Path) -> Result<Self, FileError> {
        if !folder.is_dir() {
            return Err(FileError::new(folder, "this is not a folder"));
        }
        let mut texts = BTreeMap::new();
        for (path, file) in files_in(folder).into_iter().filter(|(path, _)| path.exists()) {
            // A last line with no end would run into the next file.
            texts.insert(file.name, format!("{}\n", files::text(&path, &files::read(&path)?)?.trim_end()));
        }
        Ok(Self { folder: folder.into(), texts })
    }

    fn text(&self, file: &File) -> &str {
        self.texts.get(file.name).map_or(file.text, String::as_str)
    }

    pub(super) fn join(&self, module: Module) -> String {
        module.iter().map(|file| self.text(file)).collect()
    }

    pub(super) fn path_of(&self, module: Module) -> PathBuf {
        self.folder.join(module.last().map_or("", |file| file.name))
    }

    /// Finds a module's first fault, with the file and the line that it is in.
    pub(super) fn check(&self, module: Module) -> Result<(), FileError> {
        validate(&self.join(module)).map_err(|(line, cause)| self.fault(module, line, &cause))
    }

    fn fault(&self, module: Module, line: Option<usize>, cause: &str) -> FileError {
        let Some(mut line) = line else {
            return FileError::new(self.path_of(module), cause);
        };
        for file in &module[..module.len() - 1] {
            match self.text(file).lines().count() {
                lines if line > lines => line -= lines,
                _ => return FileError::at(self.folder.join(file.name), line, cause),
            }
        }
        FileError::at(self.path_of(module), line, cause)
    }
}

/// A game's own WGSL, with what makes it a whole module after it, so that its lines keep their numbers.
pub(super) fn with_effect(path: &Path, wgsl: &str) -> Result<String, FileError> {
    let own = wgsl.trim_start_matches('\u{feff}');
    let source = format!("{own}\n{}", Sources::default().join(fogline_shaders::EFFECT));
    match validate(&source) {
        Ok(()) => Ok(source),
        Err((Some(line), cause)) if line <= own.lines().count() => Err(FileError::at(path, line, cause)),
        Err((_, cause)) => {
            Err(FileError::new(path, format_args!("{cause}. An effect needs `fn shade(pixel: Pixel) -> vec4f`")))
        }
    }
}

/// The first fault: its line, and its cause.
fn validate(source: &str) -> Result<(), (Option<usize>, String)> {
    let line = |span: naga::Span| span.location(source).line_number as usize;
    let parsed = naga::front::wgsl::parse_str(source).map_err(|error| {
        (error.labels().map(|(span, _)| span).find(naga::Span::is_defined).map(line), error.message().to_owned())
    })?;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&parsed).map(drop).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        // The first span is a whole function, and the last the place in it.
        (
            error.spans().last().map(|(span, _)| line(*span)),
            causes.map(ToString::to_string).collect::<Vec<_>>().join(": "),
        )
    })
}
