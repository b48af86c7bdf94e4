//! Helps with a name that is misspelt.

/// The name that is fewest edits away, and how many that is.
fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    let plain = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    valid.into_iter().map(|own| (strsim::osa_distance(&plain(name), &plain(own)), own)).min()
}

/// Whether a name that is not `valid` looks like a slip for one that is.
pub(crate) fn is_slip<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> bool {
    nearest(name, valid).is_some_and(|(edits, own)| edits <= own.len() / 5)
}

pub(crate) fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, valid) {
        Some((_, nearest)) => format!("there is no {what} {name:?}; the nearest is {nearest:?}"),
        None => format!("there is no {what} {name:?}, nor any other"),
    }
}
