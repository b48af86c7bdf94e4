//! Keeps a map's pictures as PNG files between saves, since encoding takes most of a save's time.

use std::sync::{Arc, Weak};

use glam::UVec2;

use crate::picture::{self, Picture};

/// The encoded pictures of [`Map::bundle_cached`](crate::Map::bundle_cached). It forgets those that have been dropped.
#[derive(Default)]
pub struct PngCache(Vec<(Weak<Picture>, UVec2, Vec<u8>)>);

impl PngCache {
    /// `padded` is `source`, or a copy with clear pixels added. A shared picture never changes, so its address stands for it.
    pub(super) fn encode(&mut self, source: &Arc<Picture>, padded: &Picture) -> Vec<u8> {
        self.0.retain(|(own, ..)| own.strong_count() > 0);
        let size = picture::size(padded);
        match self.0.iter().find(|(own, own_size, _)| own.as_ptr() == Arc::as_ptr(source) && *own_size == size) {
            Some((.., png)) => png.clone(),
            None => self.0.push_mut((Arc::downgrade(source), size, picture::encode_png(padded))).2.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_encoded_once_and_again_when_it_has_changed() {
        let (mut cache, mut source) = (PngCache::default(), Arc::new(Picture::new(3, 2)));
        let first = cache.encode(&source, &source);
        assert!(cache.encode(&source, &source) == first && cache.0.len() == 1);
        assert_ne!(cache.encode(&source, &Picture::new(4, 2)), first);
        Arc::make_mut(&mut source)[(0, 0)].0 = [9; 4];
        assert!(cache.encode(&source, &source) == picture::encode_png(&source) && cache.0.len() == 1);
    }
}
