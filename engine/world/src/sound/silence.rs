//! What stands in for the decoder in a build without the feature `sound`.

pub struct Samples;

pub(super) fn decode(_: &std::path::Path, _: &[u8]) -> Result<Samples, String> {
    Ok(Samples)
}

pub(super) fn mono(_: u32, _: &[f32]) -> Samples {
    Samples
}

pub struct Stream;

pub(super) fn open(_: &std::sync::Arc<[u8]>) -> Option<Stream> {
    None
}
