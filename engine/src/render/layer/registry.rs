//! The renderer of each kind of layer, found by its type, and the frame's draws in their order.

use std::any::{Any, TypeId};

use fogline_map::colour::Colour;
use fogline_map::error::Error;

use super::passes::{Booking, Pass};
use super::{Draw, LayerContext, LayerRenderer, Passes};
use crate::render::sprites::SpriteRenderer;
use crate::timing::{BatchEnd, OVERLAY, Row};

const SPRITES: usize = 0;

pub(crate) struct Layers {
    /// Kind 0. It is not boxed, so that drawing a sprite needs no look-up.
    sprites: Slot<SpriteRenderer>,
    /// Kinds 1 and up.
    others: Vec<Box<dyn AnySlot>>,
    /// The kind whose batch is open.
    open: Option<usize>,
    /// The open kind, or `None` once the name has changed. So a call tests one field, with the profiler on or off.
    booked: Option<usize>,
    order: Vec<Queued>,
}

pub(crate) struct Queued {
    name: &'static str,
    kind: usize,
    /// Its place among the draws of its kind.
    index: usize,
    pub(crate) row: Row,
    pub(crate) ended: BatchEnd,
    /// Its place among the frame's [visits](crate::render::targets::Surfaces) to surfaces.
    pub(crate) visit: usize,
}

struct Slot<L: LayerRenderer> {
    layer: L,
    draws: Vec<Draw<L>>,
    /// The named layer of its last call, which what it does in `prepare` is booked to.
    row: Row,
}

/// A [`Slot`] with its type erased.
trait AnySlot: Any {
    fn begin_frame(&mut self, context: &mut LayerContext);
    fn end_batch(
        &mut self,
        context: &mut LayerContext,
        kind: usize,
        order: &mut Vec<Queued>,
        why: BatchEnd,
    ) -> Result<(), Error>;
    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes) -> Result<(), Error>;
    fn is_skipped(&self, index: usize) -> bool;
    fn pipeline(&self, index: usize) -> &wgpu::RenderPipeline;
    fn draw(&self, pass: &mut Pass, queued: &Queued);
    fn gpu_bytes(&self) -> u64;
}

impl<L: LayerRenderer> Slot<L> {
    fn new(context: &mut LayerContext) -> Self {
        Self { layer: L::new(context), draws: Vec::new(), row: 0 }
    }

    /// Gives its draws from `first` on their places in the frame.
    fn enqueue(
        &mut self,
        context: &mut LayerContext,
        (kind, first): (usize, usize),
        order: &mut Vec<Queued>,
        why: BatchEnd,
    ) {
        let (name, row) = if context.frame.is_overlay { (OVERLAY, Row::MAX) } else { (L::NAME, context.row()) };
        let count = self.draws.len();
        for (index, draw) in self.draws.iter_mut().enumerate().skip(first) {
            draw.row = row;
            order.push(Queued {
                name,
                kind,
                index,
                row,
                visit: context.frame.surfaces.visit(),
                ended: if index + 1 == count { why } else { BatchEnd::Pipeline },
            });
        }
        context.frame.draws_queued += count - first;
    }
}

impl<L: LayerRenderer> AnySlot for Slot<L> {
    fn begin_frame(&mut self, context: &mut LayerContext) {
        self.draws.clear();
        self.layer.begin_frame(context);
    }

