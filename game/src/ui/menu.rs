//! The parts of a menu, which work alike by mouse, keys and gamepad.

use fogline_engine::Frame;
use fogline_engine::egui::{
    self, Align2, Button, Context, EventFilter, Id, Key, LayerId, Order, Pos2, Rect, ScrollArea, Sense, Ui, Vec2, vec2,
};

use super::floating::Floating;
use super::focus::step_through_rows;
use super::{GOLD, INK, PAPER, bold, text, theme, tint};

pub use super::focus::{Focus, follow};

/// The room between a dialog and the window's edge.
const BORDER: f32 = 8.0;

/// Whether the window is so low that rows must be close together.
pub fn is_compact(context: &Context) -> bool {
    context.content_rect().height() < 480.0
}

pub fn row_height(ui: &Ui) -> f32 {
    if is_compact(ui.ctx()) { 27.0 } else { 36.0 }
}

/// A page that fills the window.
pub fn screen<T>(context: &Context, name: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let room = context.content_rect().size();
    let filling = |ui: &mut Ui| {
        ui.set_min_size(room);
        add(ui)
    };
    Floating { id: Id::unique(name), room, takes_clicks: true }.show(context, |_| Pos2::ZERO, filling).1
}

/// A page in the middle of the window, which it dims. No other may have its `title`.
pub fn dialog<T>(context: &Context, title: &str, width: f32, add: impl FnOnce(&mut Ui) -> T) -> T {
    let screen = context.content_rect();
    let behind = context.layer_painter(LayerId::new(Order::Background, Id::unique("dimming")));
    behind.rect_filled(screen, 0, tint(INK.faded(0.55)));
    let room = vec2(width, 760.0).min(screen.size() - Vec2::splat(2.0 * BORDER));
    let (padding, size) = if is_compact(context) { (10, 20.0) } else { (18, 26.0) };
    let framed = |ui: &mut Ui| {
        let shown = theme::panel().fill(tint(INK)).corner_radius(10).inner_margin(padding).show(ui, |ui| {
            ui.take_available_width();
            ui.vertical_centered(|ui| ui.label(bold(title, size, GOLD)));
            ui.add_space(f32::from(padding) - 8.0);
            add(ui)
        });
        step_through_rows(context);
        shown.inner
    };
    let floating = Floating { id: Id::unique(("dialog", title)), room, takes_clicks: true };
    floating.show(context, |size| (screen.center() - size / 2.0).max(Pos2::ZERO), framed).1
}

/// A dialog with only a sentence.
pub fn curtain(frame: &mut Frame, title: &str, detail: &str) {
    frame.ui(|ui| dialog(ui.ctx(), title, 420.0, |ui| sentence(ui, detail, PAPER)));
}

pub fn sentence(ui: &mut Ui, words: &str, colour: fogline_engine::Colour) {
    ui.vertical_centered(|ui| ui.label(text(words, 14.0, colour)));
}

/// The part of a dialog that scrolls if it must. It leaves `below` points for what follows.
pub fn scrolling<T>(ui: &mut Ui, below: f32, add: impl FnOnce(&mut Ui) -> T) -> T {
    let height = (ui.available_height() - below).max(row_height(ui));
    ScrollArea::vertical().max_height(height).min_scrolled_height(0.0).show(ui, add).inner
}

/// A button as wide as its menu. Returns whether it was pressed.
pub fn button(ui: &mut Ui, label: &str) -> bool {
    follow(ui.add_sized([ui.available_width(), row_height(ui)], Button::new(label))).clicked()
}

/// Buttons side by side. Returns the index of the one that was pressed.
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.columns(labels.len(), |columns| {
        let pressed = columns.iter_mut().zip(labels).map(|(ui, label)| button(ui, label));
        pressed.enumerate().fold(None, |found, (index, is_pressed)| found.or(is_pressed.then_some(index)))
    })
}

/// A row with a name at its left, and its value between two arrows. Returns -1 or 1 if the player has stepped it, or else 0.
pub fn stepper(ui: &mut Ui, label: &str, value: &str) -> i32 {
    let size = vec2(ui.available_width(), row_height(ui));
    let row = follow(ui.add(Button::new((label, egui::Atom::grow())).min_size(size)));
    let mut step = i32::from(row.clicked());
    if row.has_focus() {
        let filter = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(row.id, filter));
        let presses = |key| ui.input(|input| input.num_presses(key)) as i32;
        step += presses(Key::ArrowRight) - presses(Key::ArrowLeft);
    }
    let field = row.rect.with_min_x(row.rect.right() - (0.55 * size.x).min(230.0));
    let colour = tint(if row.has_focus() { GOLD } else { PAPER });
    for (arrow, side, way) in [("◀", Align2::LEFT_CENTER, -1), ("▶", Align2::RIGHT_CENTER, 1)] {
        let rect: Rect = side.align_size_within_rect(Vec2::splat(size.y), field);
        let response = ui.interact(rect, row.id.with(way), Sense::CLICK);
        let colour = if response.hovered() { tint(GOLD) } else { colour.gamma_multiply(0.6) };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, arrow, egui::FontId::proportional(13.0), colour);
        step += way * i32::from(response.clicked());
    }
    let value = egui::Label::new(egui::RichText::new(value).color(colour)).truncate();
    ui.place(field.shrink2(vec2(size.y, 0.0)), value);
    step.signum()
}

/// A [`stepper`] through `choices`, which goes round. Returns whether `value` has changed.
pub fn choice<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    choices: &[T],
    name: impl Fn(&T) -> String,
) -> bool {
    let step = stepper(ui, label, &name(value));
    if step == 0 || choices.is_empty() {
        return false;
    }
    let next = choices.iter().position(|own| own == value).map_or(0, |index| index as i32 + step);
    let next = &choices[next.rem_euclid(choices.len() as i32) as usize];
    std::mem::replace(value, next.clone()) != *next
}

/// A [`stepper`] through rising numbers, which stops at their ends. Returns whether `value` has changed.
pub fn number<T: Copy + PartialOrd>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    steps: &[T],
    name: impl Fn(T) -> String,
) -> bool {
    let next = match stepper(ui, label, &name(*value)) {
        0 => None,
        1 => steps.iter().find(|&own| own > value),
        _ => steps.iter().rfind(|&own| own < value),
    };
    next.map(|&next| *value = next).is_some()
}
