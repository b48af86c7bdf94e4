//! Unit selection by click and by box, and control groups.

use fogline_engine::Stroke;
use fogline_engine::glam::Vec2;

use super::Gesture;
use super::gestures::GROUP_KEYS;
use crate::sim::Kind;

/// In cells: how far above its feet the middle of a figure is, and how near that a click must come.
const CHEST: f32 = 0.35;
const REACH: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Pickable {
    pub id: usize,
    pub kind: Kind,
    /// Where it is drawn in the world.
    pub feet: Vec2,
}

/// The units that orders go to, and the control groups. All are ids in rising order.
#[derive(Default)]
pub struct Selection {
    ids: Vec<usize>,
    groups: [Vec<usize>; GROUP_KEYS.len()],
    /// Something to tell the player.
    pub hint: Option<String>,
    /// Whether the camera should go to the selection.
    pub wants_focus: bool,
}

/// The unit at a point of the world, where cells have the side `cell`.
pub fn unit_at(point: Vec2, cell: f32, units: impl Iterator<Item = Pickable>) -> Option<Pickable> {
    let distance = |unit: &Pickable| ((unit.feet - point) / cell - Vec2::Y * CHEST).length();
    units.filter(|unit| distance(unit) < REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

impl Selection {
    pub fn ids(&self) -> &[usize] {
        &self.ids
    }

    pub fn has(&self, id: usize) -> bool {
        self.ids.binary_search(&id).is_ok()
    }

    /// Drops the units that are gone.
    pub fn retain(&mut self, is_alive: impl Fn(usize) -> bool) {
        self.ids.retain(|&id| is_alive(id));
    }

    /// Selects among `units`, as a gesture that is no order says.
    pub fn follow(
        &mut self,
        gesture: Gesture,
        stroke: &Stroke,
        cell: f32,
        units: impl Iterator<Item = Pickable> + Clone,
    ) {
        let ids =
            |keeps: &dyn Fn(&Pickable) -> bool| units.clone().filter(keeps).map(|unit| unit.id).collect::<Vec<_>>();
        match gesture {
            Gesture::SelectAll => self.choose(ids(&|_| true), false),
            Gesture::Box(mut area) => {
                // A unit counts if its feet or its body are in the box.
                area.max.y += CHEST * cell;
                self.choose(ids(&|unit| area.grown(0.15 * cell).contains(unit.feet)), stroke.shift);
            }
            Gesture::Click { point, is_double } => match unit_at(point, cell, units.clone()) {
                Some(unit) if is_double => self.choose(ids(&|other| other.kind == unit.kind), stroke.shift),
                Some(unit) if stroke.shift && self.has(unit.id) => self.ids.retain(|&other| other != unit.id),
                unit => self.choose(unit.map(|unit| unit.id), stroke.shift),
            },
            Gesture::Group { number, .. } if stroke.ctrl => {
                self.groups[number] = self.ids.clone();
                let size = counted(self.ids.len(), "unit", "units");
                self.hint = Some(format!("Group {number} has {size}. Press {number} to select it."));
            }
            Gesture::Group { number, is_double } => {
                match ids(&|unit| self.groups[number].binary_search(&unit.id).is_ok()) {
                    group if group.is_empty() => {
                        self.hint = Some(format!("Group {number} is empty. Ctrl+{number} makes it of the selection."));
                    }
                    group => {
                        self.choose(group, stroke.shift);
                        self.wants_focus |= is_double;
                    }
                }
            }
            Gesture::Order(..) => {}
        }
    }

    pub fn choose(&mut self, ids: impl IntoIterator<Item = usize>, adds: bool) {
        if !adds {
            self.ids.clear();
        }
        self.ids.extend(ids);
        self.ids.sort_unstable();
        self.ids.dedup();
    }

    /// Whether anyone is selected. If not, the player is told.
    pub fn is_ready(&mut self) -> bool {
        if self.ids.is_empty() {
            self.hint = Some("Select some units first: drag a box, or press Ctrl+A.".into());
        }
        !self.ids.is_empty()
    }

    /// Says how many are selected, given each kind's count, and its name for one and for several.
    pub fn describe<'a>(kinds: impl IntoIterator<Item = (usize, &'a str, &'a str)>) -> String {
        let parts: Vec<_> =
            kinds.into_iter().filter(|kind| kind.0 > 0).map(|(count, one, many)| counted(count, one, many)).collect();
        if parts.is_empty() { "Nobody is selected".into() } else { parts.join(", ") }
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
