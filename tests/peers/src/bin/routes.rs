//! Finds the same routes with Fogline and with the `pathfinding` crate, and prints the ratios. Given a folder of
//! Moving AI maps, it measures those too: as they are, and with rolling weights laid over their open ground.

use std::error::Error;
use std::path::Path;

use fogline::bench::hills;
use fogline::nav::{BLOCKED, Corners, Costs, FlowField, Router};
use fogline::sim::Random;
use fogline_engine::glam::uvec2;
use fogline_engine::{Cell, Grid};
use fogline_peers::timed;
use pathfinding::prelude::{astar, dijkstra_all};

const QUERIES: usize = 120;
/// The ends of a long query are at least this share of the map's longer side apart.
const LONG: f32 = 0.5;
/// Those of a short one are within this many cells, each way.
const SHORT: f32 = 12.0;
/// The peer's lengths of a straight and of a diagonal step, which keep its costs in 32 bits.
const LENGTHS: [u32; 2] = [70, 99];
const STEPS: [Node; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The peer's node is a pair of small numbers, which hashes quickly, and its successors need no allocation.
type Node = (i16, i16);

fn node(cell: Cell) -> Node {
    (cell.x as i16, cell.y as i16)
}

fn successors(weights: &Grid<u8>, (x, y): Node) -> impl Iterator<Item = (Node, u32)> + use<'_> {
    let weight = move |dx, dy| open_weight(weights, (x + dx, y + dy));
    STEPS.into_iter().filter_map(move |(dx, dy)| {
        let (entered, is_diagonal) = (weight(dx, dy)?, dx != 0 && dy != 0);
        if is_diagonal {
            weight(dx, 0).and(weight(0, dy))?;
        }
        Some(((x + dx, y + dy), LENGTHS[usize::from(is_diagonal)] * entered))
    })
}

/// A flow field's steps are straight, so the peer has only four to try as well.
fn predecessors(weights: &Grid<u8>, (x, y): Node) -> impl Iterator<Item = (Node, u32)> + use<'_> {
    let entered = open_weight(weights, (x, y)).unwrap_or(0);
    let beside = STEPS[..4].iter().map(move |(dx, dy)| (x + dx, y + dy));
    beside.filter(|&from| open_weight(weights, from).is_some()).map(move |from| (from, entered))
}

