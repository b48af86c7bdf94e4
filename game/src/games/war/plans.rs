//! Which routes may be drawn under the fog of war. A cheapest route depends on cells that it does not touch, so it shows
//! only if no unseen cell can have changed it. Otherwise a straight line does.

use fogline_engine::Cell;
use fogline_engine::glam::{DVec2, Vec2};
use fogline_engine::map::Lattice;

use super::{Board, War};
use crate::sim::{Activity, Formation, Member, Ranks, Unit};

/// A diagonal step depends on the cells beside it too.
const BESIDE: f32 = 1.5;
/// A formation's lane and its places at the end depend on the ground this far past its ranks.
const BEYOND_RANKS: f32 = 3.0;
/// These bound the cells that are looked at in a frame.
const LONGEST_SHOWN: f32 = 200.0;
const MOST_TESTED: usize = 32;

#[derive(Default)]
pub struct Plans {
    /// The ids of the lone units whose routes show.
    pub walkers: Vec<usize>,
    /// The indices of the formations whose routes show, each with the ground that is known to have been seen.
    pub formations: Vec<(usize, Option<Ellipse>)>,
    /// The orders whose routes are hidden.
    pub bearings: Vec<Bearing>,
}

/// An order whose route is not shown.
pub struct Bearing {
    /// Where its units are drawn, in the world.
    pub from: Vec2,
    /// Its target, on the ground.
    pub to: Vec2,
}

impl Bearing {
    fn of(board: &Board, ids: impl Iterator<Item = usize>, to: Vec2) -> Self {
        let (sum, count) =
            ids.fold((DVec2::ZERO, 0.0), |(sum, count), id| (sum + board.position(id).as_dvec2(), count + 1.0));
        Self { from: (sum / count).as_vec2(), to }
    }
}

/// All that a route of some length between two points can touch, which is an ellipse with those as its foci.
#[derive(Clone, Copy)]
pub struct Ellipse {
    lattice: Lattice,
    ends: [Vec2; 2],
    length: f32,
}

impl Ellipse {
    pub fn holds(&self, cell: Cell) -> bool {
        let place = self.lattice.ground_centre(cell);
        self.ends.iter().map(|&end| self.lattice.length(place - end)).sum::<f32>() <= self.length
    }

    /// The ellipse that bounds every route no dearer than this one, even over the cheapest known ground. It is `None`
    /// unless every cell in it has been seen.
    ///
    /// The answer tells no more than where the units walk: a route through an unseen cell fails the test too.
    fn seen_around(war: &War, board: &Board, route: impl Iterator<Item = Vec2>, to: Vec2, margin: f32) -> Option<Self> {
        let costs = war.world().costs();
        let lattice = costs.lattice();
        let mut route = route.chain([to]).peekable();
        let from = *route.peek()?;
        let mut last = from;
        let mut cost = 0.0;
        for place in route {
            let cell = Some(lattice.ground_cell(place)).filter(|&cell| war.has_seen(cell))?;
            cost += lattice.length(place - last) * f32::from(costs.weight(cell));
            last = place;
        }
        let length = cost / f32::from(board.cheapest_seen) + 2.0 * margin;
        let ellipse = Self { lattice, ends: [from, to], length };
        if length > LONGEST_SHOWN {
            return None;
        }
        let around = lattice.disc(lattice.ground_cell(from.midpoint(to)), (length / 2.0) as u16 + 2);
        let mut unseen = around.filter(|&cell| cell.is_within(costs.size()) && !war.has_seen(cell));
        unseen.all(|cell| !ellipse.holds(cell)).then_some(ellipse)
    }
}

impl Plans {
    pub fn known(war: &War, board: &Board) -> Self {
        let world = war.world();
        let lattice = world.costs().lattice();
        let shows_all = board.shows_all(war);
        let mut plans = Self::default();
        for (index, formation) in world.formations().iter().enumerate() {
            let to = lattice.ground_centre(formation.order().to);
            let seen =
                (!shows_all && index < MOST_TESTED).then(|| around_formation(war, board, formation, to)).flatten();
            if shows_all || seen.is_some() {
                plans.formations.push((index, seen));
            } else {
                plans.bearings.push(Bearing::of(board, formation.members().map(Member::unit), to));
            }
        }
        let walkers = world.units().iter().enumerate().filter(|(_, unit)| unit.activity() == Activity::Moving);
        for (count, (id, unit)) in walkers.enumerate() {
            if shows_all || count < MOST_TESTED && around_walker(war, board, unit).is_some() {
                plans.walkers.push(id);
            } else if let Some(aim) = unit.aim() {
                plans.bearings.push(Bearing { from: board.position(id), to: lattice.ground_centre(aim) });
            }
        }
        // Units that wait for a route look as they do when their route is unknown.
        let mut is_busy: Vec<bool> = Vec::new();
        for (ids, order) in world.queued() {
            is_busy.resize(world.units().len(), false);
            if !is_busy[ids[0]] && ids.iter().all(|&id| world.units()[id].order().is_none()) {
                plans.bearings.push(Bearing::of(board, ids.iter().copied(), lattice.ground_centre(order.to)));
            }
            ids.iter().for_each(|&id| is_busy[id] = true);
        }
        plans
    }
}

fn around_formation(war: &War, board: &Board, formation: &Formation, to: Vec2) -> Option<Ellipse> {
    let order = formation.order();
    // A route that stops short does so because of the ground.
    if formation.field().goal() != order.to {
        return None;
    }
    let spread = formation.members().map(|member| member.halt().distance(to)).fold(0.0, f32::max);
    let size = Ranks::new(order.shape, formation.members().count(), order.files).half_size().length();
    Ellipse::seen_around(war, board, formation.route(), to, size.max(spread) + BEYOND_RANKS)
}

fn around_walker(war: &War, board: &Board, unit: &Unit) -> Option<Ellipse> {
    let lattice = war.world().costs().lattice();
    let aim = lattice.ground_centre(unit.aim()?);
    let end = lattice.ground_centre(unit.route().next_back()?);
    let route = unit.route().map(|cell| lattice.ground_centre(cell));
    Ellipse::seen_around(war, board, route, end, BESIDE + 2.0 * lattice.length(aim - end))
}
