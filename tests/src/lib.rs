//! Tests of the engine, the game's library and the program, from the outside. They are one binary, to link once.
#![cfg(test)]

mod engine;
mod game;
mod program;
mod support;
mod tiled;
mod world;
