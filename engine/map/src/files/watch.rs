//! A polling file watcher for hot reload, debounced so that a half-saved file is not reported.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::store::stamp;

/// Tells when some files have been saved, for hot reload. It polls, which also works for a file that is saved by
/// renaming, does not exist yet, or is on a network share.
#[doc(alias = "hot reload")]
#[derive(Default)]
pub struct Watch {
    /// Each file as it was when it was last reported, and at the last look.
    files: BTreeMap<PathBuf, [Stamp; 2]>,
}

/// A file's time and size, or `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

impl Watch {
    /// How long to leave between two looks.
    pub const INTERVAL: Duration = Duration::from_millis(120);

    /// Watches these files and no others. A change to one that was watched before is not lost.
    pub fn set_files(&mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) {
        let stamps = |file: &Path| self.files.get(file).copied().unwrap_or_else(|| [stamp(file); 2]);
        self.files = files.into_iter().map(Into::into).map(|file| (file.clone(), stamps(&file))).collect();
    }

    /// Whether a file has changed, and none since the last look: one that is still changing is only half saved.
    pub fn look(&mut self) -> bool {
        let (mut has_changed, mut is_still) = (false, true);
        for (file, [reported, last]) in &mut self.files {
            is_still &= std::mem::replace(last, stamp(file)) == *last;
            has_changed |= reported != last;
        }
        if has_changed && is_still {
            self.files.values_mut().for_each(|[reported, last]| *reported = *last);
        }
        has_changed && is_still
    }
}
