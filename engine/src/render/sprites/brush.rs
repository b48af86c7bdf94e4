//! Splits a sorted group into draws, where its sprites' blend modes or materials differ.

use fogline_map::map::Blend;

use crate::render::shading::Shading;

/// What all of one draw has in common. A draw with a material may also have sprites with none.
#[derive(Clone, Default)]
pub(super) struct Brush {
    pub(super) blend: Blend,
    pub(super) material: Option<Shading>,
}

impl Brush {
    /// Takes another sprite into its draw, if it can.
    fn admit(&mut self, other: &Self) -> bool {
        let fits = self.blend == other.blend
            && (self.material.is_none() || other.material.is_none() || self.material == other.material);
        if fits && self.material.is_none() {
            self.material.clone_from(&other.material);
        }
        fits
    }
}

/// The brushes of the open group's instances.
#[derive(Default)]
pub(super) struct Brushes {
    /// The first is the usual one.
    all: Vec<Brush>,
    /// For each instance up to the last that has another, its index in `all`.
    of_instances: Vec<u32>,
}

impl Brushes {
    pub(super) fn set(&mut self, instance: usize, brush: &Brush) {
        if self.all.is_empty() {
            self.all.push(Brush::default());
        }
        if self.all.last().is_none_or(|last| (last.blend, &last.material) != (brush.blend, &brush.material)) {
            self.all.push(brush.clone());
        }
        self.of_instances.resize(instance, 0);
        self.of_instances.push(self.all.len() as u32 - 1);
    }

    /// Goes on with a draw that has the brush `open`, through instances in their order, and starts afresh. `None` stands for a
    /// kept sprite. Gives the draws that end, each with the place of that end, and leaves the last open.
    pub(super) fn split(&mut self, open: &mut Brush, order: impl Iterator<Item = Option<u32>>) -> Vec<(usize, Brush)> {
        let mut ended = Vec::new();
        if !self.all.is_empty() {
            for (place, instance) in order.enumerate() {
                let number = instance.and_then(|index| self.of_instances.get(index as usize)).copied();
                let brush = &self.all[number.unwrap_or(0) as usize];
                if !open.admit(brush) {
                    ended.push((place, std::mem::replace(open, brush.clone())));
                }
            }
            self.all.clear();
            self.of_instances.clear();
        }
        ended
    }
}
