//! The map under edits: its routers, and which changes the fog still hides.

use std::collections::{BTreeMap, BTreeSet};

use fogline_map::map::{Cell, Grid};
use fogline_map::sight::{Visibility, Vision};
use serde::{Deserialize, Serialize};

use super::{Digest, Misfit, Refused};
use crate::nav::{BLOCKED, Corners, Costs, Footprint, Preparation, Router};

/// The map: as it began, as it is now, and as it was last seen, which unless a team is named means by team 0.
pub struct Ground {
    terrain: Grid<u8>,
    terrain_digest: Digest,
    /// The weight at which a unit has its full speed. Edits leave it alone, so they never change the pace elsewhere.
    pub(crate) cheapest: u8,
    pub(crate) router: Router,
    /// A second router for formations, which never cut corners. `None` unless lone units do.
    strict: Option<Router>,
    /// One for each size of wide body that has been given an order.
    wide: BTreeMap<Footprint, Router>,
    edited: BTreeSet<Cell>,
    /// For each team.
    pub(super) unseen: Vec<BTreeSet<Cell>>,
}

/// All of a [`Ground`] but its terrain.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedGround {
    terrain_digest: u64,
    edited: BTreeSet<Cell>,
    unseen: Vec<BTreeSet<Cell>>,
    preparation: Preparation,
}

impl Ground {
    pub(crate) fn new(costs: Costs) -> Self {
        let settings = Digest::default().and_cell(costs.size().into()).and(costs.corners() as u8);
        // Each kind of lattice gives this cell other neighbours.
        let settings = costs.lattice().neighbours(Cell::default()).fold(settings, Digest::and_cell);
        let strict = || Router::new(Costs::new(costs.weights().clone(), Corners::Keep).on(costs.lattice()));
        Self {
            terrain: costs.weights().clone(),
            terrain_digest: costs.weights().values().iter().copied().fold(settings, Digest::and),
            cheapest: costs.cheapest().unwrap_or(1),
            strict: (costs.corners() == Corners::Cut).then(strict),
            router: Router::new(costs),
            edited: BTreeSet::new(),
            unseen: vec![BTreeSet::new()],
            wide: BTreeMap::new(),
        }
    }

    pub(crate) fn save(&self) -> SavedGround {
        SavedGround {
            terrain_digest: self.terrain_digest.0,
            edited: self.edited.clone(),
            unseen: self.unseen.clone(),
            preparation: self.router.preparation(),
        }
    }

    pub(crate) fn restore(terrain: Costs, saved: SavedGround) -> Result<Self, Misfit> {
        let mut ground = Self::new(terrain);
        if ground.terrain_digest.0 != saved.terrain_digest {
            return Err(Misfit::OtherMap);
        }
        // Opening comes first, since the last open cell cannot be blocked.
        for blocks in [false, true] {
            for &cell in &saved.edited {
                if ground.terrain.get(cell).is_some_and(|&weight| weight != BLOCKED) == blocks {
                    ground.set_blocked(cell, blocks).map_err(|_| Misfit::Damaged)?;
                }
            }
        }
        ground.router.repeat(&saved.preparation).ok_or(Misfit::Damaged)?;
        let is_on_map = saved.unseen.iter().flatten().all(|cell| cell.is_within(ground.terrain.size()));
        ground.unseen = Some(saved.unseen).filter(|all| is_on_map && !all.is_empty()).ok_or(Misfit::Damaged)?;
        Ok(ground)
    }

    /// The weights before any edit.
    pub fn terrain(&self) -> &Grid<u8> {
        &self.terrain
    }

    /// The weights now.
    pub fn costs(&self) -> &Costs {
        self.router.costs()
    }

    /// The cells whose weight is not their terrain's.
    pub fn edited(&self) -> impl Iterator<Item = Cell> {
        self.edited.iter().copied()
    }

    /// The cells that have been blocked or opened since they were last seen.
    pub fn unseen_changes(&self) -> impl Iterator<Item = Cell> {
        self.unseen[0].iter().copied()
    }

    /// The cells that were unlike their terrain when they were last seen. These are the ones to draw.
    pub fn known_edits(&self) -> impl Iterator<Item = Cell> {
        self.edits_known_to(0)
    }

    /// The cells that were unlike their terrain when a team last saw them.
    pub fn edits_known_to(&self, team: u8) -> impl Iterator<Item = Cell> {
        self.unseen
            .get(usize::from(team))
            .into_iter()
            .flat_map(|unseen| self.edited.symmetric_difference(unseen))
            .copied()
    }

    /// A cell's weight when it was last seen.
    pub fn known_weight(&self, cell: Cell) -> u8 {
        match self.unseen[0].contains(&cell) {
            true if self.costs().is_open(cell) => BLOCKED,
            true => self.open_weight(cell),
            false => self.costs().weight(cell),
        }
    }

    /// For routes that a whole formation can take.
    pub(super) fn strict_router(&mut self) -> &mut Router {
        self.strict.as_mut().unwrap_or(&mut self.router)
    }

    pub(super) fn router_for(&mut self, footprint: Footprint) -> &mut Router {
        self.wide.entry(footprint).or_insert_with(|| Router::new(footprint.costs(self.router.costs())))
    }

    fn open_weight(&self, cell: Cell) -> u8 {
        if self.terrain[cell] == BLOCKED { self.cheapest } else { self.terrain[cell] }
    }

    /// Blocks or opens a cell, and returns whether that changed anything.
    pub(crate) fn set_blocked(&mut self, cell: Cell, is_blocked: bool) -> Result<bool, Refused> {
        let before = *self.costs().weights().get(cell).ok_or(Refused::OffMap)?;
        let weight = if is_blocked { BLOCKED } else { self.open_weight(cell) };
        if before == weight {
            return Ok(false);
        }
        self.router.set(cell, weight);
        if self.costs().cheapest().is_none() {
            self.router.set(cell, before);
            return Err(Refused::LastOpenCell);
        }
        if let Some(strict) = &mut self.strict {
            strict.set(cell, weight);
        }
        for (footprint, router) in &mut self.wide {
            for (cell, weight) in footprint.weights_around(self.router.costs(), cell) {
                router.set(cell, weight);
            }
        }
        for cells in self.unseen.iter_mut().chain([&mut self.edited]) {
            _ = cells.remove(&cell) || cells.insert(cell);
        }
        Ok(true)
    }

    /// Learns of the changes among `cells` that are in sight.
    pub(super) fn reveal_changes(&mut self, team: usize, vision: &Vision, cells: impl IntoIterator<Item = Cell>) {
        if !self.unseen[team].is_empty() {
            for cell in cells.into_iter().filter(|&cell| vision.get(cell) == Visibility::Visible) {
                self.unseen[team].remove(&cell);
            }
        }
    }

    pub(crate) fn digest(&self) -> Digest {
        let digest = self.edited().fold(self.terrain_digest, Digest::and_cell).and(self.edited.len() as u64);
        self.unseen.iter().flatten().copied().fold(digest, Digest::and_cell)
    }
}
