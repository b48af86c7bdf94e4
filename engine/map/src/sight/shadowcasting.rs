//! Field of view by symmetric shadowcasting, over eight octants on squares and six sextants on hexagons.

use glam::{IVec2, ivec2};

use crate::map::{Cell, Lattice};

/// The steps to a cell's neighbours, in order round it. Between each two lies a sector that is scanned row by row.
const SQUARE: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
const HEXAGON: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

impl Lattice {
    /// The field of view: the cells of the [`disc`](Self::disc) around `from` that no wall hides, walls among them,
    /// sorted and each once. The shadowcasting is symmetric: if one open cell sees another, it is seen by it.
    ///
    /// ```
    /// # use fogline_map as fogline_engine;
    /// use fogline_engine::{Cell, Visibility, Vision, glam::uvec2, map::Lattice};
    ///
    /// let mut vision = Vision::new(Lattice::Square, uvec2(9, 9));
    /// vision.set_sight(0, Lattice::Square.sight(Cell::new(2, 4), 6, |cell| cell.x == 4));
    /// assert_eq!(vision.get(Cell::new(4, 4)), Visibility::Visible);
    /// assert_eq!(vision.get(Cell::new(5, 4)), Visibility::Unseen);
    /// ```
    #[doc(alias("fov", "field of view", "shadowcasting"))]
    pub fn sight(self, from: Cell, radius: u16, mut is_wall: impl FnMut(Cell) -> bool) -> Vec<Cell> {
        let is_hexagonal = matches!(self, Self::Hexagonal(_));
        let steps: &[_] = if is_hexagonal { &HEXAGON } else { &SQUARE };
        let is_near = |along: IVec2| {
            let along = along.as_i64vec2();
            along.length_squared() + i64::from(is_hexagonal) * along.x * along.y <= i64::from(radius).pow(2)
        };
        let mut seen = vec![from];
        for (&[left_x, left_y], &[right_x, right_y]) in steps.iter().zip(steps.iter().cycle().skip(1)) {
            // Slopes go from 0 at the sector's left to 1 at its right. Equal fractions divide to equal floats.
            let mut lit = vec![(0.0, 1.0)];
            for row in 1..=2 * i32::from(radius) {
                let ray = |column: f64| column / f64::from(row);
                for (mut first, last) in std::mem::take(&mut lit) {
                    let mut follows_wall = false;
                    // One to spare at each side, since no ray slips between two walls.
                    let columns = (first * f64::from(row)) as i32 - 1..=(last * f64::from(row)) as i32 + 2;
                    for column in columns.filter(|column| (0..=row).contains(column)) {
                        let along = ivec2(left_x, left_y) * (row - column) + ivec2(right_x, right_y) * column;
                        let [left, middle, right] = [-0.5, 0.0, 0.5].map(|side| ray(f64::from(column) + side));
                        let cell = self.cell(self.axial(from).saturating_add(along));
                        let is_wall = is_wall(cell);
                        let shows =
                            if is_wall { left <= last && first <= right } else { (first..=last).contains(&middle) };
                        seen.extend((shows && is_near(along)).then_some(cell));
                        if is_wall {
                            lit.extend((!follows_wall && first <= left.min(last)).then(|| (first, left.min(last))));
                            first = right.max(first);
                        }
                        follows_wall = is_wall;
                    }
                    lit.extend((!follows_wall && first <= last).then_some((first, last)));
                }
                if lit.is_empty() || !is_hexagonal && row >= i32::from(radius) {
                    break;
                }
            }
        }
        seen.sort_unstable();
        seen.dedup();
        seen
    }
}
