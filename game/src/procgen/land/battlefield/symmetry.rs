//! Rotational symmetry, by which each side gets the same land. With two or four sides it is exact, and with three it is to the nearest cell.

use fogline_engine::Cell;
use fogline_engine::glam::{UVec2, Vec2, vec2};

use crate::procgen::noise::Noise;

const THIRD: Vec2 = vec2(-0.5, 0.866_025_4);

#[derive(Clone, Copy)]
pub struct Symmetry {
    /// One for each side, as a complex number.
    turns: &'static [Vec2],
    /// Both are odd, so that the centre is a cell's.
    pub size: UVec2,
}

impl Symmetry {
    pub fn new(sides: usize, size: UVec2) -> Self {
        const THIRDS: [Vec2; 3] = [Vec2::X, THIRD, vec2(THIRD.x, -THIRD.y)];
        let turns: &[Vec2] = match sides {
            3 => &THIRDS,
            4 => &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y],
            _ => &[Vec2::X, Vec2::NEG_X],
        };
        Self { turns, size }
    }

    pub fn sides(self) -> usize {
        self.turns.len()
    }

    pub fn is_exact(self) -> bool {
        self.sides() != 3
    }

    pub fn centre(self) -> Vec2 {
        self.size.as_vec2() / 2.0
    }

    /// The same place for each side, starting with this one.
    pub fn places(self, place: Vec2) -> impl Iterator<Item = Vec2> + Clone {
        self.turns.iter().map(move |turn| self.centre() + turn.rotate(place - self.centre()))
    }

    pub fn cells(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.places(cell.centre()).map(Cell::containing)
    }

    /// Noise with features `scale` cells across that is the same for each side. Summing whole numbers keeps it so to the last bit.
    pub fn noise(self, noise: Noise, scale: f32, cell: Cell) -> f32 {
        let sum: u32 =
            self.places(cell.centre()).map(|place| (noise.layered(place / scale, 2) * 65_536.0) as u32).sum();
        sum as f32 / 65_536.0 / self.sides() as f32
    }

    /// From 0 at the centre to 1 where the coast would be. With three sides that is a circle, and otherwise a rounded box.
    pub fn outwards(self, cell: Cell) -> f32 {
        let along = (cell.centre() - self.centre()) / self.centre();
        if self.is_exact() { (along * along).length().sqrt() } else { along.length() }
    }
}
