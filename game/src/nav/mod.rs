//! Cheapest routes over a grid of weights.
//!
//! A step goes to one of eight neighbours, and costs its length times the weight of the cell that it enters.
//!
//! ```
//! use fogline::nav::{BLOCKED, Corners, Costs, Pathfinder};
//! use fogline_engine::{Cell, Grid, glam::uvec2};
//!
//! let mut costs = Costs::new(Grid::filled(uvec2(3, 2), 10), Corners::Keep);
//! costs.set(Cell::new(1, 0), BLOCKED);
//! let route = Pathfinder::default().route(&costs, Cell::new(0, 0), Cell::new(2, 0)).unwrap();
//! assert_eq!((route.cells.len(), route.cost), (5, 40.0));
//! ```

mod costs;
mod pathfinder;

pub use costs::{BLOCKED, Corners, Costs};
pub use pathfinder::{Pathfinder, Route};
