//! The whole state of a world as a value for serde. A world that is restored from it goes on exactly as the saved one does.

use fogline_map::map::Cell;
use fogline_map::sight::{Visibility, Vision};
use serde::{Deserialize, Serialize};

use super::army::Army;
use super::ground::SavedGround;
use super::{Ground, Kind, World};
use crate::nav::Costs;

/// All of a [`World`] but its terrain and its watchers: units, plans, edits, and what each team has explored.
///
/// Some of its numbers are infinite, so it needs a format that has those, such as MessagePack. JSON has none.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedWorld {
    ground: SavedGround,
    army: Army,
    /// Each run of units of one kind: its name and its length.
    kinds: Vec<(String, usize)>,
    /// For each team, a bit for each cell.
    explored: Vec<Vec<u64>>,
    speed: f32,
}

/// Why a [`SavedWorld`] cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misfit {
    /// It was saved on other terrain, or with another rule for corners.
    OtherMap,
    /// It has units of a kind with this name, which was not given.
    UnknownKind(String),
    /// Its parts do not fit each other.
    Damaged,
}

impl std::fmt::Display for Misfit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OtherMap => out.write_str("it was saved on other terrain"),
            Self::UnknownKind(name) => write!(out, "it has units of the unknown kind {name:?}"),
            Self::Damaged => out.write_str("it is damaged"),
        }
    }
}

impl std::error::Error for Misfit {}

impl World {
    /// A copy of its state, for [`restore`](Self::restore).
    #[doc(alias = "serde", alias = "snapshot")]
    pub fn save(&self) -> SavedWorld {
        let runs = self.units().chunk_by(|a, b| a.kind() == b.kind());
        let explored = |vision: &Vision| {
            let mut bits = vec![0; self.costs().weights().values().len().div_ceil(64)];
            for (index, cell) in Cell::all(vision.size()).enumerate() {
                bits[index / 64] |= u64::from(vision.get(cell) != Visibility::Unseen) << (index % 64);
            }
            bits
        };
        SavedWorld {
            ground: self.ground.save(),
            army: self.army.clone(),
            kinds: runs.map(|run| (run[0].kind().name().into(), run.len())).collect(),
            explored: self.visions.iter().map(explored).collect(),
            speed: self.speed,
        }
    }

    /// The world that was saved, given the costs that it was made with and the kinds of its units. Add again whatever was
    /// added by [`watch`](Self::watch). It may take as long as [preparing](crate::nav::Router::prepare) its router did.
    pub fn restore(terrain: Costs, kinds: &[Kind], saved: SavedWorld) -> Result<Self, Misfit> {
        let SavedWorld { ground, mut army, kinds: runs, explored, speed } = saved;
        let ground = Ground::restore(terrain, ground)?;
        let (costs, count) = (ground.costs(), army.units.len());
        let mut units = army.units.iter_mut();
        for (name, length) in runs {
            let kind = *kinds.iter().find(|kind| kind.name() == name).ok_or(Misfit::UnknownKind(name))?;
            units.by_ref().take(length).for_each(|unit| unit.kind = kind);
        }
        let is_whole = units.next().is_none()
            && explored.len() == ground.unseen.len()
            && army.units.is_sorted_by(|a, b| a.id < b.id)
            && army.units.iter().all(|unit| {
                let is_known = unit.body.blocker.is_none_or(|other| (other as usize) < count);
                is_known && unit.fits(costs) && unit.id < army.next_id && usize::from(unit.team) < explored.len()
            })
            && army.formations.iter().all(|formation| formation.fits(costs, count));
        if !is_whole {
            return Err(Misfit::Damaged);
        }
        let mut visions = vec![Vision::new(costs.lattice(), costs.size()); explored.len()];
        for (vision, bits) in visions.iter_mut().zip(explored) {
            let bits = bits.into_iter().flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1));
            Cell::all(costs.size()).zip(bits).filter(|&(_, is_set)| is_set).for_each(|(cell, _)| vision.explore(cell));
        }
        for unit in &army.units {
            visions[usize::from(unit.team)].add_viewer(costs.lattice().disc(unit.sees_from, unit.kind().sight()));
        }
        Ok(Self { ground, army, visions, speed })
    }
}
