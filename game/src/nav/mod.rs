//! Pathfinding on a weighted grid: A\* and jump point search with an ALT heuristic, flow fields, and string pulling.
//!
//! A step goes to one of eight neighbours, and costs its length times the weight of the cell that it enters.
//!
//! ```
//! use fogline::nav::{BLOCKED, Corners, Costs, Router};
//! use fogline_map::{Cell, Grid, glam::uvec2};
//!
//! let mut router = Router::new(Costs::new(Grid::filled(uvec2(3, 2), 10), Corners::Keep));
//! router.set(Cell::new(1, 0), BLOCKED);
//! let route = router.route(Cell::new(0, 0), Cell::new(2, 0)).unwrap();
//! assert_eq!((route.cells.len(), route.cost), (5, 40.0));
//! ```

mod a_star;
mod bucket_queue;
mod clearance;
mod costs;
mod dijkstra;
mod flow_field;
mod footprint;
mod heuristic;
mod jump_points;
mod landmarks;
mod regions;
mod router;

pub use costs::{BLOCKED, Corners, Costs};
pub use flow_field::FlowField;
pub use footprint::Footprint;
pub(crate) use router::Preparation;
pub use router::{Route, Router};

// Step lengths are integers, so every search is exact and deterministic. Their ratio is √2 to 1 part in 20 million.
const STRAIGHT: u64 = 2378;
const DIAGONAL: u64 = 3363;
