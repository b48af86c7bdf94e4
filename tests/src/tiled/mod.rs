mod drawing;
mod geometry;
mod limits;
mod objects;
mod reading;
mod saving;
mod terrain;