    fn end_batch(
        &mut self,
        context: &mut LayerContext,
        kind: usize,
        order: &mut Vec<Queued>,
        why: BatchEnd,
    ) -> Result<(), Error> {
        let (first, next_row) = (self.draws.len(), context.row());
        if let Some(ledger) = &mut context.ledger {
            self.row = ledger.close_batch();
            context.book_to(self.row);
        }
        let ended = self.layer.end_batch(context, &mut self.draws);
        self.enqueue(context, (kind, first), order, why);
        context.book_to(next_row);
        // Instances that it has left undrawn must not join the next kind's.
        context.frame.pushed = (context.instances.len(), 0);
        ended
    }

    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes) -> Result<(), Error> {
        context.book_to(self.row);
        self.layer.prepare(context, passes, &mut self.draws)
    }

    fn is_skipped(&self, index: usize) -> bool {
        self.draws[index].instances == 0
    }

    fn pipeline(&self, index: usize) -> &wgpu::RenderPipeline {
        &self.draws[index].pipeline
    }

    fn draw(&self, pass: &mut Pass, queued: &Queued) {
        pass.draw(queued.name, &self.layer, &self.draws[queued.index], queued.ended);
    }

    fn gpu_bytes(&self) -> u64 {
        self.layer.gpu_bytes()
    }
}

impl Layers {
    pub(crate) fn new(context: &mut LayerContext) -> Self {
        Self { sprites: Slot::new(context), others: Vec::new(), open: None, booked: None, order: Vec::new() }
    }

    /// The number of a kind, whose renderer is made on first use.
    #[inline(always)]
    fn kind_of<L: LayerRenderer>(&mut self, context: &mut LayerContext) -> usize {
        if TypeId::of::<L>() == TypeId::of::<SpriteRenderer>() {
            return SPRITES;
        }
        1 + self.others.iter().position(|slot| (&**slot as &dyn Any).is::<Slot<L>>()).unwrap_or_else(|| {
            let mut slot = Slot::<L>::new(context);
            slot.begin_frame(context);
            self.others.push(Box::new(slot));
            self.others.len() - 1
        })
    }

    #[inline(always)]
    fn typed_slot<L: LayerRenderer>(&mut self, kind: usize) -> &mut Slot<L> {
        let slot: &mut dyn Any = if kind == SPRITES { &mut self.sprites } else { &mut *self.others[kind - 1] };
        slot.downcast_mut().expect("the kind was found by this type")
    }

    /// A kind's renderer, if anything of that kind has ever been drawn.
    pub(crate) fn made<L: LayerRenderer>(&mut self) -> Option<&mut L> {
        let slot = self.others.iter_mut().find_map(|slot| (&mut **slot as &mut dyn Any).downcast_mut::<Slot<L>>())?;
        Some(&mut slot.layer)
    }

    fn slot(&self, kind: usize) -> &dyn AnySlot {
        if kind == SPRITES { &self.sprites } else { &*self.others[kind - 1] }
    }

    fn slot_mut(&mut self, kind: usize) -> &mut dyn AnySlot {
        if kind == SPRITES { &mut self.sprites } else { &mut *self.others[kind - 1] }
    }

    #[inline(always)]
    pub(crate) fn get<L: LayerRenderer>(&mut self, context: &mut LayerContext) -> &mut L {
        let kind = self.kind_of::<L>(context);
        &mut self.typed_slot(kind).layer
    }

    pub(crate) fn has_open_sprites(&self) -> bool {
        self.open == Some(SPRITES)
    }

    /// Whether the next sprite may go straight into the open batch.
    #[inline]
    pub(crate) fn takes_sprites(&self) -> bool {
        self.booked == Some(SPRITES)
    }

    /// Has the next call look up the layer that it is booked to.
    pub(crate) fn forget_booking(&mut self) {
        self.booked = None;
    }

    /// Opens the sprites' batch again, for a group that has been held.
    pub(crate) fn reopen_sprites(&mut self) {
        self.open = Some(SPRITES);
    }

    pub(crate) fn begin_frame(&mut self, context: &mut LayerContext) {
        self.order.clear();
        for kind in 0..=self.others.len() {
            self.slot_mut(kind).begin_frame(context);
        }
    }

