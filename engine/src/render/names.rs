//! Names for layers, by which the profiler lists and hides them.

use super::Canvas;
use crate::timing::Scope;

/// The name to go back to after another.
pub(crate) struct OuterName(Option<Scope>);

impl Canvas<'_> {
    /// Gives all that `draw` draws a name in the [profiler](crate::profile), in place of its kind's or its Tiled layer's. That
    /// changes no picture, and while the profiler is off, no draw call. Of nested names the innermost counts.
    ///
    /// ```
    /// # use fogline_engine::{Canvas, SpriteSet};
    /// # fn draw(canvas: &mut Canvas, army: &SpriteSet, blend: f32) {
    /// canvas.named("army", |canvas| canvas.sprite_set(army, blend));
    /// # }
    /// ```
    #[doc(alias("label", "debug group"))]
    pub fn named<T>(&mut self, name: &str, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enter_name(name);
        let outcome = draw(self);
        self.leave_name(outer);
        outcome
    }

    /// Names what `draw` draws, unless the game has. `draw` is not called if the profiler hides that layer.
    pub(super) fn named_by_default(&mut self, name: &str, draw: impl FnOnce(&mut Self)) {
        let has_name = self.renderer.context.ledger.as_ref().is_none_or(|ledger| ledger.scope.is_some());
        let outer = if has_name { None } else { self.enter_name(name) };
        if self.renderer.context.begin_call(name) {
            draw(self);
        }
        self.leave_name(outer);
    }

    #[inline]
    pub(crate) fn enter_name(&mut self, name: &str) -> Option<OuterName> {
        let outer = self.renderer.context.ledger.as_mut()?.enter(name);
        self.renderer.layers.forget_booking();
        Some(OuterName(outer))
    }

    #[inline]
    pub(crate) fn leave_name(&mut self, outer: Option<OuterName>) {
        if let Some((ledger, OuterName(outer))) = self.renderer.context.ledger.as_mut().zip(outer) {
            ledger.scope = outer;
            self.renderer.layers.forget_booking();
        }
    }
}
