//! The audio backend in a browser: the page's `sound.js` plays each clip through Web Audio, so a slow frame cannot break it up.

use std::any::Any;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use fogline_world::{Playable, Sound};
use serde_json::json;

use crate::web::{post, post_bytes};

static SPEAKERS: AtomicU32 = AtomicU32::new(0);

pub(super) struct Device {
    id: u32,
    /// The clips that the page has, by their numbers. That of a dropped one is used again.
    sent: Vec<Weak<dyn Any + Send + Sync>>,
}

impl Device {
    pub(super) fn open() -> Option<Self> {
        Some(Self { id: SPEAKERS.fetch_add(1, Ordering::Relaxed), sent: Vec::new() })
    }

    fn number_of(&mut self, sound: &Sound) -> Option<usize> {
        let Playable::Samples(clip) = sound.playable()? else { return None };
        let known = self.sent.iter().position(|sent| std::ptr::addr_eq(sent.as_ptr(), Arc::as_ptr(clip)));
        known.or_else(|| {
            let number = self.sent.iter().position(|sent| sent.strong_count() == 0).unwrap_or(self.sent.len());
            self.sent.splice(number..self.sent.len().min(number + 1), [Arc::downgrade(clip) as Weak<_>]);
            post_bytes("clip", json!([self.id, number, clip.name, clip.rate]), &clip.bytes);
            Some(number)
        })
    }

    pub(super) fn play(&mut self, sound: &Sound, volume: f32, pan: f32) {
        if let Some(number) = self.number_of(sound) {
            post("play", json!([self.id, number, volume.clamp(0.0, 1.0), pan.clamp(-1.0, 1.0)]));
        }
    }

    pub(super) fn set_music(&mut self, music: Option<&Sound>) {
        let number = music.and_then(|music| self.number_of(music));
        post("music", json!([self.id, number]));
    }

    /// The page reports them itself.
    pub(super) fn report_faults(&mut self) {}

    pub(super) fn set_volume(&mut self, volume: f32) {
        post("volume", json!([self.id, volume.clamp(0.0, 1.0)]));
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        post("closeSpeaker", json!([self.id]));
    }
}
