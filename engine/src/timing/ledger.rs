//! Books a frame's calls, uploads and draws to named layers, while the frame is built.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::layers::add_to;
use super::{DrawCall, LayerCost};

/// These bound the profiler's work for a game that gives each of its units a name.
const MOST_LAYERS: usize = 256;
const MOST_SPLITS: u32 = 256;
const MOST_DRAWS_LISTED: usize = 4096;

/// A layer's place in the frame's list.
pub(crate) type Row = u16;

/// The name that calls are booked to.
pub(crate) struct Scope {
    name: Arc<str>,
    is_hidden: bool,
}

/// A frame has one only while the profiler times the GPU or hides a layer.
pub(crate) struct Ledger {
    hidden: Arc<BTreeSet<Arc<str>>>,
    /// Otherwise it only hides layers.
    pub(crate) is_timed: bool,
    pub(crate) scope: Option<Scope>,
    pub(super) layers: Vec<LayerCost>,
    pub(super) draws: Vec<DrawCall>,
    /// What uploads and new draws are booked to.
    pub(crate) current: Row,
    /// The layers that have calls in the open batch.
    pub(crate) batch: Vec<Row>,
    /// The uploader's count, as far as it has been booked.
    pub(crate) booked_bytes: u64,
    splits: u32,
}

impl Ledger {
    pub(super) fn new(hidden: Arc<BTreeSet<Arc<str>>>, is_timed: bool) -> Self {
        let (scope, layers, draws, current, batch, booked_bytes, splits) = Default::default();
        Self { hidden, is_timed, scope, layers, draws, current, batch, booked_bytes, splits }
    }

    /// Books later calls to `name`, and returns the scope to go back to.
    pub(crate) fn enter(&mut self, name: &str) -> Option<Scope> {
        let is_hidden = self.hidden.contains(name) || self.scope.as_ref().is_some_and(|outer| outer.is_hidden);
        self.scope.replace(Scope { name: name.into(), is_hidden })
    }

    /// Books what follows to the current name, or else to that of a `kind`. False if that layer is hidden.
    pub(crate) fn begin_call(&mut self, kind: &str, uploaded: u64) -> bool {
        let name = self.scope.as_ref().map(|scope| scope.name.clone());
        let row = self.row_of(name.as_deref().unwrap_or(kind));
        self.book_to(row, uploaded);
        self.scope.as_ref().map_or_else(|| !self.hidden.contains(kind), |scope| !scope.is_hidden)
    }

    fn row_of(&mut self, name: &str) -> Row {
        let find = |name: &str| self.layers.iter().position(|layer| &*layer.name == name);
        let name = if self.layers.len() < MOST_LAYERS || find(name).is_some() { name } else { "other layers" };
        let index = find(name).unwrap_or_else(|| {
            self.layers.push(LayerCost { name: name.into(), ..LayerCost::default() });
            self.layers.len() - 1
        });
        index as Row
    }

    /// Books the bytes so far, of which there are `uploaded` in all, and goes on with another layer.
    pub(crate) fn book_to(&mut self, row: Row, uploaded: u64) {
        if let Some(layer) = self.layers.get_mut(usize::from(self.current)) {
            layer.upload_bytes += (uploaded - self.booked_bytes) as f64;
            self.booked_bytes = uploaded;
        }
        self.current = row;
    }

    /// Whether the open batch should end before the current call, so that each is timed alone.
    pub(crate) fn take_split(&mut self) -> bool {
        let is_wanted = self.is_timed && self.splits < MOST_SPLITS && self.batch.iter().any(|&row| row != self.current);
        self.splits += u32::from(is_wanted);
        is_wanted
    }

    pub(crate) fn join_batch(&mut self) {
        if !self.batch.contains(&self.current) {
            self.batch.push(self.current);
        }
    }

    /// Empties the batch, and returns the entry that its draws are booked to.
    pub(crate) fn close_batch(&mut self) -> Row {
        let rows = std::mem::take(&mut self.batch);
        if rows.len() < 2 {
            return rows.first().copied().unwrap_or(self.current);
        }
        let members: Vec<_> = rows.iter().map(|&row| self.name(row)).collect();
        let row = self.row_of(&members.join(" + "));
        if usize::from(row) < MOST_LAYERS {
            self.layers[usize::from(row)].members = members;
        }
        row
    }

    pub(crate) fn mark_as_cache(&mut self) {
        self.layers[usize::from(self.current)].is_cache = true;
    }

    pub(crate) fn name(&self, row: Row) -> Arc<str> {
        self.layers.get(usize::from(row)).map_or_else(Arc::default, |layer| layer.name.clone())
    }

    /// Books a draw, with the bytes of its instances and uniforms.
    pub(crate) fn add_draw(&mut self, row: Row, draw: DrawCall, bytes: u64) {
        let Some(layer) = self.layers.get_mut(usize::from(row)) else { return };
        layer.draws += 1.0;
        layer.quads += f64::from(draw.quads);
        layer.upload_bytes += bytes as f64;
        add_to(&mut layer.pixels, draw.pixels);
        if self.draws.len() < MOST_DRAWS_LISTED {
            self.draws.push(draw);
        }
    }
}
