//! The HUD's layout. Each panel takes the free room that is nearest to its place, so that none covers another.

use fogline_engine::egui::text::{LayoutJob, TextFormat};
use fogline_engine::egui::{self, Align, FontId, Id, Layout, Pos2, Rangef, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use fogline_engine::{Colour, Frame, glam};

use super::floating::Floating;
use super::theme::{self, bold_font};
use super::{GOLD, INK, Icon, PAPER, bold, text, tint};

pub const MARGIN: f32 = 12.0;
pub const KEY_LINE_HEIGHT: f32 = 26.0;
const GAP: f32 = 8.0;
/// A panel goes between two others if it has this much room there, and otherwise past them.
const LEAST_SPAN: f32 = 220.0;
const WIDEST_PANEL: f32 = 620.0;
/// The most room that a minimap takes, in points and as a share of the window.
const LARGEST_MINIMAP: (Vec2, f32) = (vec2(240.0, 180.0), 0.3);
const MINIMAP_RIM: f32 = 4.0;
const NOTICE_SECONDS: f64 = 5.0;
const NOTICE_ROWS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    TopLeft,
    Top,
    TopRight,
    BottomLeft,
    BottomRight,
}

impl Place {
    fn is_at_top(self) -> bool {
        matches!(self, Self::TopLeft | Self::Top | Self::TopRight)
    }
}

/// A line of news that shows for a few seconds.
pub struct Notice {
    pub text: String,
    pub colour: Colour,
    pub at_seconds: f64,
}

/// One frame's panels. Those that come first get the best places: the key line, then the corners, then banners.
pub struct Hud {
    /// The window, less its margins and the key line.
    room: Rect,
    screen: Rect,
    taken: Vec<Rect>,
}

impl Hud {
    pub fn new(frame: &Frame) -> Self {
        let screen = Rect::from_min_size(Pos2::ZERO, (frame.size().as_vec2() / frame.scale()).to_array().into());
        Self { room: screen.shrink(MARGIN), screen, taken: Vec::new() }
    }

    /// A line of inputs and what they do, along the bottom. It shows all that are `pinned`, and as many `others` as fit.
    pub fn key_line(&mut self, frame: &mut Frame, others: &[(String, &str)], pinned: &[(String, &str)]) {
        let bar = self.screen.with_min_y(self.screen.bottom() - KEY_LINE_HEIGHT);
        self.room.max.y -= KEY_LINE_HEIGHT;
        let add = |ui: &mut Ui| {
            let (bar, _) = ui.allocate_exact_size(bar.size(), Sense::hover());
            let painter = ui.painter();
            painter.rect_filled(bar, 0, tint(INK.faded(0.9)));
            let lay_out = |(input, word): &(String, &str)| {
                let mut job = LayoutJob::default();
                job.append(input, 0.0, TextFormat::simple(bold_font(13.0), tint(GOLD)));
                job.append(word, 6.0, TextFormat::simple(FontId::proportional(13.0), tint(PAPER)));
                painter.layout_job(job)
            };
            let mut free = bar.x_range().shrink(MARGIN);
            let top = bar.center().y - 8.0;
            for hint in pinned.iter().rev().map(lay_out) {
                free.max -= hint.size().x + 18.0;
                painter.galley(pos2(free.max + 18.0, top), hint, tint(PAPER));
            }
            for hint in others.iter().map(lay_out) {
                let width = hint.size().x;
                if width > free.span() {
                    break;
                }
                painter.galley(pos2(free.min, top), hint, tint(PAPER));
                free.min += width + 18.0;
            }
        };
        let floating = Floating { id: Id::unique("key line"), room: bar.size(), takes_clicks: false };
        frame.ui(|ui| floating.show(ui.ctx(), |_| bar.min, add));
    }

    /// A panel that only shows something: clicks on it reach the game. No other of this frame may have its `name`.
    pub fn panel<T>(&mut self, frame: &mut Frame, name: &str, place: Place, add: impl FnOnce(&mut Ui) -> T) -> T {
        self.show(frame, name, place, false, |ui| theme::panel().show(ui, add).inner).1
    }

    /// A panel with widgets to click on.
    pub fn widgets<T>(&mut self, frame: &mut Frame, name: &str, place: Place, add: impl FnOnce(&mut Ui) -> T) -> T {
        self.show(frame, name, place, true, |ui| theme::panel().inner_margin(6).show(ui, add).inner).1
    }

    /// The frame of a minimap, at the bottom right, for a map of this size. It returns its inside, in screen pixels, for the
    /// game to draw in. Clicks on it reach the game.
    pub fn minimap(&mut self, frame: &mut Frame, map_size: glam::Vec2) -> fogline_engine::Rect {
        let map_size = Vec2::from(map_size.to_array());
        let size = map_size * (LARGEST_MINIMAP.0.min(self.screen.size() * LARGEST_MINIMAP.1) / map_size).min_elem();
        let (outside, ()) = self.show(frame, "minimap", Place::BottomRight, false, |ui| {
            let (rect, _) = ui.allocate_exact_size(size + Vec2::splat(2.0 * MINIMAP_RIM), Sense::hover());
            // A little over the inside, so that rounding leaves no gap.
            for stroke in [Stroke::new(MINIMAP_RIM + 0.5, tint(INK)), theme::panel().stroke] {
                ui.painter().rect_stroke(rect, 6, stroke, egui::StrokeKind::Inside);
            }
        });
        let corner = glam::vec2(outside.left(), outside.top()) + MINIMAP_RIM;
        fogline_engine::Rect::new((corner * frame.scale()).round(), glam::vec2(size.x, size.y) * frame.scale())
    }

