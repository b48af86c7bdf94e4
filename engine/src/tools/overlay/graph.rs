//! The graph of frame times: a bar for each frame, with its parts from the bottom up.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Color32, FontId, Mesh, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::timing::{FrameProfile, FrameTimes, HISTORY, PARTS, millis};

const HEIGHT: f32 = 56.0;
pub(super) const MISSED: Color32 = Color32::from_rgb(0xff, 0x5c, 0x50);
pub(super) const EVENT: Color32 = Color32::WHITE;
pub(super) const ON_GPU: Color32 = Color32::from_rgb(0x4f, 0xd8, 0xd0);
/// For each of [`PARTS`].
pub(super) const PART_COLOURS: [Color32; PARTS.len()] = [
    Color32::from_rgb(0xf0, 0x8a, 0xd0),
    Color32::from_rgb(0xff, 0xc9, 0x4d),
    Color32::from_rgb(0x5a, 0xa9, 0xff),
    Color32::from_rgb(0xb5, 0x8c, 0xff),
    Color32::from_rgb(0x6f, 0xdc, 0x8c),
    Color32::from_rgb(0xa8, 0xa0, 0x94),
    Color32::from_rgb(0x2f, 0x8f, 0x8c),
    Color32::from_rgb(0x4a, 0x66, 0x70),
    Color32::from_rgb(0x56, 0x61, 0x75),
    Color32::from_rgb(0x39, 0x41, 0x50),
];

#[derive(Default)]
pub(super) struct Graph(VecDeque<Bar>);

struct Bar {
    number: u64,
    time: Duration,
    parts: [Duration; PARTS.len()],
    has_events: bool,
}

impl Graph {
    /// Adds the frames that it lacks.
    pub(super) fn follow<'a>(&mut self, frames: impl Iterator<Item = &'a FrameProfile>) {
        let known = self.0.back().map(|bar| bar.number);
        self.0.extend(frames.filter(|frame| Some(frame.number) > known).map(|frame| Bar {
            number: frame.number,
            time: frame.time,
            parts: PARTS.map(|part| frame.cpu_time(part)),
            has_events: !frame.events.is_empty(),
        }));
        self.0.drain(..self.0.len().saturating_sub(HISTORY));
    }

    /// Returns the number of the frame that is being clicked.
    pub(super) fn show(&self, ui: &mut Ui, budget: Duration, picked: Option<u64>) -> Option<u64> {
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
        let (rect, width) = (response.rect, response.rect.width() / HISTORY as f32);
        let median = self.0.iter().map(|bar| bar.time).collect::<FrameTimes>().percentile(50);
        let top = (2 * budget.max(median)).max(Duration::from_micros(1));
        let y_of = |time: Duration| rect.bottom() - HEIGHT * time.div_duration_f32(top).min(1.0);
        let right_of = |age: usize| rect.right() - age as f32 * width;

        // One mesh with no soft edges, so that the bars meet with no seam.
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(rect, Color32::from_black_alpha(128));
        for (age, bar) in self.0.iter().rev().enumerate() {
            let mut band = |low: f32, high: f32, colour: Color32| {
                if low - high > 0.3 {
                    mesh.add_colored_rect(Rect::from_x_y_ranges(right_of(age + 1)..=right_of(age), high..=low), colour);
                }
            };
            let mut below = Duration::ZERO;
            for (part, colour) in bar.parts.into_iter().zip(PART_COLOURS) {
                band(y_of(below), y_of(below + part), colour);
                below += part;
            }
            if FrameTimes::is_missed(bar.time, budget) {
                band(y_of(bar.time) + 3.0, y_of(bar.time), MISSED);
            }
            if bar.has_events {
                band(rect.bottom(), rect.bottom() - 3.0, EVENT);
            }
        }
        painter.add(mesh);
        painter.hline(rect.x_range(), y_of(budget), Stroke::new(1.0, Color32::from_white_alpha(160)));
        let label = format!("budget {} ms", millis(budget));
        let colour = ui.visuals().text_color();
        let label = painter.layout_no_wrap(label, FontId::proportional(10.0), colour);
        let backing = Rect::from_min_size(rect.left_top(), label.size() + vec2(6.0, 2.0));
        painter.rect_filled(backing, 0.0, Color32::from_black_alpha(160));
        painter.galley(backing.min + vec2(3.0, 1.0), label, colour);
        if let Some(age) = self.0.iter().rev().position(|bar| Some(bar.number) == picked) {
            let x = right_of(age) - width / 2.0;
            let arrow = vec![pos2(x - 4.0, rect.top()), pos2(x + 4.0, rect.top()), pos2(x, rect.top() + 6.0)];
            painter.vline(x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
            painter.add(egui::Shape::convex_polygon(arrow, Color32::WHITE, Stroke::NONE));
        }

        // A click takes the longest frame near it, since a bar is under two points wide. A drag is exact.
        let age = ((rect.right() - response.interact_pointer_pos()?.x) / width) as usize;
        let reach = if response.dragged() && ui.input(|input| input.pointer.is_decidedly_dragging()) { 0 } else { 2 };
        let near = self.0.iter().rev().enumerate().filter(|(own, _)| own.abs_diff(age) <= reach);
        near.map(|(_, bar)| bar).max_by_key(|bar| bar.time).map(|bar| bar.number)
    }
}
