use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use super::Stage;
use super::script::{self, Links};
use crate::files::FileError;
use crate::map::absolute;
use crate::suggest::unknown;

impl Stage {
    /// Reads a map and every map that it leads to, and gives all their faults, without playing.
    ///
    /// It finds what opening one map cannot: a file that is missing, and a game's variable that nothing ever sets.
    pub fn check(&mut self, path: impl AsRef<Path>) -> Vec<FileError> {
        let (mut all, mut seen) = (Links::default(), BTreeSet::new());
        let mut waiting = VecDeque::from([(path.as_ref().to_owned(), None::<FileError>)]);
        // Each is kept until the next is read, so that their pictures are read once.
        let mut _last = None;
        while let Some((path, named_at)) = waiting.pop_front() {
            if !seen.insert(absolute(&path)) {
                continue;
            }
            match (self.loader.map(&path), named_at) {
                (Ok(mut map), _) => {
                    let (_, links) = script::read(&mut map, &self.attached_names());
                    waiting.extend(links.maps.into_iter().map(|(path, place)| (path, Some(place))));
                    all.faults.extend(links.faults.into_iter().chain(self.load_sounds(links.sounds)));
                    all.reads.extend(links.reads);
                    all.writes.extend(links.writes);
                    _last = Some(map);
                }
                (Err(fault), Some(place)) => all.faults.push(place.completed(fault)),
                (Err(fault), None) => all.faults.push(fault),
            }
        }
        all.writes.extend(self.memory.variables.keys().cloned());
        for (name, place) in all.reads.into_iter().filter(|(name, _)| !all.writes.contains(name)) {
            let cause = unknown("variable", &name, all.writes.iter().map(|name| &**name));
            all.faults.push(place.completed(format_args!("{cause}. If it is text, put it in quotes")));
        }
        in_order(all.faults)
    }
}

/// By file and line, each once.
pub(super) fn in_order(mut faults: Vec<FileError>) -> Vec<FileError> {
    faults.sort_by(|a, b| (&a.path, a.line, &a.cause).cmp(&(&b.path, b.line, &b.cause)));
    faults.dedup_by(|a, b| (&a.path, a.line, &a.cause) == (&b.path, b.line, &b.cause));
    faults
}
