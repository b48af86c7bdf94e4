//! What `fogline bench` measures. The scenes are public so that tests can count what they cost.

mod collisions;
mod logic;
mod night;
mod scene_name;
mod scenes;
mod soak;
mod town;
mod units;

pub use collisions::collisions;
pub use fogline_engine::bench::{LogicReport, SceneReport, Spread};
pub use logic::{companies, great_battle, hills, host, orders, routes, simulation};
pub use scene_name::SceneName;
pub use scenes::{SCREEN, Scene, Setup};
pub(crate) use soak::soak;
pub use units::Figure;
