//! Identities for drawable values, and a cache keyed by them, in which a renderer keeps its GPU copies.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

/// Tells one drawable value from another, and tells a renderer when it is gone.
#[derive(Debug, Default)]
pub struct Identity(Arc<()>);

/// A clone of a value can change separately, so it gets a new identity.
impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Identity {
    /// A number that is not reused while a [`GpuCache`] still holds an entry for it.
    #[inline]
    pub fn key(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

/// A renderer's copies of the values that it has drawn.
pub struct GpuCache<T>(FxHashMap<usize, (Weak<()>, T)>);

impl<T> Default for GpuCache<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> GpuCache<T> {
    pub fn get(&self, of: &Identity) -> Option<&T> {
        self.0.get(&of.key()).map(|(_, copy)| copy)
    }

    pub fn get_mut(&mut self, of: &Identity) -> Option<&mut T> {
        self.0.get_mut(&of.key()).map(|(_, copy)| copy)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.values().map(|(_, copy)| copy)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut().map(|(_, copy)| copy)
    }

    pub fn remove(&mut self, of: &Identity) -> Option<T> {
        self.0.remove(&of.key()).map(|(_, copy)| copy)
    }

    pub fn get_or_insert_with(&mut self, of: &Identity, make: impl FnOnce() -> T) -> &mut T {
        &mut self.0.entry(of.key()).or_insert_with(|| (Arc::downgrade(&of.0), make())).1
    }

    /// Takes out the copies whose originals have been dropped.
    pub fn take_orphans(&mut self) -> impl Iterator<Item = T> {
        self.0.extract_if(|_, (original, _)| original.strong_count() == 0).map(|(_, (_, copy))| copy)
    }
}
