pub mod desktop;
pub mod maps;
pub mod pictures;
pub mod program;