    /// A title and a sentence, at the top.
    pub fn banner(&mut self, frame: &mut Frame, (title, colour): (&str, Colour), detail: &str) {
        self.panel(frame, "banner", Place::Top, |ui| {
            let lines = [bold(title, 20.0, colour), text(detail, 14.0, PAPER)].map(|line| {
                let line = egui::WidgetText::from(line);
                let mut job = LayoutJob::clone(&line.into_layout_job(ui.style(), Default::default(), Align::Min));
                (job.wrap.max_width, job.halign) = (ui.available_width(), Align::Center);
                ui.painter().layout_job(job)
            });
            let width = lines[0].size().x.max(lines[1].size().x);
            for line in lines {
                let (rect, _) = ui.allocate_exact_size(vec2(width, line.size().y), Sense::hover());
                ui.painter().galley(rect.center_top(), line, tint(PAPER));
            }
        });
    }

    /// Shows a notice at the bottom left, until it is old at the time `seconds`.
    pub fn notice(&mut self, frame: &mut Frame, notice: &Notice, seconds: f64) {
        let opacity = (2.0 * (NOTICE_SECONDS - (seconds - notice.at_seconds))).min(1.0) as f32;
        if opacity > 0.0 {
            self.show(frame, "notice", Place::BottomLeft, false, |ui| {
                ui.set_opacity(opacity);
                theme::panel().show(ui, |ui| {
                    let (font, width) = (FontId::proportional(14.0), ui.available_width().min(430.0));
                    let mut job = LayoutJob::simple(notice.text.clone(), font, tint(notice.colour), width);
                    job.wrap.max_rows = NOTICE_ROWS;
                    ui.label(ui.painter().layout_job(job));
                });
            });
        }
    }

    /// Whether a disc would touch one of the panels so far.
    pub fn covers(&self, middle: glam::Vec2, radius: f32) -> bool {
        self.taken.iter().any(|panel| panel.expand(radius).contains(middle.to_array().into()))
    }

    fn show<T>(
        &mut self,
        frame: &mut Frame,
        name: &str,
        place: Place,
        takes_clicks: bool,
        add: impl FnOnce(&mut Ui) -> T,
    ) -> (Rect, T) {
        let span = self.span(place);
        let room = vec2(span.span().min(WIDEST_PANEL), self.room.height());
        let floating = Floating { id: Id::unique(name), room, takes_clicks };
        let shown = frame.ui(|ui| floating.show(ui.ctx(), |size| self.corner(place, span, size), add));
        self.taken.push(shown.0);
        shown
    }

    /// The stretch of its edge that a panel has to itself, once it is past any that are in its own place.
    fn span(&self, place: Place) -> Rangef {
        let (whole, middle) = (self.room.x_range(), self.room.center().x);
        let edge = if place.is_at_top() { self.room.top() + 1.0 } else { self.room.bottom() - 1.0 };
        let mut span = whole;
        for other in self.taken.iter().filter(|other| other.y_range().contains(edge)) {
            let (is_left, is_right) = (other.left() < whole.min + 1.0, other.right() > whole.max - 1.0);
            match place {
                Place::TopLeft | Place::BottomLeft if !is_left => span.max = span.max.min(other.left() - GAP),
                Place::TopRight | Place::BottomRight if !is_right => span.min = span.min.max(other.right() + GAP),
                Place::Top if other.center().x < middle && is_left => span.min = span.min.max(other.right() + GAP),
                Place::Top if is_right => span.max = span.max.min(other.left() - GAP),
                _ => {}
            }
        }
        if span.span() < LEAST_SPAN { whole } else { span }
    }

    /// Slides a panel from its edge towards the opposite one, until it is clear of the others.
    fn corner(&self, place: Place, span: Rangef, size: Vec2) -> Pos2 {
        let left = match place {
            Place::TopLeft | Place::BottomLeft => span.min,
            Place::Top => (self.room.center().x - size.x / 2.0).min(span.max - size.x).max(span.min),
            Place::TopRight | Place::BottomRight => span.max - size.x,
        };
        let top = if place.is_at_top() { self.room.top() } else { self.room.bottom() - size.y };
        let mut rect = Rect::from_min_size(pos2(left, top), size);
        for _ in &self.taken {
            if let Some(other) = self.taken.iter().find(|other| other.expand(GAP / 2.0).intersects(rect)) {
                let top = if place.is_at_top() { other.bottom() + GAP } else { other.top() - GAP - size.y };
                rect = Rect::from_min_size(pos2(left, top), size);
            }
        }
        pos2(left, rect.top().min(self.screen.bottom() - size.y).max(0.0))
    }
}

/// A row of a legend: a sign, what it means, and a figure or nothing.
pub fn legend_row(ui: &mut Ui, name: &str, figure: &str, sign: impl FnOnce(Icon)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.allocate_ui_with_layout(vec2(136.0, 22.0), Layout::left_to_right(Align::Center), |ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::hover());
        sign(Icon { painter: ui.painter(), middle: rect.center(), colour: PAPER });
        ui.label(text(name, 13.0, PAPER));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(bold(figure, 12.0, GOLD)));
    });
}
