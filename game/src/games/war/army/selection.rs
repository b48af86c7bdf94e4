//! Unit selection by click and by box, and control groups.

use fogline_engine::glam::Vec2;
use fogline_engine::{Key, Rect, Stroke};

use super::PickContext;
use crate::sim::{Kind, World};

pub const GROUP_KEYS: [Key; 10] = {
    use Key::*;
    [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// In cells: how far above its feet the middle of a figure is, and how near that a click must come.
const CHEST: f32 = 0.35;
const REACH: f32 = 0.7;

/// The units that orders go to, and the control groups. All are ids in rising order.
pub struct Selection {
    ids: Vec<usize>,
    groups: [Vec<usize>; GROUP_KEYS.len()],
    army_size: usize,
}

impl Selection {
    pub fn of_all(army_size: usize) -> Self {
        Self { ids: (0..army_size).collect(), groups: Default::default(), army_size }
    }

    pub fn ids(&self) -> &[usize] {
        &self.ids
    }

    /// `None` for all, which keeps a recording short.
    pub fn for_command(&self) -> Option<Vec<usize>> {
        (self.ids.len() < self.army_size).then(|| self.ids.clone())
    }

    pub fn choose_all(&mut self) {
        self.choose(0..self.army_size, false);
    }

    /// Box selection. A unit counts if its feet or its body are in the box.
    pub fn choose_within(&mut self, area: Rect, adds: bool, shown: &PickContext) {
        let area = Rect { max: area.max + Vec2::Y * CHEST * shown.board.cell, ..area }.grown(0.15 * shown.board.cell);
        self.choose((0..self.army_size).filter(|&id| area.contains(shown.board.position(id))), adds);
    }

    /// The unit at a point of the world, or with `whole_kind` all that are like it.
    pub fn choose_at(&mut self, point: Vec2, adds: bool, whole_kind: bool, shown: &PickContext) {
        let distance = |id: usize| (shown.board.position(id) - point) / shown.board.cell - Vec2::Y * CHEST;
        let near = (0..self.army_size).map(|id| (id, distance(id).length())).filter(|&(_, distance)| distance < REACH);
        let kind = |id: usize| shown.world.units()[id].kind();
        match near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id) {
            Some(id) if whole_kind => self.choose((0..self.army_size).filter(|&other| kind(other) == kind(id)), adds),
            Some(id) if adds && self.army_size > 1 && self.ids.contains(&id) => self.ids.retain(|&other| other != id),
            id => self.choose(id, adds),
        }
    }

    /// Sets or recalls a control group, and returns a hint for the player.
    pub fn use_group(&mut self, group: usize, stroke: &Stroke) -> Option<String> {
        if stroke.ctrl {
            self.groups[group] = self.ids.clone();
            let size = counted(self.ids.len(), "unit", "units");
            return Some(format!("Group {group} has {size}. Press {group} to select it."));
        }
        if self.groups[group].is_empty() {
            return Some(format!("Group {group} is empty. Ctrl+{group} makes it of the selection."));
        }
        self.choose(self.groups[group].clone(), stroke.shift);
        None
    }

    pub fn describe(&self, world: &World) -> String {
        let riders = self.ids.iter().filter(|&&id| world.units()[id].kind() == Kind::Rider).count();
        let kinds = [(riders, "rider", "riders"), (self.ids.len() - riders, "pikeman", "pikemen")];
        let parts: Vec<_> =
            kinds.into_iter().filter(|kind| kind.0 > 0).map(|(count, one, many)| counted(count, one, many)).collect();
        if parts.is_empty() { "Nobody is selected".into() } else { parts.join(", ") }
    }

    fn choose(&mut self, ids: impl IntoIterator<Item = usize>, adds: bool) {
        // A lone unit always stays selected.
        if !adds && self.army_size > 1 {
            self.ids.clear();
        }
        self.ids.extend(ids);
        self.ids.sort_unstable();
        self.ids.dedup();
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
