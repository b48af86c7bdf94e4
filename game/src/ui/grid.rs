//! Outlines of cells, which are drawn on the map.

use fogline_engine::glam::Vec2;
use fogline_engine::map::{Area, Layout};
use fogline_engine::{Canvas, Colour};

/// The outline through `corners`.
pub fn outline(canvas: &mut Canvas, corners: impl Iterator<Item = Vec2> + Clone, width: f32, colour: Colour) {
    corners.clone().zip(corners.cycle().skip(1)).for_each(|(from, to)| canvas.line(from, to, width, colour));
}

/// The lines between cells, one screen pixel wide.
pub fn grid(canvas: &mut Canvas, layout: &Layout, cells: Area, colour: Colour) {
    let (pixel, visible) = (1.0 / canvas.view().zoom, canvas.view().visible(canvas.size()));
    for cell in layout.cells_around(visible).intersection(cells).cells() {
        // Half of each outline, where there are neighbours to draw the rest.
        let is_inner = layout.lattice().neighbours(cell).all(|other| cells.contains(other));
        let corners = layout.corners(cell).map(|corner| corner + pixel / 2.0);
        let edges = corners.clone().zip(corners.clone().cycle().skip(1)).take(corners.count() >> u8::from(is_inner));
        edges.for_each(|(from, to)| canvas.line(from, to, pixel, colour));
    }
}
