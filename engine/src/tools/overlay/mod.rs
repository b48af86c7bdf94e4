//! The profiler's panel: a graph of the last frames, and tabs of figures about them or about one that is picked.

mod figures;
mod graph;
mod tabs;
mod timeline;

use std::time::Duration;

use egui::{RichText, TextStyle, Ui};
use fogline_map::spans::span;
use glam::UVec2;
use web_time::Instant;

use super::Pacing;
use crate::input::InputEvent;
use crate::render::Canvas;
use crate::timing::{FrameProfile, FrameTimes, HISTORY, OVERLAY, Profiler, millis};
use crate::ui::Interface;
use figures::Figures;
use graph::Graph;
use tabs::Tab;

// In points.
const WIDTH: f32 = 440.0;
/// Until it is dragged.
const HEIGHT: f32 = 384.0;
const MARGIN: f32 = 12.0;
/// Games keep their scores above this, and their toolbars and notices below the panel's end.
const TOP: f32 = 96.0;
/// The panel shrinks in a window that is smaller than this.
const ROOM: glam::Vec2 = glam::vec2(WIDTH + 4.0 * MARGIN, HEIGHT + 4.0 * MARGIN);

/// Figures that changed at each frame could not be read.
const REFRESH: Duration = Duration::from_millis(250);
const ASSUMED_MILLIHERTZ: u32 = 60_000;

/// A panel with what a canvas's [`Profiler`] has measured. In a window, F3 shows one. It needs the feature `egui`, which
/// is on by default.
///
/// In a loop of your own, [`send`](Self::send) it the input, and run no ticks while it [is frozen](Self::is_frozen).
pub struct Overlay {
    /// How long a frame may take: the time between two refreshes of the display.
    pub budget: Duration,
    /// Lines to put under the adapter's name, such as the present mode.
    pub notes: Vec<String>,
    interface: Interface,
    last_drawn: Instant,
    panel: Panel,
}

#[derive(Default)]
struct Panel {
    tab: Tab,
    graph: Graph,
    figures: Option<(Instant, Figures)>,
    frozen: Option<Frozen>,
    stops_at_spike: bool,
    /// Whether the timeline ends with the CPU's work.
    skips_wait: bool,
    /// The first frame since a layer was switched. Means start there.
    switched_at: u64,
    /// The GPU's total before any layer was switched off.
    full_gpu_ms: Option<f64>,
}

/// The frames up to the one that is on the screen.
struct Frozen {
    frames: Vec<FrameProfile>,
    worst: Option<FrameProfile>,
    /// The number of the frame on the screen. It joins the others when the GPU's times for it come back.
    last: u64,
    picked: u64,
}

impl Overlay {
    /// A panel for a display that refreshes once in each `budget`.
    pub fn new(budget: Duration) -> Self {
        let (notes, interface, panel) = Default::default();
        Self { budget, notes, interface, last_drawn: Instant::now(), panel }
    }

    /// Keeps an event for its next frame, and returns what the game should get: no click that is on the panel, and no
    /// press while it is frozen.
    pub fn send(&mut self, event: InputEvent) -> impl Iterator<Item = InputEvent> + use<> {
        use InputEvent::{ButtonDown, KeyDown, PadMoved, Typed, Wheel};
        let is_press = matches!(event, KeyDown(_) | Typed(_) | ButtonDown(_) | Wheel(_) | PadMoved(_, 0.01..));
        let is_held_back = is_press && self.is_frozen();
        self.interface.send(event).filter(move |&own| own != event || !is_held_back)
    }

    /// Whether the user has frozen a frame. The game should then be drawn with no time passing.
    pub fn is_frozen(&self) -> bool {
        self.panel.frozen.is_some()
    }

