//! What lies over a battle's field: its panels, news, hints and result.

mod hints;
mod news;
pub mod panels;
pub mod result;

pub use hints::Hints;
pub use news::News;
