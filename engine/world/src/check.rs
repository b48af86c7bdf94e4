//! Static checks of a whole game: a breadth-first walk over its maps, which finds their faults without playing.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use fogline_map::files::FileError;
use fogline_map::files::paths::absolute;
use fogline_map::map::WallSources;
use fogline_map::suggest::Suggestions;

use crate::atmosphere::Atmosphere;
use crate::collision::Collider;
use crate::script::Links;
use crate::stage::Stage;

/// What [`Stage::inspect`] finds in a game's maps.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// What must be fixed before it can be played.
    pub faults: Vec<FileError>,
    /// What was odd about its files, but did not stop them from loading.
    pub warnings: Vec<FileError>,
    /// Each map that has logic, and what is taken as its walls.
    pub walls: Vec<(PathBuf, WallSources)>,
}

impl Stage {
    /// Reads a map and every map that it leads to, and gives all their faults, without playing.
    ///
    /// It finds what opening one map cannot: a file that is missing, and a game's variable that nothing ever sets.
    /// A map with no logic need only load: its classes and properties are another game's.
    pub fn check(&mut self, path: impl AsRef<Path>) -> Vec<FileError> {
        self.inspect(path).faults
    }

    /// Does what [`check`](Self::check) does, and gives the maps' warnings and walls too.
    pub fn inspect(&mut self, path: impl AsRef<Path>) -> Findings {
        let mut found = Findings::default();
        let mut all = Links::default();
        let mut seen = BTreeSet::new();
        let mut waiting = VecDeque::from([(path.as_ref().to_owned(), None::<FileError>)]);
        // Each is kept until the next is read, so that their pictures are read once.
        let mut _last = None;
        while let Some((path, named_at)) = waiting.pop_front() {
            if !seen.insert(absolute(&path)) {
                continue;
            }
            match (self.loader.map_in_any_case(&path), named_at) {
                (Ok(mut map), _) => {
                    let (_, links) = self.read_script(&mut map);
                    waiting.extend(links.maps.into_iter().map(|(path, place)| (path, Some(place))));
                    found.faults.extend(links.faults);
                    found.warnings.extend_from_slice(map.warnings());
                    let (atmosphere, faults) = Atmosphere::with_faults(&map);
                    if links.has_logic || atmosphere.has_light() { &mut found.faults } else { &mut found.warnings }
                        .extend(faults);
                    all.reads.extend(links.reads);
                    all.writes.extend(links.writes);
                    match links.has_logic.then(|| Collider::new(&map, &self.walls)) {
                        Some(Ok(collider)) => found.walls.push((map.path().into(), collider.solids.sources)),
                        Some(Err(fault)) => found.faults.push(fault),
                        None => {}
                    }
                    _last = Some(map);
                }
                (Err(fault), Some(place)) => found.faults.push(place.completed(fault)),
                (Err(fault), None) => found.faults.push(fault),
            }
        }
        all.writes.extend(self.memory.variables.keys().cloned());
        let suggestions = Suggestions::default();
        for (name, place) in all.reads.into_iter().filter(|(name, _)| !all.writes.contains(name)) {
            let cause = suggestions.unknown("variable", &name, all.writes.iter().map(|name| &**name));
            found.faults.push(place.completed(format_args!("{cause}. If it is text, put it in quotes")));
        }
        Findings { faults: in_order(found.faults), warnings: in_order(found.warnings), walls: found.walls }
    }
}

/// Sorts faults by file and line, and drops repeats.
pub(crate) fn in_order(mut faults: Vec<FileError>) -> Vec<FileError> {
    faults.sort_by(|a, b| (&a.path, a.line, &a.cause).cmp(&(&b.path, b.line, &b.cause)));
    faults.dedup_by(|a, b| (&a.path, a.line, &a.cause) == (&b.path, b.line, &b.cause));
    faults
}
