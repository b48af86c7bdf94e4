//! Where each sprite stands, for its light. Only draws under lights have this, in a vertex buffer beside their instances.

use fogline_map::light::Lighting;

use super::sort::DepthSort;
use crate::render::layer::FrameState;

/// A y on the target, or one of the marks. Those are mirrored in lit_sprites.wgsl.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Foot(f32);

impl Foot {
    pub(crate) const FLAT: Self = Self(1e30);
    const UNLIT: Self = Self(-1e30);
    /// At the y that sorts it. This never reaches the GPU.
    pub(super) const SORTED: Self = Self(f32::INFINITY);

    /// Just above a y on the target, so that what stands on a cell's lower edge is in that cell.
    pub(crate) fn at(y: f32, zoom: f32) -> Self {
        Self(y - zoom / 2.0)
    }

    pub(super) fn stands(self) -> bool {
        self.0.abs() < Self::FLAT.0
    }

    pub(super) fn under(self, lighting: Lighting) -> Self {
        match lighting {
            Lighting::Flat => Self::FLAT,
            Lighting::Off => Self::UNLIT,
            _ => self,
        }
    }
}

/// The feet of the open group, as runs, since the fast paths for sprites must not pay for them.
#[derive(Default)]
pub(super) struct Feet {
    /// Each with the index in the group that it starts at.
    runs: Vec<(usize, Foot)>,
    /// One for each instance of the group that was closed last, in the order of the calls.
    pub(super) closed: Vec<Foot>,
}

impl Feet {
    /// Gives the instances from `next` on this foot, as far as the frame's lighting lets them.
    #[inline]
    pub(super) fn set(&mut self, next: usize, foot: Foot, frame: &FrameState) {
        if frame.lit.is_some() {
            if self.runs.is_empty() {
                self.runs.push((0, Foot::SORTED.under(frame.lighting)));
            }
            self.runs.pop_if(|(start, _)| *start == next);
            self.runs.push((next, foot.under(frame.lighting)));
        }
    }

    /// Fills `closed`, which stays empty with no lights.
    pub(super) fn close(&mut self, depths: &DepthSort, frame: &FrameState) {
        self.closed.clear();
        if frame.lit.is_some() {
            let (mut runs, mut foot, projection) =
                (self.runs.iter().peekable(), Foot::SORTED.under(frame.lighting), frame.projection);
            self.closed.extend(depths.iter().enumerate().map(|(index, depth)| {
                foot = runs.next_if(|&&(start, _)| start == index).map_or(foot, |&(_, foot)| foot);
                if foot == Foot::SORTED {
                    Foot::at(projection.to_target([0.0, depth.y()]).y, projection.zoom)
                } else {
                    foot
                }
            }));
        }
        self.runs.clear();
    }
}
