//! Clearance from walls, and string pulling of routes.

use fogline::nav::{Corners, Costs, Router};
use fogline::sim::Random;
use fogline_map::Cell;
use fogline_map::glam::Vec2;

/// How far a point is from the nearest blocked cell, up to 1.
fn room(costs: &Costs, at: Vec2) -> f32 {
    let walls =
        Cell::block(Cell::containing(at - 1.0), Cell::containing(at + 1.0)).filter(|&cell| !costs.is_open(cell));
    walls.map(|cell| at.clamp(cell.centre() - 0.5, cell.centre() + 0.5).distance(at)).fold(1.0, f32::min)
}

fn least_room(costs: &Costs, from: Vec2, to: Vec2) -> f32 {
    let steps = (100.0 * from.distance(to)) as u32 + 1;
    (0..=steps).map(|step| room(costs, from.lerp(to, step as f32 / steps as f32))).fold(1.0, f32::min)
}

#[test]
fn a_way_is_clear_exactly_where_a_body_touches_no_wall() {
    let mut answers = [0; 2];
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let costs = Costs::new(super::random_weights(random), Corners::Keep);
        for _ in 0..150 {
            let (from, radius) = (random.cell(costs.size()).centre() + random.offset(0.5), random.between(0.1, 0.48));
            let to = from + random.offset(5.0) * *random.pick(&[Vec2::ONE, Vec2::ONE, Vec2::X, Vec2::Y, Vec2::ZERO]);
            let (room, is_clear) = (least_room(&costs, from, to), costs.is_clear(from, to, radius));
            assert!(
                if is_clear { room > radius - 0.02 } else { room < radius },
                "seed {seed}: {from} to {to}, {radius}"
            );
            answers[usize::from(is_clear)] += 1;
            let pushed = costs.pushed_clear(from, radius);
            assert!(
                !costs.is_open(Cell::containing(from)) || least_room(&costs, pushed, pushed) > radius - 1e-3,
                "seed {seed}"
            );
        }
    }
    assert!(answers.iter().all(|&count| count > 1500), "{answers:?}");
}

#[test]
fn a_thinned_route_has_few_corners_and_touches_no_wall() {
    let (mut cells, mut corners) = (0, 0);
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let mut router = Router::new(Costs::new(super::random_weights(random), Corners::Keep));
        let [start, goal] = [(); 2].map(|()| random.cell(router.costs().size()));
        let Some(route) = router.route(start, goal) else { continue };
        let thinned = router.costs().thinned(start.centre(), &route.cells, 0.4);
        assert_eq!([thinned[0], thinned[thinned.len() - 1]], [start.centre(), goal.centre()]);
        assert!(thinned.array_windows().all(|&[from, to]| least_room(router.costs(), from, to) > 0.38), "seed {seed}");
        (cells, corners) = (cells + route.cells.len(), corners + thinned.len());
    }
    assert!(cells > 2 * corners, "{corners} corners for {cells} cells");
}
