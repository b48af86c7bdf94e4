//! The null audio backend, for a build without the feature `sound`.

use fogline_world::Sound;

pub(super) enum Device {}

impl Device {
    pub(super) fn open() -> Option<Self> {
        None
    }

    pub(super) fn play(&mut self, _: &Sound, _: f32, _: f32) {}

    pub(super) fn report_faults(&mut self) {}

    pub(super) fn set_music(&mut self, _: Option<&Sound>) {}

    pub(super) fn set_volume(&mut self, _: f32) {}
}
