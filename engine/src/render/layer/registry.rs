//! The renderer of each kind of layer, found by its type, and the frame's draws in their order.

use std::any::{Any, TypeId};

use fogline_map::error::Error;

use super::passes::Pass;
use super::{Draw, LayerContext, LayerRenderer, Passes};
use crate::render::sprites::SpriteRenderer;
use crate::timing::OVERLAY;

const SPRITES: usize = 0;

pub(crate) struct Layers {
    /// Kind 0. It is not boxed, so that drawing a sprite needs no look-up.
    sprites: Slot<SpriteRenderer>,
    /// Kinds 1 and up.
    others: Vec<Box<dyn AnySlot>>,
    /// The kind whose batch is open.
    open: Option<usize>,
    order: Vec<Queued>,
}

struct Queued {
    name: &'static str,
    kind: usize,
    /// Its place among the draws of its kind.
    index: usize,
}

struct Slot<L: LayerRenderer> {
    layer: L,
    draws: Vec<Draw<L>>,
}

/// A [`Slot`] with its type erased.
trait AnySlot: Any {
    fn begin_frame(&mut self, context: &mut LayerContext);
    fn end_batch(&mut self, context: &mut LayerContext, kind: usize, order: &mut Vec<Queued>) -> Result<(), Error>;
    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes) -> Result<(), Error>;
    fn is_skipped(&self, index: usize) -> bool;
    fn draw(&self, pass: &mut Pass, queued: &Queued);
    fn gpu_bytes(&self) -> u64;
}

impl<L: LayerRenderer> Slot<L> {
    fn new(context: &mut LayerContext) -> Self {
        Self { layer: L::new(context), draws: Vec::new() }
    }

    /// Gives its draws from `first` on their places in the frame.
    fn enqueue(&self, context: &mut LayerContext, kind: usize, first: usize, order: &mut Vec<Queued>) {
        let name = if context.frame.is_overlay { OVERLAY } else { L::NAME };
        order.extend((first..self.draws.len()).map(|index| Queued { name, kind, index }));
        context.frame.draws_queued = order.len();
    }
}

impl<L: LayerRenderer> AnySlot for Slot<L> {
    fn begin_frame(&mut self, context: &mut LayerContext) {
        self.draws.clear();
        self.layer.begin_frame(context);
    }

    fn end_batch(&mut self, context: &mut LayerContext, kind: usize, order: &mut Vec<Queued>) -> Result<(), Error> {
        let first = self.draws.len();
        let ended = self.layer.end_batch(context, &mut self.draws);
        self.enqueue(context, kind, first, order);
        // Instances that it has left undrawn must not join the next kind's.
        context.frame.pushed = (context.instances.len(), 0);
        ended
    }

    fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes) -> Result<(), Error> {
        self.layer.prepare(context, passes, &mut self.draws)
    }

    fn is_skipped(&self, index: usize) -> bool {
        self.draws[index].instances == 0
    }

    fn draw(&self, pass: &mut Pass, queued: &Queued) {
        pass.draw(queued.name, &self.layer, &self.draws[queued.index]);
    }

    fn gpu_bytes(&self) -> u64 {
        self.layer.gpu_bytes()
    }
}

impl Layers {
    pub(crate) fn new(context: &mut LayerContext) -> Self {
        Self { sprites: Slot::new(context), others: Vec::new(), open: None, order: Vec::new() }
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
        if self.open != Some(kind) {
            self.end_batch(context)?;
            self.open = Some(kind);
        }
        let slot = self.typed_slot::<L>(kind);
        if let Some(draw) = slot.layer.queue(context, input)? {
            let first = slot.draws.len();
            slot.draws.push(draw);
            let mut order = std::mem::take(&mut self.order);
            self.typed_slot::<L>(kind).enqueue(context, kind, first, &mut order);
            self.order = order;
        }
        Ok(())
    }

    pub(crate) fn end_batch(&mut self, context: &mut LayerContext) -> Result<(), Error> {
        let Some(kind) = self.open.take() else { return Ok(()) };
        let slot: &mut dyn AnySlot = if kind == SPRITES { &mut self.sprites } else { &mut *self.others[kind - 1] };
        slot.end_batch(context, kind, &mut self.order)
    }

    pub(crate) fn prepare(&mut self, context: &mut LayerContext, passes: &mut Passes) -> Result<(), Error> {
        (0..=self.others.len()).try_for_each(|kind| self.slot_mut(kind).prepare(context, passes))
    }

    /// Records the frame: in one pass, or while the GPU is timed in one for each run of a kind.
    pub(crate) fn record(&mut self, context: &mut LayerContext, passes: &mut Passes, target: &wgpu::TextureView) {
        let mut order = std::mem::take(&mut self.order);
        order.retain(|queued| !self.slot(queued.kind).is_skipped(queued.index));
        let is_timed = passes.timer.is_some();
        let mut clear = context.frame.background;
        // An empty frame still has to be cleared.
        for run in order.chunk_by(|a, b| !is_timed || a.name == b.name).chain(order.is_empty().then_some(&[][..])) {
            let name = run.first().filter(|_| is_timed).map_or("frame", |queued| queued.name);
            passes.record(context, name, target, clear.take(), |pass| {
                for queued in run {
                    self.slot(queued.kind).draw(pass, queued);
                }
            });
        }
        self.order = order;
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        (0..=self.others.len()).map(|kind| self.slot(kind).gpu_bytes()).sum()
    }
}
