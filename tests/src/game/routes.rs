use fogline::nav::{Corners, Costs, Pathfinder};
use fogline::sim::Random;
use fogline_engine::glam::uvec2;
use fogline_engine::{Cell, Grid};

/// The manual's rule, written out plainly.
fn step_cost(costs: &Costs, from: Cell, to: Cell) -> Option<f64> {
    let lattice = costs.lattice();
    let length = f64::from(lattice.length(lattice.centre(to) - lattice.centre(from)).powi(2).round()).sqrt();
    let mut beside = lattice.neighbours(from).filter(|&cell| lattice.neighbours(to).any(|other| other == cell));
    let passes = length == 1.0 || costs.corners() == Corners::Cut || beside.all(|cell| costs.is_open(cell));
    ((1.0..1.5).contains(&length) && costs.is_open(from) && costs.is_open(to) && passes)
        .then(|| length * f64::from(costs.weight(to)))
}

/// Relaxes every step until nothing improves.
fn cheapest_costs(costs: &Costs, start: Cell) -> Grid<f64> {
    let mut best =
        Grid::from_fn(costs.size(), |cell| if cell == start && costs.is_open(cell) { 0.0 } else { f64::INFINITY });
    let mut improved = std::collections::VecDeque::from([start]);
    while let Some(from) = improved.pop_front() {
        for to in Cell::block(from.offset(-2, -2), from.offset(2, 2)) {
            if let Some(cost) = step_cost(costs, from, to).map(|step| best[from] + step).filter(|&cost| cost < best[to])
            {
                best[to] = cost;
                improved.push_back(to);
            }
        }
    }
    best
}

#[test]
fn routes_are_legal_and_the_cheapest_on_random_maps_under_edits() {
    let (mut pathfinder, mut found) = (Pathfinder::default(), [0; 2]);
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let mut costs = Costs::new(super::random_weights(&mut random), Corners::cut_if(seed % 2 == 0))
            .on(super::random_lattice(&mut random));
        for _ in 0..4 {
            let start = random.cell(costs.size());
            let best = cheapest_costs(&costs, start);
            for goal in (0..8).map(|_| random.cell(costs.size())) {
                let route = pathfinder.route(&costs, start, goal);
                assert_eq!(route.is_some(), best[goal].is_finite(), "seed {seed}: {start} to {goal}");
                found[usize::from(route.is_some())] += 1;
                let Some(route) = route else { continue };
                let walked: f64 = route.cells.windows(2).map(|step| step_cost(&costs, step[0], step[1]).unwrap()).sum();
                assert_eq!((route.cells[0], route.cells.last()), (start, Some(&goal)));
                assert!((walked - best[goal]).abs() < 1e-4 && (route.cost - walked).abs() < 1e-6, "seed {seed}");
            }
            // Some are lighter than any so far, which a stale heuristic would miss.
            (0..9).for_each(|_| costs.set(random.cell(costs.size()), *random.pick(&[1, 3, 90, 255])));
        }
    }
    assert!(found.iter().all(|&count| count > 500), "{found:?}");
}

#[test]
fn a_query_on_open_ground_searches_only_its_own_route() {
    let (costs, mut pathfinder) =
        (Costs::new(Grid::filled(uvec2(1024, 1024), 30), Corners::Keep), Pathfinder::default());
    for (goal, steps) in [([503, 501], 3), ([1000, 700], 500)] {
        assert!(pathfinder.route(&costs, Cell::new(500, 500), goal.into()).is_some());
        assert_eq!(pathfinder.expansions(), steps);
    }
}