    /// Draws it over the frame, at `scale` pixels to a point. Call it last, with the profiler timing.
    pub fn draw(&mut self, canvas: &mut Canvas, scale: f32) {
        let _span = span(OVERLAY);
        self.watch_for_spike(canvas.profiler());
        let scale = scale.min((canvas.size().as_vec2() / ROOM).min_element()).max(0.25);
        let frame_time = std::mem::replace(&mut self.last_drawn, Instant::now()).elapsed();
        let Self { budget, notes, interface, panel, .. } = self;
        let adapter = canvas.gpu().describe();
        let top = TOP.min(canvas.size().y as f32 / scale - ROOM.y + MARGIN);
        canvas.overlay(scale, |canvas| {
            let size = canvas.size();
            interface.add(size, scale, |ui| {
                let window =
                    egui::Window::new(RichText::new("Profiler").size(13.0).strong()).id(egui::Id::unique("profiler"));
                window
                    .default_pos([MARGIN, top])
                    .default_size([WIDTH, HEIGHT])
                    .resizable([false, true])
                    .title_frame(title_frame(ui))
                    .show(ui, |ui| {
                        ui.set_width(WIDTH);
                        make_compact(ui);
                        let margin = egui::Margin { top: 4, ..egui::Margin::ZERO };
                        egui::Panel::bottom("notes").frame(egui::Frame::new().inner_margin(margin)).show(ui, |ui| {
                            for note in [&adapter].into_iter().chain(&*notes) {
                                ui.add(egui::Label::new(RichText::new(note).small().weak()).truncate());
                            }
                        });
                        panel.show(ui, canvas.profiler_mut(), *budget);
                    });
            });
            interface.finish(canvas, frame_time);
        });
    }

    /// Undoes what has been done to the frames through it, for when it is no longer drawn: it shows all layers and draws
    /// again, and takes no more input.
    pub fn close(&mut self, profiler: &mut Profiler) {
        for layer in profiler.hidden().map(String::from).collect::<Vec<_>>() {
            profiler.set_hidden(&layer, false);
        }
        profiler.set_draw_limit(None);
        self.interface.hide();
        self.panel = Panel { tab: self.panel.tab, ..Panel::default() };
    }

    /// Freezes at the last frame, if the user waits for a slow one and that was.
    pub(super) fn watch_for_spike(&mut self, profiler: &Profiler) {
        let Some(frame) = profiler.newest_frame().filter(|_| self.panel.stops_at_spike) else { return };
        let usual = profiler.frames().map(|frame| frame.time).collect::<FrameTimes>().percentile(50);
        // New text makes the panel itself slow for a frame.
        let own_time = frame.time.saturating_sub(frame.cpu_time(OVERLAY));
        if self.panel.frozen.is_none() && FrameTimes::is_missed(own_time, usual.max(self.budget)) {
            self.panel.freeze(profiler, frame.number);
            (self.panel.stops_at_spike, self.panel.tab) = (false, Tab::Frame);
        }
    }

    pub(super) fn describe(&mut self, size: UVec2, pacing: Pacing) {
        let Pacing { present, frame_latency, millihertz, cap, present_key, debug_key } = pacing;
        let refresh = Duration::from_secs(1000) / millihertz.unwrap_or(ASSUMED_MILLIHERTZ);
        self.budget = cap.map_or(refresh, |cap| cap.max(refresh));
        let rate = millihertz.map_or("60 Hz assumed".into(), |rate| format!("{:.0} Hz", f64::from(rate) / 1e3));
        let cap = cap.map_or(String::new(), |cap| format!(", capped at {:.0}", 1.0 / cap.as_secs_f64()));
        let present_key = present_key.map_or(String::new(), |key| format!(" ({key})"));
        let debug_key = debug_key.map_or(String::new(), |key| format!("  {key}: debug views"));
        self.notes = vec![format!(
            "{}×{}, {present}{present_key}, frame latency {frame_latency}, {rate}{cap}.{debug_key}",
            size.x, size.y
        )];
    }
}

fn title_frame(ui: &Ui) -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin::symmetric(ui.spacing().window_margin.left, 0))
}

fn make_compact(ui: &mut Ui) {
    let style = ui.style_mut();
    for (text, font) in &mut style.text_styles {
        font.size = if *text == TextStyle::Small { 10.0 } else { 11.0 };
    }
    style.spacing.item_spacing = egui::vec2(6.0, 3.0);
    style.spacing.interact_size.y = 15.0;
    style.spacing.icon_width = 12.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
}

