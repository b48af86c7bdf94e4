//! A deque that holds its first item in place. Most actors' queues never have a second, and with thousands of actors a
//! cache miss for each was half the cost of a tick.

use std::collections::VecDeque;

pub(crate) struct InlineDeque<T> {
    /// `None` only while there is nothing at all.
    front: Option<T>,
    rest: VecDeque<T>,
}

impl<T> Default for InlineDeque<T> {
    fn default() -> Self {
        Self { front: None, rest: VecDeque::new() }
    }
}

impl<T> InlineDeque<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.front.is_none()
    }

    pub(crate) fn len(&self) -> usize {
        usize::from(self.front.is_some()) + self.rest.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.front.iter().chain(&self.rest)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.front.iter_mut().chain(&mut self.rest)
    }

    /// Puts an item behind those that `stays_ahead`, which all come before the others.
    pub(crate) fn insert_behind(&mut self, item: T, stays_ahead: impl Fn(&T) -> bool) {
        if self.front.as_ref().is_some_and(&stays_ahead) {
            self.rest.insert(self.rest.partition_point(stays_ahead), item);
        } else if let Some(displaced) = self.front.replace(item) {
            self.rest.push_front(displaced);
        }
    }

    /// Takes out the first item that `is_wanted`.
    pub(crate) fn take(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        if is_wanted(self.front.as_ref()?) {
            return std::mem::replace(&mut self.front, self.rest.pop_front());
        }
        self.rest.remove(self.rest.iter().position(is_wanted)?)
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.front.take_if(|front| !keep(front));
        self.rest.retain(keep);
        if self.front.is_none() {
            self.front = self.rest.pop_front();
        }
    }
}
