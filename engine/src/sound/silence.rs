//! What stands in for the output in a build without the feature `sound`.

pub(super) struct Samples;

pub(super) fn decode(_: &[u8]) -> Result<Samples, String> {
    Ok(Samples)
}

pub(super) fn mono(_: u32, _: &[f32]) -> Samples {
    Samples
}

pub(super) enum Device {}

impl Device {
    pub(super) fn open() -> Option<Self> {
        None
    }

    pub(super) fn play(&mut self, _: &Samples, _: f32) {}

    pub(super) fn set_music(&mut self, _: Option<&Samples>) {}

    pub(super) fn set_volume(&mut self, _: f32) {}
}
