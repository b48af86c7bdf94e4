//! Pathfinding and flow fields, checked against a plain search, and the nodes that a search expands.

use fogline::nav::{BLOCKED, Corners, Costs, FlowField, Router};
use fogline::sim::Random;
use fogline_map::glam::uvec2;
use fogline_map::{Cell, Grid, Lattice};

/// The manual's rule, written out plainly.
fn step_cost(costs: &Costs, from: Cell, to: Cell) -> Option<f64> {
    let lattice = costs.lattice();
    let length =
        f64::from(lattice.length(lattice.ground_centre(to) - lattice.ground_centre(from)).powi(2).round()).sqrt();
    let mut beside = lattice.neighbours(from).filter(|&cell| lattice.neighbours(to).any(|other| other == cell));
    let passes = length == 1.0 || costs.corners() == Corners::Cut || beside.all(|cell| costs.is_open(cell));
    ((1.0..1.5).contains(&length) && costs.is_open(from) && costs.is_open(to) && passes)
        .then(|| length * f64::from(costs.weight(to)))
}

/// Bellman-Ford: relaxes every step until nothing improves.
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

/// Asks for routes between random edits and random amounts of preparation. Gives how many had no route, and had one.
fn check_routes(mut router: Router, edits: &[u8], random: &mut Random) -> [usize; 2] {
    let (size, mut found) = (router.costs().size(), [0; 2]);
    for _ in 0..6 {
        let start = random.cell(size);
        let best = cheapest_costs(router.costs(), start);
        for _ in 0..8 {
            let goal = random.cell(size);
            let route = router.route(start, goal);
            assert_eq!(route.is_some(), best[goal].is_finite(), "{start} to {goal}");
            assert_eq!(router.can_reach(start, goal), best[goal].is_finite(), "{start} to {goal}");
            found[usize::from(route.is_some())] += 1;
            let most = size.element_product() * random.pick(&[1, 8, 8]) / random.pick(&[1, 1, 30]);
            router.prepare(random.below(most + 1).into());
            let Some(route) = route else { continue };
            let walked: f64 =
                route.cells.windows(2).map(|step| step_cost(router.costs(), step[0], step[1]).unwrap()).sum();
            assert_eq!((route.cells[0], route.cells.last()), (start, Some(&goal)));
            assert!((walked - best[goal]).abs() < 1e-4 && (route.cost - walked).abs() < 1e-6, "{start} to {goal}");
        }
        let weight = *random.pick(edits);
        (0..9).for_each(|_| router.set(random.cell(size), weight));
    }
    found
}

#[test]
fn routes_are_legal_and_the_cheapest_on_random_maps_under_edits() {
    let mut found = [0; 2];
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let costs =
            Costs::new(super::random_weights(random), Corners::cut_if(seed % 2 == 0)).on(super::random_lattice(random));
        // Some are lighter than any so far, which would make a stale heuristic inadmissible.
        let [none, some] = check_routes(Router::new(costs), &[1, 3, 90, 254, BLOCKED, BLOCKED], random);
        found = [found[0] + none, found[1] + some];
    }
    assert!(found.iter().all(|&count| count > 2000), "{found:?}");
}

#[test]
fn so_are_they_on_ground_of_one_weight_with_long_lines_and_walls() {
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let (long, short, specks) = (1 + random.below(190), 1 + random.below(40), *random.pick(&[0, 2, 30, 250]));
        let size = if seed % 2 == 0 { uvec2(long, short) } else { uvec2(short, long) };
        let mut weights = Grid::from_fn(size, |_| if random.below(1000) < specks { BLOCKED } else { 7 });
        for _ in 0..random.below(12) {
            let corner = random.cell(size);
            let wall = Cell::block(corner, corner.offset(random.below(30) as i32, random.below(12) as i32));
            wall.filter(|cell| cell.is_within(size)).for_each(|cell| weights[cell] = BLOCKED);
        }
        check_routes(Router::new(Costs::new(weights, Corners::Keep)), &[7, BLOCKED], random);
    }
}

/// Weights in patches, so that straight-line distance is a poor heuristic.
fn patchy() -> Router {
    let weight = |cell: Cell| 16 + Random::new((cell.x / 9 * 1000 + cell.y / 9) as u64).below(110) as u8;
    Router::new(Costs::new(Grid::from_fn(uvec2(200, 200), weight), Corners::Keep))
}

fn expansions(router: &mut Router) -> u64 {
    let ends = [([3, 5], [190, 170]), ([180, 20], [30, 150]), ([100, 190], [90, 4])];
    ends.into_iter()
        .map(|(start, goal)| router.route(start.into(), goal.into()).map(|_| router.expansions()).unwrap())
        .sum()
}

