//! The toolbar: a row of buttons at the bottom left, each with an icon and its key.

use fogline_engine::Frame;
use fogline_engine::egui::{Align2, Button, FontId, Label, Sense, Ui, vec2};

use super::actions::first_key;
use super::menu::is_compact;
use super::theme::bold_font;
use super::{Action, GOLD, Hud, Icon, Keys, PAPER, Place, bold, tint};

const BUTTON_HEIGHT: f32 = 48.0;
const USUAL_WIDTH: f32 = 62.0;
const SPACING: f32 = 3.0;

/// A button that does what its action's key does.
#[derive(Clone, Copy)]
pub struct Tool {
    pub action: Action,
    pub icon: fn(Icon),
}

pub const fn actions_of<const N: usize>(tools: [Tool; N]) -> [Action; N] {
    let (mut actions, mut index) = ([tools[0].action; N], 1);
    while index < N {
        actions[index] = tools[index].action;
        index += 1;
    }
    actions
}

impl Hud {
    /// Returns the action whose button was clicked. Buttons that do not fit go on to another row.
    pub fn toolbar(
        &mut self,
        frame: &mut Frame,
        title: &str,
        tools: &[Tool],
        keys: &Keys,
        is_on: impl Fn(Action) -> bool,
    ) -> Option<Action> {
        self.toolbar_in_columns(frame, title, tools, tools.len(), keys, is_on)
    }

    /// A toolbar with at most this many columns, which keeps to the side of the map. A low window has no room for that.
    pub fn toolbar_in_columns(
        &mut self,
        frame: &mut Frame,
        title: &str,
        tools: &[Tool],
        most_columns: usize,
        keys: &Keys,
        is_on: impl Fn(Action) -> bool,
    ) -> Option<Action> {
        self.widgets(frame, "toolbar", Place::BottomLeft, |ui| {
            ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);
            let label_width = |tool: &Tool| {
                ui.painter().layout_no_wrap(tool.action.label.into(), label_font(), tint(PAPER)).size().x.ceil()
            };
            let needed = tools.iter().map(label_width).fold(0.0, f32::max) + 3.0;
            let room = ui.available_width() + SPACING;
            let most_columns = if is_compact(ui.ctx()) { tools.len() } else { most_columns };
            let rows = tools.len().div_ceil(((room / (needed + SPACING)) as usize).min(most_columns).max(1)).max(1);
            let columns = tools.len().div_ceil(rows).max(1);
            let width = (room / columns as f32 - SPACING).floor().min(USUAL_WIDTH.max(needed + 10.0)).max(needed);
            ui.set_width((width + SPACING) * columns as f32 - SPACING);
            ui.horizontal(|ui| {
                ui.add_space(SPACING);
                ui.add(Label::new(bold(title, 13.0, PAPER)).truncate());
            });
            let mut clicked = None;
            for row in tools.chunks(columns) {
                ui.horizontal(|ui| {
                    for tool in row {
                        if button(ui, tool, width, first_key(keys, tool.action), is_on(tool.action)) {
                            clicked = Some(tool.action);
                        }
                    }
                });
            }
            clicked
        })
    }
}

fn label_font() -> FontId {
    FontId::proportional(11.0)
}

fn button(ui: &mut Ui, tool: &Tool, width: f32, key: Option<String>, is_on: bool) -> bool {
    // It never takes the focus, which would keep the cursor keys from the game.
    let response = ui.add(Button::new("").selected(is_on).sense(Sense::CLICK).min_size(vec2(width, BUTTON_HEIGHT)));
    let (rect, painter, colour) = (response.rect, ui.painter(), if is_on { GOLD } else { PAPER });
    (tool.icon)(Icon { painter, middle: rect.center() - vec2(0.0, 6.0), colour });
    let foot = rect.center_bottom() - vec2(0.0, 3.0);
    painter.text(foot, Align2::CENTER_BOTTOM, tool.action.label, label_font(), tint(colour));
    // A longer name would run into the icon.
    if let Some(key) = key.filter(|key| key.chars().count() <= 2) {
        painter.text(rect.min + vec2(4.0, 2.0), Align2::LEFT_TOP, key, bold_font(11.0), tint(GOLD));
    }
    response.clicked()
}
