pub mod desktop;
pub mod drill;
pub mod maps;
pub mod pictures;
pub mod program;
pub mod traces;