#[test]
fn preparing_spares_most_of_the_search_and_outlasts_an_obstacle() {
    let mut router = patchy();
    let unprepared = expansions(&mut router);
    let calls = std::iter::repeat_with(|| router.prepare(10_000)).take_while(|&is_done| !is_done).count();
    assert!((100..200).contains(&calls), "{calls} calls");
    let prepared = expansions(&mut router);
    assert!(prepared < unprepared / 8, "{prepared} of {unprepared}");

    let (cell, weight) = (Cell::new(50, 50), router.costs().weight(Cell::new(50, 50)));
    [BLOCKED, weight].into_iter().for_each(|weight| router.set(cell, weight));
    assert_eq!(expansions(&mut router), prepared);
    router.set(cell, weight - 1);
    assert!(expansions(&mut router) < unprepared / 6);

    // A new road changes distances all over the map, and the landmarks are updated incrementally.
    (0..200).for_each(|x| router.set(Cell::new(x, 100), 16));
    let calls = std::iter::repeat_with(|| router.prepare(10_000)).take_while(|&is_done| !is_done).count();
    assert!(calls > 10 && expansions(&mut router) < unprepared / 6, "{calls} calls");
}

#[test]
fn neither_a_sealed_place_nor_a_cut_in_two_costs_a_search() {
    let (mut router, start) = (patchy(), Cell::new(5, 5));
    Lattice::Square
        .disc(Cell::new(150, 150), 9)
        .filter(|cell| !Lattice::Square.disc(Cell::new(150, 150), 7).any(|inner| inner == *cell))
        .for_each(|cell| router.set(cell, BLOCKED));
    assert_eq!((router.route(start, Cell::new(150, 150)), router.expansions()), (None, 0));

    (0..200).for_each(|y| router.set(Cell::new(100, y), BLOCKED));
    assert_eq!((router.route(start, Cell::new(190, 9)), router.expansions()), (None, 0));
    assert_eq!(router.route_towards(start, Cell::new(190, 9)).unwrap().cells.last(), Some(&Cell::new(99, 9)));
    assert_eq!((router.route(Cell::new(120, 99), Cell::new(9, 9)), router.expansions()), (None, 0));
    router.set(Cell::new(100, 7), 20);
    assert!(router.route(start, Cell::new(190, 9)).is_some());
}

#[test]
fn open_ground_of_one_weight_is_crossed_in_one_jump() {
    let mut router = Router::new(Costs::new(Grid::filled(uvec2(1024, 1024), 30), Corners::Keep));
    assert_eq!(
        (router.route(Cell::new(500, 500), Cell::new(1000, 700)).unwrap().cells.len(), router.expansions()),
        (501, 1)
    );
}

#[test]
fn breadcrumbs_lead_to_the_goal_from_every_cell_that_has_a_route_and_from_no_other() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let (weights, lattice) = (super::random_weights(random), super::random_lattice(random));
        let (costs, goal) =
            (Costs::new(weights.clone(), Corners::cut_if(seed % 2 == 0)).on(lattice), random.cell(weights.size()));
        let Some(field) = FlowField::new(&costs, goal) else {
            assert!(!costs.is_open(goal) || lattice.neighbours(goal).count() == 6);
            continue;
        };
        // The cheapest way by straight steps, by going over all the cells until nothing changes.
        let mut left = Grid::from_fn(costs.size(), |cell| (cell == goal).then_some(0));
        let by = |left: &Grid<Option<u32>>, next| Some((*left.get(next)?)? + u32::from(weights[next]));
        let best = |left: &_, cell| {
            lattice.neighbours(cell).filter_map(|next| by(left, next)).min().filter(|_| costs.is_open(cell))
        };
        while let next = Grid::from_fn(costs.size(), |cell| if cell == goal { Some(0) } else { best(&left, cell) })
            && next != left
        {
            left = next;
        }
        for cell in Cell::all(costs.size()).filter(|&cell| cell != goal) {
            assert_eq!(field.next(cell).and_then(|next| by(&left, next)), left[cell], "seed {seed}: {cell}");
            assert!(field.next(cell).is_none_or(|next| lattice.neighbours(cell).any(|beside| beside == next)));
        }

        let start = random.cell(weights.size());
        let Some(route) = Router::new(Costs::new(weights, Corners::Keep).on(lattice)).route(start, goal) else {
            continue;
        };
        let mut field = FlowField::along(&costs, &route.cells).unwrap();
        let trail: Vec<Cell> = field.breadcrumbs(start).collect();
        assert!(route.cells[1..].iter().all(|cell| trail.contains(cell)), "seed {seed}");
        while !field.spread(&costs, &mut 7) {}
        for cell in Cell::all(costs.size()).filter(|&cell| cell != goal) {
            assert_eq!(field.breadcrumbs(cell).take(1000).last(), left[cell].and(Some(goal)), "seed {seed}: {cell}");
        }
    }
}
