pub mod desktop;
pub mod pictures;
pub mod program;
