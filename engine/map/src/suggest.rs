//! "Did you mean" suggestions for a misspelt name, by edit distance (optimal string alignment).

use std::cell::Cell;

/// The name that is fewest edits away, and how many that is.
fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    let plain = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    valid.into_iter().map(|own| (strsim::osa_distance(&plain(name), &plain(own)), own)).min()
}

/// Whether a name that is not `valid` looks like a typo of one that is.
pub fn is_typo<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> bool {
    nearest(name, valid).is_some_and(|(edits, own)| edits <= own.len() / 5)
}

pub fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, valid) {
        Some((_, nearest)) => format!("there is no {what} {name:?}; the nearest is {nearest:?}"),
        None => format!("there is no {what} {name:?}, nor any other"),
    }
}

/// Suggests names from lists that the user's files can make long. It stops after a number of comparisons, or many typos
/// among many names would take quadratic time.
#[derive(Default)]
pub struct Suggestions {
    compared: Cell<usize>,
}

impl Suggestions {
    const MOST_COMPARISONS: usize = 200_000;

    pub fn unknown<'a>(&self, what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
        if self.compared.get() > Self::MOST_COMPARISONS {
            return format!("there is no {what} {name:?}");
        }
        unknown(what, name, valid.into_iter().inspect(|_| self.compared.update(|count| count + 1)))
    }
}
