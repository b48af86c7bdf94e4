//! The title screen: a card for each game, over the picture of the one that has the focus.

use std::collections::HashMap;
use std::path::Path;

use fogline_engine::egui::emath::ease_in_ease_out;
use fogline_engine::egui::{
    self, Align, Align2, Button, Context, FontId, Label, Layout, Mesh, Rect, Response, Stroke, StrokeKind, Ui,
    UiBuilder, Vec2, pos2, vec2,
};
use fogline_engine::{Colour, Frame, Sheet, Sprite, UiSheets, View, glam, picture};

use super::new_game::best_times;
use super::{Choice, ControlsPage, MenuContext, NewGame, Page, Request, Shared};
use crate::games::{Beginning, GAMES, Mode};
use crate::save::Standing;
use crate::ui::menu::{follow, screen};
use crate::ui::{GOLD, INK, PAPER, RED, bold, stopwatch, text, tint};

const FADE_SECONDS: f32 = 0.25;

/// The games' pictures, each decoded when it is first shown.
#[derive(Default)]
pub(super) struct Covers(HashMap<&'static str, Option<Sheet>>);

impl Covers {
    pub fn of(&mut self, game: Mode) -> Option<&Sheet> {
        let decode = || Sheet::whole(picture::decode(Path::new(game.name), game.cover).ok()?).ok();
        self.0.entry(game.name).or_insert_with(decode).as_ref()
    }
}

#[derive(Default)]
pub(super) struct Title {
    /// The game whose picture fills the window.
    game: Mode,
    /// The one before it, and how much of that still shows.
    fading: Option<(Mode, f32)>,
    caption: Option<Caption>,
    /// For each game, on the map that it starts with.
    best_times: Option<Vec<Option<u32>>>,
}

/// What is said of the card or the button that has the focus.
struct Caption {
    game: Mode,
    heading: String,
    detail: String,
}

/// Where things go.
struct Plan {
    /// 1 in the smallest window.
    unit: f32,
    heading: Rect,
    caption: Rect,
    cards: Vec<Rect>,
    buttons: Rect,
}

impl Plan {
    fn of(window: Rect) -> Self {
        let unit = (0.5 + 0.5 * (window.size() / vec2(640.0, 360.0)).min_elem()).clamp(1.0, 2.0);
        let (gap, label) = (8.0 * unit, 22.0 * unit);
        let width = (window.width() - 36.0 * unit * unit).clamp(1.0, 900.0 * unit);
        let room =
            Rect::from_center_size(window.center(), vec2(width, (window.height() - 28.0 * unit * unit).max(1.0)));
        let buttons = room.with_min_y(room.bottom() - 30.0 * unit);
        let rows = if window.height() > window.width() { 2 } else { 1 };
        let columns = GAMES.len().div_ceil(rows);
        let width = ((room.width() + gap) / columns as f32 - gap).max(1.0);
        let size = vec2(width, width * 9.0 / 16.0 + label);
        let top = buttons.top() - gap / 2.0 - (size.y + gap) * rows as f32;
        let card = |index: usize| {
            let place = vec2((index % columns) as f32, (index / columns) as f32);
            Rect::from_min_size(pos2(room.left(), top) + place * (size + Vec2::splat(gap)), size)
        };
        let heading = room.with_max_y(room.top() + 76.0 * unit);
        let caption = Rect::from_x_y_ranges(room.x_range(), heading.bottom().min(top - gap)..=top - gap);
        Self { unit, heading, caption, cards: (0..GAMES.len()).map(card).collect(), buttons }
    }
}

impl Title {
    pub fn draw_backdrop(&mut self, frame: &mut Frame, covers: &mut Covers) {
        let (window, seconds) = (frame.size().as_vec2(), frame.seconds());
        frame.set_background(INK);
        for (game, opacity) in [(self.game, 1.0)].into_iter().chain(self.fading) {
            let Some(cover) = covers.of(game) else { continue };
            let size = cover.frame_size().as_vec2();
            frame.set_view(View::new(glam::Vec2::ZERO, (window / size).max_element()));
            frame.sprite(cover, Sprite::new(0, glam::Vec2::ZERO).tint(Colour::WHITE.faded(opacity)));
        }
        self.fading = self.fading.map(|(game, left)| (game, left - seconds / FADE_SECONDS)).filter(|own| own.1 > 0.0);
    }

    pub fn show(&mut self, egui: &Context, context: &MenuContext, shared: &mut Shared) -> Option<Choice> {
        let plan = Plan::of(egui.content_rect());
        let choice = screen(egui, "title", |ui| {
            shade(ui, &plan);
            let mut heading = child(ui, plan.heading, Layout::top_down(Align::Min));
            heading.label(bold("FOGLINE", 44.0 * plan.unit, GOLD).extra_letter_spacing(5.0 * plan.unit));
            // The first widget has the focus at the start: Continue, or else the first game.
            let continued = self.show_continue(ui, &plan, context, shared);
            let chosen = self.show_cards(ui, &plan, context, shared);
            let other = self.show_others(ui, &plan);
            self.show_caption(ui, &plan, shared);
            continued.or(chosen).or(other)
        });
        if let Some(caption) = self.caption.as_ref().filter(|caption| caption.game.name != self.game.name) {
            self.fading = Some((std::mem::replace(&mut self.game, caption.game), 1.0));
        }
        choice
    }

    /// It goes on with the game that was showing, or else with the newest save.
    fn show_continue(
        &mut self,
        ui: &mut Ui,
        plan: &Plan,
        context: &MenuContext,
        shared: &mut Shared,
    ) -> Option<Choice> {
        let newest = shared.saves.all(context.setup).iter_mut().find(|save| save.file.standing != Standing::Damaged);
        let is_possible = newest.is_some() || !context.games.is_empty();
        let mut own = ui.new_child(if is_possible { UiBuilder::new() } else { UiBuilder::new().disabled() });
        let response = button(&mut own, plan, 0, "Continue");
        if !response.has_focus() && !response.clicked() {
            return None;
        }
        let (game, details, request) = match (context.games.last(), newest) {
            (Some(open), _) => (open.setup.mode, [open.session.summary(), "In progress".into()], Request::Resume),
            (None, Some(save)) => {
                let request = save.resume(context.setup);
                (save.game, [save.summary.clone(), format!("Saved {}", save.date)], request)
            }
            (None, None) => return None,
        };
        let detail = details.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
        self.caption = Some(Caption { game, heading: format!("Continue: {}", game.title), detail });
        response.clicked().then_some(Choice::Ask(request))
    }

    fn show_cards(&mut self, ui: &mut Ui, plan: &Plan, context: &MenuContext, shared: &mut Shared) -> Option<Choice> {
        let best_time = |&game: &Mode| {
            let setup = context.setup.for_game(game);
            best_times(&setup).of(&Beginning::of(&setup).course(game))
        };
        let best_times = self.best_times.get_or_insert_with(|| GAMES.iter().map(best_time).collect());
        let mut choice = None;
        for ((&game, &rect), best) in GAMES.iter().zip(&plan.cards).zip(best_times) {
            let response = card(ui, rect, plan.unit, game, shared.covers.of(game));
            if response.has_focus() {
                let best = best.map_or(String::new(), |ticks| format!(" Your best time is {}.", stopwatch(ticks)));
                self.caption =
                    Some(Caption { game, heading: game.title.into(), detail: format!("{}.{best}", game.about) });
            }
            if response.clicked() {
                choice = Some(match game.options {
                    Some(_) => Choice::Open(Page::NewGame(NewGame::of(context.setup.for_game(game)).into())),
                    None => Choice::Ask(Request::Show(game)),
                });
            }
        }
        choice
    }

    fn show_others(&mut self, ui: &mut Ui, plan: &Plan) -> Option<Choice> {
        let others = [
            ("Load", "Resume any save, or delete an old one.", Choice::Open(Page::Load)),
            (
                "Controls",
                "Each game's keys, which you can change.",
                Choice::Open(Page::Controls(ControlsPage::of(self.game))),
            ),
            ("Settings", "The sound, the display and scrolling.", Choice::Open(Page::Settings)),
            ("Quit", "Every game in progress is saved.", Choice::Ask(Request::Quit)),
        ];
        let mut chosen = None;
        for (index, (label, detail, choice)) in (1..).zip(others) {
            let response = button(ui, plan, index, label);
            if response.has_focus() {
                self.caption = Some(Caption { game: self.game, heading: label.into(), detail: detail.into() });
            }
            chosen = chosen.or(response.clicked().then_some(choice));
        }
        chosen
    }

    fn show_caption(&self, ui: &mut Ui, plan: &Plan, shared: &Shared) {
        let mut ui = child(ui, plan.caption, Layout::bottom_up(Align::Min));
        if let Some(fault) = &shared.fault {
            let frame = egui::Frame::new().fill(tint(INK)).corner_radius(5).inner_margin(8);
            frame.show(&mut ui, |ui| ui.label(text(fault, 14.0, RED)));
        } else if let Some(caption) = &self.caption {
            ui.add(Label::new(text(&caption.detail, 10.0 + 4.0 * plan.unit, PAPER)).wrap());
            ui.label(bold(&caption.heading, 19.0 * plan.unit, PAPER));
        }
    }
}

fn child(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
}

/// Darkens the picture behind the heading, and behind all from the caption down.
fn shade(ui: &Ui, plan: &Plan) {
    const BANDS: u32 = 48;
    let window = ui.ctx().content_rect();
    let ramp = |y: f32, from: f32, length: f32| ease_in_ease_out(((y - from) / (length * plan.unit)).clamp(0.0, 1.0));
    let mut mesh = Mesh::default();
    for row in 0..=BANDS {
        let y = window.height() * row as f32 / BANDS as f32;
        let top = 0.72 * (1.0 - ramp(y, plan.heading.top(), 170.0));
        let bottom = 0.93 * ramp(y, plan.caption.bottom() - 130.0 * plan.unit, 150.0);
        let opacity = 1.0 - 0.9 * (1.0 - top) * (1.0 - bottom);
        for x in [window.left(), window.right()] {
            mesh.colored_vertex(pos2(x, y), tint(INK.faded(opacity)));
        }
        if row > 0 {
            mesh.add_triangle(2 * row - 2, 2 * row - 1, 2 * row);
            mesh.add_triangle(2 * row - 1, 2 * row, 2 * row + 1);
        }
    }
    ui.painter().add(mesh);
}

/// One of the five along the bottom.
fn button(ui: &mut Ui, plan: &Plan, index: usize, label: &str) -> Response {
    let gap = 8.0 * plan.unit;
    let size = vec2(((plan.buttons.width() + gap) / 5.0 - gap).max(1.0), plan.buttons.height());
    let rect = Rect::from_min_size(plan.buttons.min + vec2(index as f32 * (size.x + gap), 0.0), size);
    let label = egui::RichText::new(label).size(10.0 + 5.0 * plan.unit);
    // On a narrow screen the label needs the button's whole width.
    ui.spacing_mut().button_padding.x = 0.0;
    follow(ui.place(rect, Button::new(label).truncate()))
}

fn card(ui: &mut Ui, rect: Rect, unit: f32, game: Mode, cover: Option<&Sheet>) -> Response {
    let response = follow(ui.place(rect, Button::new("")));
    let (frame, has_focus) = (rect.with_max_y(rect.bottom() - 22.0 * unit), response.has_focus());
    if let Some(cover) = cover {
        let corners = egui::CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 };
        let light = if has_focus { Colour::WHITE } else { Colour::hex(0xdcdce2) };
        ui.sprite(cover, 0).corner_radius(corners).tint(tint(light)).paint_at(ui, frame);
    }
    let (middle, colour) = (rect.with_min_y(frame.bottom()).center(), if has_focus { GOLD } else { PAPER });
    let font = FontId::proportional(8.0 + 5.0 * unit);
    ui.painter().text(middle, Align2::CENTER_CENTER, game.title, font, tint(colour));
    if has_focus {
        ui.painter().rect_stroke(rect, 5, Stroke::new(2.0, tint(GOLD)), StrokeKind::Middle);
    }
    response
}
