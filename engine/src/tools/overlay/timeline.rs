//! One frame as a timeline: its nested spans on the CPU, and below those, its layers on the GPU.

use std::time::Duration;

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use fogline_map::spans::{Timed, WAITING};
use web_time::Instant;

use super::graph::{EVENT, ON_GPU, PART_COLOURS};
use crate::timing::{FrameProfile, OVERLAY, PARTS, millis};

// In points.
const ROW: f32 = 15.0;
const GUTTER: f32 = 28.0;
const MOST_ROWS: usize = 4;
const OWN_SPAN: Color32 = Color32::from_rgb(0xd9, 0x9a, 0x6c);

/// With `skips_wait` it ends where the CPU's work does.
pub(super) fn show(ui: &mut Ui, frame: &FrameProfile, skips_wait: bool) {
    let mut open: Vec<Instant> = Vec::new();
    let mut bars: Vec<(usize, &str, &Timed, Color32)> = Vec::new();
    for span in frame.cpu.iter().filter(|span| span.name != WAITING) {
        open.retain(|&end| end > span.start);
        let colour = PARTS.iter().position(|&part| part == span.name).map_or(OWN_SPAN, |part| PART_COLOURS[part]);
        bars.extend((open.len() < MOST_ROWS).then_some((open.len(), span.name, span, colour)));
        open.push(span.end());
    }
    let gpu_row = bars.iter().map(|&(row, ..)| row + 1).max().unwrap_or(1);
    let colour_of = |layer| if layer == OVERLAY { PART_COLOURS[5] } else { ON_GPU };
    bars.extend(frame.passes().map(|(layer, pass)| (gpu_row, layer, pass, colour_of(layer))));
    let cpu_end = frame.cpu.iter().find(|span| span.name == WAITING && skips_wait && span.start > frame.start);
    let cpu_end = cpu_end.map_or(frame.start + frame.time, |wait| wait.start);
    let gpu_end = frame.passes().map(|(_, pass)| pass.end()).max().filter(|_| !skips_wait);
    let length = (gpu_end.unwrap_or(cpu_end).max(cpu_end) - frame.start).max(Duration::from_micros(1));

    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), ROW * (gpu_row + 2) as f32), Sense::hover());
    let (rect, font, weak) = (response.rect, FontId::proportional(10.0), ui.visuals().weak_text_color());
    let x_of = |at: Instant| {
        let share = at.saturating_duration_since(frame.start).div_duration_f32(length).min(1.0);
        rect.left() + GUTTER + (rect.width() - GUTTER) * share
    };
    let middle_of = |row: usize| rect.top() + ROW * (row as f32 + 0.5);
    for (row, name) in [(0, "CPU"), (gpu_row, "GPU")] {
        painter.text(pos2(rect.left(), middle_of(row)), Align2::LEFT_CENTER, name, font.clone(), weak);
    }
    for (share, align) in [(0.0, Align2::LEFT_CENTER), (0.5, Align2::CENTER_CENTER), (1.0, Align2::RIGHT_CENTER)] {
        let time = length.mul_f32(share);
        painter.text(
            pos2(x_of(frame.start + time), middle_of(gpu_row + 1)),
            align,
            millis(time) + " ms",
            font.clone(),
            weak,
        );
    }
    let mut hovered = None;
    for (row, name, span, colour) in bars {
        let bar = Rect::from_x_y_ranges(
            x_of(span.start)..=x_of(span.end()) - 0.5,
            middle_of(row) - 7.0..=middle_of(row) + 7.0,
        );
        if bar.width() > 0.0 {
            painter.rect_filled(bar, 0.0, colour);
        }
        if bar.width() > 14.0 {
            let ink = if colour.intensity() > 0.55 { Color32::BLACK } else { Color32::WHITE };
            let label = format!("{name} {}", millis(span.time));
            painter.with_clip_rect(bar).text(
                bar.left_center() + vec2(2.0, 0.0),
                Align2::LEFT_CENTER,
                label,
                font.clone(),
                ink,
            );
        }
        if response.hover_pos().is_some_and(|at| bar.expand2(vec2(0.5, 0.0)).contains(at)) {
            hovered = Some(format!("{name}: {} ms", millis(span.time)));
        }
    }
    for event in &frame.events {
        painter.vline(x_of(event.at), rect.top()..=rect.top() + 4.0, Stroke::new(2.0, EVENT));
    }
    if let Some(text) = hovered {
        response.on_hover_text_at_pointer(text);
    }
}
