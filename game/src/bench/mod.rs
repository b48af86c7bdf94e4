//! What `fogline bench` measures. The scenes are public so that tests can count what they cost.

mod collisions;
mod logic;
mod measure;
mod scenes;

pub use collisions::collisions;
pub use logic::{LogicReport, companies, hills, host, routes, simulation};
pub use measure::{SceneReport, Spread, measure};
pub use scenes::{SCREEN, Scene, SceneName};
