//! The tabs of the profiler's panel.

use egui::{Align, Color32, Label, Layout, RichText, Sense, Ui, vec2};
use fogline_map::spans::WAITING;

use super::figures::Figures;
use super::graph::{MISSED, ON_GPU, PART_COLOURS};
use super::{Panel, timeline};
use crate::timing::{
    BatchEnd, FrameProfile, Latency, LayerCost, OVERLAY, PARTS, PRESENT_WAIT, Profiler, Timing, bytes, count, millis,
};

const ROW: f32 = 15.0;
const LAYER_COLUMNS: [f32; 6] = [44.0, 36.0, 44.0, 36.0, 34.0, 56.0];
const DRAW_COLUMNS: [f32; 3] = [36.0, 44.0, 146.0];
const LATENCY_COLUMNS: [f32; 3] = [50.0; 3];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Layers,
    Cpu,
    Frame,
    Draws,
    Input,
}

impl Tab {
    pub(super) const ALL: [(Self, &str); 5] = [
        (Self::Layers, "Layers"),
        (Self::Cpu, "CPU"),
        (Self::Frame, "Frame"),
        (Self::Draws, "Draws"),
        (Self::Input, "Input"),
    ];
}

impl Panel {
    pub(super) fn show_tab(&mut self, ui: &mut Ui, profiler: &mut Profiler) {
        let Some((made, figures)) = self.figures.take() else { return };
        ui.spacing_mut().item_spacing.y = 1.0;
        let picked = self.picked();
        match (self.tab, &figures.frame) {
            (Tab::Layers, _) => self.layers(ui, &figures, profiler),
            (Tab::Cpu, _) => cpu(ui, &figures),
            (Tab::Frame, Some((frame, cause))) => self.frame(ui, frame, cause),
            (Tab::Draws, Some((frame, _))) => self.draws(ui, frame, profiler),
            (Tab::Frame | Tab::Draws, None) => _ = ui.weak("No frame has been timed."),
            (Tab::Input, _) => input(ui, &figures),
        }
        self.figures = (picked == self.picked()).then_some((made, figures));
    }

    fn layers(&mut self, ui: &mut Ui, figures: &Figures, profiler: &mut Profiler) {
        heading(ui, &figures.caption, LayerCost::COLUMNS, LAYER_COLUMNS);
        let total = LayerCost::total(&figures.layers);
        row(ui, total.cells().map(|cell| RichText::new(cell).strong()), LAYER_COLUMNS, |ui| {
            ui.strong("total");
            if let Some(ms) = self.full_gpu_ms.filter(|_| profiler.hidden().next().is_some()) {
                ui.weak(format!("was {ms:.2} ms"));
            }
        });
        for line in LayerCost::table(&figures.layers) {
            let name = &*line.layer.name;
            let bar = ui.painter().add(egui::Shape::Noop);
            let rect = row(ui, line.cells.map(RichText::new), LAYER_COLUMNS, |ui| {
                ui.add_space(if line.is_member { 12.0 } else { 0.0 });
                if !line.layer.members.is_empty() {
                    ui.label(RichText::new(line.title).italics()).on_hover_text(name);
                    return;
                }
                let mut shows = !profiler.hidden().any(|hidden| hidden == name);
                if ui.checkbox(&mut shows, line.title).changed() {
                    if profiler.hidden().next().is_none() {
                        self.full_gpu_ms = total.gpu_ms;
                    }
                    profiler.set_hidden(name, !shows);
                    self.switched_at = profiler.frame_number() + 1;
                }
            });
            let share = line.gpu_ms.zip(total.gpu_ms).map_or(0.0, |(own, all)| own / all.max(1e-9)) as f32;
            let share = rect.with_max_x(rect.left() + share * rect.width());
            ui.painter().set(bar, egui::Shape::rect_filled(share, 0.0, ON_GPU.gamma_multiply(0.2)));
        }
        if let Some(own) = figures.frame.as_ref().and_then(|(frame, _)| frame.gpu_time(OVERLAY)) {
            heading(ui, "this panel, besides", [&millis(own), "", "", "", "", ""], LAYER_COLUMNS);
        }
        if total.gpu_ms.is_none() && figures.frame.is_some() {
            ui.colored_label(
                MISSED,
                match (profiler.has_timestamps(), profiler.timing()) {
                    (false, _) => "GPU times are unavailable: this adapter has no timestamp queries.",
                    (true, Timing::CpuAndGpu) => {
                        "GPU times are unavailable: the driver's timestamps are zero or absurd."
                    }
                    (true, _) => "The GPU is not being timed.",
                },
            );
        }
    }

    fn frame(&mut self, ui: &mut Ui, frame: &FrameProfile, cause: &str) {
        ui.horizontal(|ui| {
            ui.strong(format!("Frame {}: {} ms", frame.number, millis(frame.time)));
            ui.checkbox(&mut self.skips_wait, "zoom to the CPU's work");
        });
        ui.label(cause);
        ui.add_space(4.0);
        timeline::show(ui, frame, self.skips_wait);
        for event in &frame.events {
            ui.label(format!("{} ms: {}", millis(event.at.saturating_duration_since(frame.start)), event.what));
        }
        if self.frozen.is_none() {
            ui.weak("Click a bar of the graph to freeze it, and see that frame.");
        }
    }

