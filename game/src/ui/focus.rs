//! Where the focus goes in a menu: at the start, under the pointer, and from row to row.

use fogline_engine::egui::{Context, Event, FocusDirection, Id, Key, Rect, Response};

/// The widgets that this pass has [followed](follow), in order.
#[derive(Clone, Default)]
struct Followed(Vec<(Id, Rect)>);

/// Keeps the focus on one of a page's widgets: the one that last had it there, or else the first.
#[derive(Default)]
pub struct Focus {
    last: Option<Id>,
    is_showing: bool,
}

impl Focus {
    /// Call it when another page covers this one.
    pub fn leave(&mut self) {
        self.is_showing = false;
    }

    /// Call it before the page's widgets.
    pub fn keep(&mut self, context: &Context) {
        let has_come = !std::mem::replace(&mut self.is_showing, true);
        context.data_mut(|data| data.remove::<Followed>(Id::NULL));
        context.memory_mut(|memory| {
            if let Some(id) = memory.focused().filter(|_| has_come) {
                memory.surrender_focus(id);
            }
            match (memory.focused(), self.last.take()) {
                (Some(id), _) => self.last = Some(id),
                (None, Some(last)) => {
                    // A menu that comes back would move on from there to its first widget.
                    memory.move_focus(FocusDirection::None);
                    memory.request_focus(last);
                }
                (None, None) => memory.move_focus(FocusDirection::Next),
            }
        });
    }
}

/// Gives a widget the focus when the pointer moves over it, and scrolls to it when the keys bring the focus there.
pub fn follow(response: Response) -> Response {
    response
        .ctx
        .data_mut(|data| data.get_temp_mut_or_default::<Followed>(Id::NULL).0.push((response.id, response.rect)));
    let has_moved =
        response.ctx.input(|input| input.events.iter().any(|event| matches!(event, Event::PointerMoved(_))));
    if response.hovered() && has_moved && !response.has_focus() {
        response.request_focus();
    }
    let key = Id::unique("scrolled to");
    if response.has_focus() && response.ctx.data(|data| data.get_temp(key)) != Some(response.id) {
        response.ctx.data_mut(|data| data.insert_temp(key, response.id));
        if !response.hovered() {
            response.scroll_to_me(None);
        }
    }
    response
}

/// Has Up and Down go through the rows in order, and round. egui goes by distance, and so leaves a list that has scrolled.
pub(super) fn step_through_rows(context: &Context) {
    let Followed(widgets) = context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
    let step = context.input(|input| input.num_presses(Key::ArrowDown) as i32 - input.num_presses(Key::ArrowUp) as i32);
    let focused = context.memory(|memory| memory.focused());
    let Some(&from) = widgets.iter().find(|own| Some(own.0) == focused && step != 0) else { return };
    let rows: Vec<_> = widgets.chunk_by(|a, b| a.1.right() <= b.1.left()).collect();
    let index = rows.iter().position(|row| row.contains(&from)).unwrap_or(0) as i32;
    let row = rows[(index + step).rem_euclid(rows.len() as i32) as usize];
    let distance = |own: &(Id, Rect)| (own.1.left() - from.1.left()).abs();
    if let Some(&(id, _)) = row.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        context.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            memory.request_focus(id);
        });
    }
}
