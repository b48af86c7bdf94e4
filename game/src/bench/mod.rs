//! What `fogline bench` measures. The scenes are public so that tests can count what they cost.

mod collisions;
mod logic;
mod measure;
mod report;
mod scene_name;
mod scenes;
mod soak;
mod town;
mod units;

pub use collisions::collisions;
pub use logic::{LogicReport, companies, hills, host, routes, simulation};
pub(crate) use measure::Bench;
pub use measure::{SceneReport, Spread};
pub(crate) use report::Report;
pub use scene_name::SceneName;
pub use scenes::{SCREEN, Scene, Setup};
pub(crate) use soak::soak;
pub use units::Figure;
