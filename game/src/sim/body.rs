//! A body: the state of one agent of a crowd.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Crowd;
use super::steering::RADIUS;

/// A disc that walks among others: an agent of a [`Crowd`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Its centre, which is in an open cell.
    pub position: Vec2,
    /// Its preferred velocity: the move that it would make alone. A step cuts it down to `pace`.
    pub wish: Vec2,
    /// Its top speed: the longest move that it can make. A step cuts it down to [`Crowd::LONGEST_STEP`].
    pub pace: f32,
    /// Half its width, in cells: [`RADIUS`] unless it is set, and from 0.05 to 8. Against walls it is at least `RADIUS`.
    /// [`Footprint`](crate::nav::Footprint) gives routes that a wide body fits through.
    pub radius: f32,
    /// Whether the others should take no notice of its wish.
    pub is_meek: bool,
    /// Whether its wish is carried out whatever is in the way, as when it cuts a corner.
    pub is_unstoppable: bool,
    /// Its last move.
    pub moved: Vec2,
    /// Whether another body changed that move.
    pub was_jostled: bool,
    /// Whether it overlapped a body at rest before that move.
    pub is_cramped: bool,
    /// The nearest body that stood in the way of that move.
    pub blocker: Option<u32>,
    pub(super) dodge: Vec2,
    pub(super) backing: f32,
}

impl Default for Body {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl Body {
    /// A body at rest.
    pub fn at(position: Vec2) -> Self {
        Self {
            position,
            wish: Vec2::ZERO,
            pace: 0.0,
            radius: RADIUS,
            is_meek: false,
            is_unstoppable: false,
            moved: Vec2::ZERO,
            was_jostled: false,
            is_cramped: false,
            blocker: None,
            dodge: Vec2::ZERO,
            backing: 0.0,
        }
    }

    /// This body with another [radius](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius: Self::limited(radius), ..self }
    }

    pub(super) const fn limited(radius: f32) -> f32 {
        radius.max(0.05).min(8.0)
    }

    /// A narrower one could step into a wall.
    #[inline]
    pub(super) fn radius_at_walls(&self) -> f32 {
        self.radius.max(RADIUS)
    }

    pub(super) fn is_wide(&self) -> bool {
        self.radius > RADIUS
    }

    /// A longer move could end inside a wall.
    #[inline]
    pub(super) fn clamp_to_pace(&mut self) {
        // A wish that is the difference of two places is rounded as they are.
        let rounding = f32::EPSILON * (8.0 + 2.0 * self.position.max_element());
        if self.pace > Crowd::LONGEST_STEP + rounding {
            self.pace = Crowd::LONGEST_STEP;
        }
        if !self.wish.is_finite() || self.wish.length_squared() > (self.pace + rounding) * (self.pace + rounding) {
            self.wish = self.wish.normalize_or_zero() * self.pace;
        }
    }

    /// Its wish, as the others see it.
    pub(super) fn shown(&self) -> Vec2 {
        if self.is_meek { Vec2::ZERO } else { self.wish }
    }
}

impl AsMut<Self> for Body {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