    /// Ends the open batch of any other kind, and gives the input to `L`.
    #[inline(always)]
    pub(crate) fn queue<L: LayerRenderer>(
        &mut self,
        context: &mut LayerContext,
        input: L::Input<'_>,
    ) -> Result<(), Error> {
        let kind = self.kind_of::<L>(context);
        if self.booked != Some(kind) {
            let may_split = self.typed_slot::<L>(kind).layer.may_split(&input);
            if !self.begin_run(context, kind, L::NAME, may_split)? {
                return Ok(());
            }
        }
        let slot = self.typed_slot::<L>(kind);
        if let Some(draw) = slot.layer.queue(context, input)? {
            let first = slot.draws.len();
            slot.draws.push(draw);
            let mut order = std::mem::take(&mut self.order);
            self.typed_slot::<L>(kind).enqueue(context, (kind, first), &mut order, BatchEnd::Call);
            self.order = order;
            if let Some(ledger) = &mut context.ledger {
                ledger.batch.clear();
            }
        }
        Ok(())
    }

    /// Begins a run of calls that have one kind and one name. False if the profiler hides them.
    fn begin_run(
        &mut self,
        context: &mut LayerContext,
        kind: usize,
        name: &str,
        may_split: bool,
    ) -> Result<bool, Error> {
        self.booked = None;
        if !context.begin_call(name) {
            return Ok(false);
        }
        if self.open != Some(kind) {
            self.end_batch(context, BatchEnd::Kind)?;
        } else if may_split && context.ledger.as_mut().is_some_and(|ledger| ledger.take_split()) {
            self.end_batch(context, BatchEnd::Profiler)?;
        }
        if let Some(ledger) = &mut context.ledger {
            ledger.join_batch();
        }
        (self.open, self.booked) = (Some(kind), Some(kind));
        Ok(true)
    }

    pub(crate) fn end_batch(&mut self, context: &mut LayerContext, why: BatchEnd) -> Result<(), Error> {
        self.booked = None;
        let Some(kind) = self.open.take() else { return Ok(()) };
        let slot: &mut dyn AnySlot = if kind == SPRITES { &mut self.sprites } else { &mut *self.others[kind - 1] };
        slot.end_batch(context, kind, &mut self.order, why)
    }

    pub(crate) fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes) -> Result<(), Error> {
        (0..=self.others.len()).try_for_each(|kind| self.slot_mut(kind).prepare(context, passes))
    }

    /// Leaves out the draws that are empty, and those past `limit`.
    pub(crate) fn in_order(&mut self, limit: Option<usize>) -> &Self {
        let mut order = std::mem::take(&mut self.order);
        order.retain(|queued| !self.slot(queued.kind).is_skipped(queued.index));
        if let Some(limit) = limit {
            let mut places = 0..;
            order.retain(|queued| queued.name == OVERLAY || places.next() < Some(limit));
        }
        self.order = order;
        self
    }

    pub(crate) fn order(&self) -> &[Queued] {
        &self.order
    }

    pub(crate) fn pipeline(&self, queued: &Queued) -> &wgpu::RenderPipeline {
        self.slot(queued.kind).pipeline(queued.index)
    }

    /// Records draws: in one pass, or while the GPU is timed in one for each run of a layer.
    pub(crate) fn record(
        &self,
        context: &mut LayerContext,
        passes: &mut Passes,
        target: &wgpu::TextureView,
        mut clear: Option<Colour>,
        draws: &[Queued],
    ) {
        let is_timed = passes.timer.is_some();
        let share_a_pass = |a: &Queued, b: &Queued| !is_timed || (a.name, a.row) == (b.name, b.row);
        // With no draws, it still has to be cleared.
        for run in draws.chunk_by(share_a_pass).chain(draws.is_empty().then_some(&[][..])) {
            let (kind, row) =
                run.first().filter(|_| is_timed).map_or(("frame", Row::MAX), |first| (first.name, first.row));
            passes.record(context, Booking { kind, row, is_fill: false }, target, clear.take(), |pass| {
                for queued in run {
                    self.slot(queued.kind).draw(pass, queued);
                }
            });
        }
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        (0..=self.others.len()).map(|kind| self.slot(kind).gpu_bytes()).sum()
    }
}