    fn draws(&mut self, ui: &mut Ui, frame: &FrameProfile, profiler: &mut Profiler) {
        let on_frame = frame.draws.iter().filter(|draw| draw.ended != BatchEnd::Offscreen).count();
        let before = profiler.draw_limit().unwrap_or(on_frame).min(on_frame);
        let mut shown = before;
        let older = self.frozen.as_ref().map(|frozen| frozen.last).filter(|&last| last != frame.number);
        ui.horizontal(|ui| match older {
            Some(last) if ui.button("Go to the frame on the screen").clicked() => self.pick(profiler, last),
            Some(_) => _ = ui.weak("Only that one can be stepped through."),
            None => {
                shown = shown.saturating_sub(ui.button("◀").clicked().into());
                shown = (shown + usize::from(ui.button("▶").clicked())).min(on_frame);
                ui.add(egui::Slider::new(&mut shown, 0..=on_frame).show_value(false));
                ui.label(format!("{shown} of {on_frame} draws are shown"));
            }
        });
        heading(ui, &format!("frame {}", frame.number), ["quads", "pixels", "it ends as"], DRAW_COLUMNS);
        let mut place = 0;
        for draw in &frame.draws {
            let is_on_frame = draw.ended != BatchEnd::Offscreen;
            place += usize::from(is_on_frame);
            // A frame may have thousands.
            if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, vec2(1.0, ROW))) {
                ui.allocate_space(vec2(0.0, ROW));
                continue;
            }
            let pixels = draw.pixels.map_or("–".into(), |pixels| count(pixels.round()));
            let cells = [count(draw.quads.into()), pixels, draw.ended.to_string()].map(RichText::new);
            row(ui, cells, DRAW_COLUMNS, |ui| {
                let number = if is_on_frame { format!("{place}  ") } else { String::new() };
                let button =
                    egui::Button::selectable(is_on_frame && place == shown && older.is_none(), number + &draw.layer);
                if ui.add_enabled(is_on_frame, button.small()).on_hover_text(draw.kind).clicked() && older.is_none() {
                    shown = place;
                }
            });
        }
        if shown != before {
            if self.frozen.is_none() {
                self.freeze(profiler, profiler.frame_number());
            }
            profiler.set_draw_limit(Some(shown).filter(|&shown| shown < on_frame));
        }
    }
}

fn cpu(ui: &mut Ui, figures: &Figures) {
    ui.spacing_mut().item_spacing.x = 16.0;
    ui.columns_const(|[left, right]| {
        heading(left, &figures.caption, ["ms"], [36.0]);
        heading(right, "", ["ms"], [36.0]);
        for ((name, part), colour) in PARTS.into_iter().zip(&figures.parts).zip(PART_COLOURS) {
            if name == PRESENT_WAIT && part.time.is_zero() {
                continue;
            }
            let ui = if name.starts_with(WAITING) { &mut *right } else { &mut *left };
            row(ui, [millis(part.time).into()], [36.0], |ui| mark(ui, colour, name));
            for &(name, time) in &part.spans {
                row(ui, [RichText::new(millis(time)).weak()], [36.0], |ui| {
                    ui.add_space(24.0);
                    ui.weak(name);
                });
            }
        }
        let Some((FrameProfile { stats, number, .. }, _)) = &figures.frame else { return };
        heading(right, &format!("frame {number}"), [], []);
        let counters = [
            ("draws", stats.draws.to_string()),
            ("quads", stats.instances.to_string()),
            ("chunks, and culled", format!("{}, {}", stats.chunks, stats.culled_chunks)),
            ("uploaded", bytes(stats.upload_bytes as f64)),
            ("GPU memory", bytes(stats.gpu_bytes as f64)),
        ];
        for (name, figure) in counters {
            row(right, [figure.into()], [64.0], |ui| _ = ui.label(name));
        }
        if !figures.events.is_empty() {
            heading(right, "last events", ["frames"], [40.0]);
        }
        for (what, frames) in &figures.events {
            row(right, [frames.to_string().into()], [24.0], |ui| _ = ui.label(what));
        }
    });
}

fn input(ui: &mut Ui, figures: &Figures) {
    heading(ui, "from reading an event, in ms", ["median", "worst", "frames"], LATENCY_COLUMNS);
    let names = ["to present, if draw takes it", "to present, if a tick takes it", "before that, unread for at most"];
    for (name, (times, frames)) in names.into_iter().zip(&figures.latency) {
        let time = |percent| if *frames > 0 { millis(times.percentile(percent)) } else { "–".into() };
        row(ui, [time(50), time(100), frames.to_string()].map(RichText::new), LATENCY_COLUMNS, |ui| _ = ui.label(name));
    }
    ui.add_space(8.0);
    ui.weak(Latency::LEAVES_OUT);
    ui.add_space(4.0);
    ui.weak("With vsync, the swapchain's queue adds up to a refresh for each frame of latency. Move the pointer or press keys for samples.");
}

fn mark(ui: &mut Ui, colour: Color32, name: &str) {
    ui.spacing_mut().item_spacing.x = 6.0;
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 0.0, colour);
    ui.label(name);
}

fn heading<const N: usize>(ui: &mut Ui, title: &str, names: [&str; N], widths: [f32; N]) {
    row(ui, names.map(|name| RichText::new(name).weak()), widths, |ui| _ = ui.weak(title));
}

/// A line of a table: `title` on the left, cut short if need be, and figures in columns of fixed widths on the right.
fn row<const N: usize>(ui: &mut Ui, cells: [RichText; N], widths: [f32; N], title: impl FnOnce(&mut Ui)) -> egui::Rect {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let mut child = |rect, layout| ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout));
    let mut right = whole.right();
    for (cell, width) in cells.into_iter().zip(widths).rev() {
        let rect = egui::Rect::from_x_y_ranges(right - width..=right, whole.y_range());
        child(rect, Layout::right_to_left(Align::Center)).add(Label::new(cell).extend());
        right -= width + 4.0;
    }
    let mut left = child(whole.with_max_x(right), Layout::left_to_right(Align::Center));
    left.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    title(&mut left);
    whole
}
