//! An element's attributes, packed into one string. A map may have millions of elements, and two strings for each
//! attribute would take ten times the memory of its file.

use std::fmt;

/// A length is written six bits to a character, lowest first, so that the whole stays valid text.
const DIGIT_BITS: u32 = 6;
/// The bit that says another digit follows.
const MORE: u8 = 1 << DIGIT_BITS;

/// Names and values by turns, each behind its length.
#[derive(Clone, Default)]
pub(super) struct AttributeList(String);

impl AttributeList {
    /// Each name and its value, in order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut rest = self.0.as_str();
        std::iter::from_fn(move || Some((take_field(&mut rest)?, take_field(&mut rest)?)))
    }

    pub(super) fn push(&mut self, name: &str, value: &str) {
        for field in [name, value] {
            let mut length = field.len();
            while length >= usize::from(MORE) {
                self.0.push(char::from(length as u8 % MORE + MORE));
                length >>= DIGIT_BITS;
            }
            self.0.push(char::from(length as u8));
            self.0.push_str(field);
        }
    }

    pub(super) fn push_front(&mut self, name: &str, value: &str) {
        *self = [(name, value)].into_iter().chain(self.iter()).collect();
    }

    /// Changes a value, which keeps its place.
    pub(super) fn replace(&mut self, name: &str, value: &str) {
        *self = self.iter().map(|(own, old)| (own, if own == name { value } else { old })).collect();
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&str, &str) -> bool) {
        if !self.iter().all(|(name, value)| keep(name, value)) {
            *self = self.iter().filter(|(name, value)| keep(name, value)).collect();
        }
    }
}

fn take_field<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut length = 0;
    for (place, digit) in rest.bytes().enumerate() {
        length |= usize::from(digit % MORE) << (place as u32 * DIGIT_BITS);
        if digit < MORE {
            let field;
            (field, *rest) = rest[place + 1..].split_at(length);
            return Some(field);
        }
    }
    None
}

impl<'a> FromIterator<(&'a str, &'a str)> for AttributeList {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        let mut list = Self::default();
        for (name, value) in pairs {
            list.push(name, value);
        }
        list
    }
}

impl fmt::Debug for AttributeList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_any_length_and_content_come_back() {
        let values = [0, 1, 31, 32, 63, 64, 2047, 2048, 4096, 300_000]
            .map(|count| "é\0".repeat(count / 3) + &"@".repeat(count % 3));
        let pairs: Vec<(&str, &str)> = values.iter().map(|value| ("ключ", value.as_str())).collect();
        let list: AttributeList = pairs.iter().copied().collect();
        assert!(list.iter().eq(pairs));
    }
}