fn open_weight(weights: &Grid<u8>, (x, y): Node) -> Option<u32> {
    weights.get(Cell::new(x.into(), y.into())).filter(|&&weight| weight != BLOCKED).map(|&weight| weight.into())
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Each side runs all the queries in a row. Gives Fogline's mean in milliseconds, and how many times that the peer's is.
fn compare(router: &mut Router, queries: &[(Cell, Cell)]) -> (f64, f64) {
    let ours: Vec<_> =
        queries.iter().map(|&(start, goal)| timed(|| router.route(start, goal).map(|route| route.cost))).collect();
    let (weights, lightest) = (router.costs().weights(), u32::from(router.costs().cheapest().unwrap_or(1)));
    let mut totals = [0.0; 2];
    for (&(start, goal), (our_time, our_cost)) in queries.iter().zip(ours) {
        let goal = node(goal);
        let bound = |&(x, y): &Node| {
            let (dx, dy) = (u32::from(x.abs_diff(goal.0)), u32::from(y.abs_diff(goal.1)));
            lightest * (LENGTHS[0] * dx.max(dy) + (LENGTHS[1] - LENGTHS[0]) * dx.min(dy))
        };
        let (time, route) = timed(|| astar(&node(start), |&at| successors(weights, at), bound, |&at| at == goal));
        let (cost, our_cost) =
            (f64::from(route.expect("a route").1) / f64::from(LENGTHS[0]), our_cost.expect("a route"));
        assert!((cost - our_cost).abs() <= 1e-4 * cost, "{our_cost} against {cost}");
        totals = [totals[0] + our_time, totals[1] + time];
    }
    (totals[0] / queries.len() as f64, totals[1] / totals[0])
}

/// Prints a row, and gives the ratios for long and for short queries.
fn measure(name: &str, weights: Grid<u8>) -> [f64; 2] {
    let (costs, random) = (Costs::new(weights, Corners::Keep), &mut Random::new(1));
    let (region, side) = (costs.largest_region(), costs.size().max_element() as f32);
    let mut queries = |suits: &dyn Fn(Cell, Cell) -> bool| -> Vec<_> {
        let pairs = (0..10_000_000).map(|_| (*random.pick(&region), *random.pick(&region)));
        pairs.filter(|&(start, goal)| suits(start, goal)).take(QUERIES).collect()
    };
    let long = queries(&|start, goal| start.centre().distance(goal.centre()) >= LONG * side);
    let short = queries(&|start, goal| (start.centre() - goal.centre()).abs().max_element() <= SHORT);
    let (set_up, mut router) = timed(|| Router::new(costs));
    router.route(region[0], region[0]);
    let (_, unprepared) = compare(&mut router, &long[..QUERIES / 12]);
    let (preparation, _) = timed(|| router.prepare(u64::MAX));
    let [(long_ms, long), (_, short)] = [long, short].map(|queries| compare(&mut router, &queries));
    let megabytes = router.bytes() as f64 / 1e6;
    println!(
        "{name:24}{long_ms:>9.3}{long:>9.1}{short:>9.1}{unprepared:>14.1}{set_up:>11.1}{preparation:>12.0}{megabytes:>7.1}"
    );
    [long, short]
}

fn moving_ai(path: &Path) -> Result<Grid<u8>, Box<dyn Error>> {
    let text = std::fs::read_to_string(path)?;
    let rows: Vec<&str> =
        text.lines().map(str::trim).skip_while(|&line| line != "map").skip(1).filter(|row| !row.is_empty()).collect();
    let weights = rows.iter().flat_map(|row| row.bytes()).map(|cell| if b".GS".contains(&cell) { 1 } else { BLOCKED });
    let size = uvec2(rows.first().map_or(0, |row| row.len() as u32), rows.len() as u32);
    Grid::from_values(size, weights.collect())
        .ok_or_else(|| format!("{}: the rows differ in length", path.display()).into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let generated: Vec<_> = (1..=3).map(|seed| hills(&mut Random::new(seed))).collect();
    let mut sets = vec![(
        "generated",
        (1..).zip(&generated).map(|(seed, map)| (format!("hills {seed}"), map.0.weights().clone())).collect(),
    )];
    if let Some(folder) = std::env::args_os().nth(1) {
        let mut paths =
            std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|kind| kind == "map"));
        paths.sort();
        let named = |path: &std::path::PathBuf| {
            Ok((path.file_stem().unwrap_or_default().display().to_string(), moving_ai(path)?))
        };
        sets.push(("Moving AI", paths.iter().map(named).collect::<Result<Vec<_>, Box<dyn Error>>>()?));
    }
    // Mirrored at its edges, so that it covers a map of any size.
    let rolling = |cell: Cell| {
        let [x, y] = [cell.x, cell.y].map(|along| (along % 1022 - 511).abs());
        generated[0].0.weight(Cell::new(x, y)).min(128)
    };
    for (set, maps) in &sets {
        for kind in ["weighted", "uniform"] {
            println!(
                "\n{:24}{:>9}{:>9}{:>9}{:>14}{:>11}{:>12}{:>7}",
                format!("{set}, {kind}"),
                "long ms",
                "× long",
                "× short",
                "× unprepared",
                "set-up ms",
                "prepare ms",
                "MB"
            );
            let weigh = |weights: &Grid<u8>| {
                Grid::from_fn(weights.size(), |cell| match (weights[cell], kind) {
                    (BLOCKED, _) => BLOCKED,
                    (_, "uniform") => 1,
                    (1, _) => rolling(cell),
                    (own, _) => own,
                })
            };
            let (long, short): (Vec<_>, Vec<_>) =
                maps.iter().map(|(name, weights)| measure(name, weigh(weights)).into()).unzip();
            println!("{:33}{:>9.1}{:>9.1}", "geometric mean", geometric_mean(&long), geometric_mean(&short));
        }
    }
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for ((costs, region), seed) in generated.iter().cycle().zip(0..12) {
        let goal = *Random::new(seed).pick(region);
        let (ours, _) = timed(|| FlowField::new(costs, goal));
        let (theirs, _) = timed(|| dijkstra_all(&node(goal), |&at| predecessors(costs.weights(), at)));
        times.push(ours);
        ratios.push(theirs / ours);
    }
    println!(
        "\nflow field over 512×512 weighted cells: {:.1} ms, {:.1} times as fast as dijkstra_all",
        geometric_mean(&times),
        geometric_mean(&ratios)
    );
    Ok(())
}