impl Panel {
    fn show(&mut self, ui: &mut Ui, profiler: &mut Profiler, budget: Duration) {
        self.refresh(profiler, budget);
        let Some((_, figures)) = &self.figures else { return };
        ui.columns(figures.headline.len(), |columns| {
            for (ui, (name, figure)) in columns.iter_mut().zip(&figures.headline) {
                ui.label(RichText::new(*name).weak());
                ui.label(RichText::new(figure).size(13.0).strong());
            }
        });
        if let Some(number) = self.graph.show(ui, budget, self.picked()) {
            self.pick(profiler, number);
        }
        ui.horizontal(|ui| self.show_buttons(ui, profiler));
        ui.separator();
        ui.horizontal(|ui| {
            for (tab, name) in Tab::ALL {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        self.refresh(profiler, budget);
        let area = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        area.show(ui, |ui| self.show_tab(ui, profiler));
    }

    fn show_buttons(&mut self, ui: &mut Ui, profiler: &mut Profiler) {
        let is_frozen = self.frozen.is_some();
        let button = egui::Button::new(if is_frozen { "Resume" } else { "Freeze" }).selected(is_frozen);
        if ui.add(button.min_size([60.0, 0.0].into())).clicked() {
            match self.frozen.take() {
                Some(_) => profiler.set_draw_limit(None),
                None => self.freeze(profiler, profiler.frame_number()),
            }
            self.figures = None;
        }
        ui.checkbox(&mut self.stops_at_spike, "at the next spike");
        let worst = self.frozen.as_ref().map_or_else(|| profiler.worst_frame(), |frozen| frozen.worst.as_ref());
        if let Some((number, time)) = worst.map(|frame| (frame.number, frame.time))
            && ui.button(format!("Worst of the last minute: {} ms", millis(time))).clicked()
        {
            self.pick(profiler, number);
        }
    }

    fn picked(&self) -> Option<u64> {
        self.frozen.as_ref().map(|frozen| frozen.picked)
    }

    fn freeze(&mut self, profiler: &Profiler, last: u64) {
        let (frames, worst) = (profiler.frames().cloned().collect(), profiler.worst_frame().cloned());
        (self.frozen, self.figures) = (Some(Frozen { frames, worst, last, picked: last }), None);
    }

    fn pick(&mut self, profiler: &mut Profiler, number: u64) {
        if self.frozen.is_none() {
            self.freeze(profiler, profiler.frame_number());
            self.tab = Tab::Frame;
        }
        if let Some(frozen) = self.frozen.as_mut().filter(|frozen| frozen.picked != number) {
            (frozen.picked, self.figures) = (number, None);
            profiler.set_draw_limit(None);
        }
    }

    /// Brings the graph up to date, and the figures if they are due.
    fn refresh(&mut self, profiler: &Profiler, budget: Duration) {
        let Some(frozen) = &mut self.frozen else {
            self.graph.follow(profiler.frames());
            self.figures.take_if(|(made, _)| made.elapsed() >= REFRESH || profiler.frames().len() < 8);
            let make = || Figures::of_recent(&profiler.frames().collect::<Vec<_>>(), self.switched_at, budget);
            self.figures.get_or_insert_with(|| (Instant::now(), make()));
            return;
        };
        let known = frozen.frames.last().map(|frame| frame.number);
        for late in profiler.frames().filter(|frame| Some(frame.number) > known && frame.number <= frozen.last) {
            frozen.frames.push(late.clone());
            self.figures = None;
        }
        frozen.frames.drain(..frozen.frames.len().saturating_sub(HISTORY));
        self.graph.follow(frozen.frames.iter());
        self.figures.get_or_insert_with(|| {
            let picked = frozen.frames.iter().chain(&frozen.worst).find(|frame| frame.number == frozen.picked);
            (Instant::now(), Figures::of_one(&frozen.frames.iter().collect::<Vec<_>>(), picked, budget))
        });
    }
}
