//! The pause menu.

use fogline_engine::egui::Context;

use super::{Choice, ControlsPage, MenuContext, Page, Request, Shared, Title};
use crate::ui::menu::{button, dialog, scrolling};

pub(super) fn show(egui: &Context, context: &MenuContext, shared: &Shared) -> Option<Choice> {
    let game = context.games.last()?;
    let (mode, beginning) = (game.setup.mode, game.beginning());
    let again = if beginning.is_some() { "Restart" } else { "New game" };
    let entries = [
        ("Resume", Choice::Ask(Request::Resume)),
        (again, Choice::Ask(Request::Start(beginning.unwrap_or_else(|| context.setup.for_game(mode)).into()))),
        ("Save", Choice::Ask(Request::Save)),
        ("Load", Choice::Open(Page::Load)),
        ("Controls", Choice::Open(Page::Controls(ControlsPage::of(mode)))),
        ("Settings", Choice::Open(Page::Settings)),
        ("Title screen", Choice::Open(Page::Title(Title::default()))),
        ("Save and quit", Choice::Ask(Request::Quit)),
    ];
    dialog(egui, "Paused", if shared.fault.is_some() { 560.0 } else { 300.0 }, |ui| {
        shared.show_fault(ui);
        scrolling(ui, 0.0, |ui| {
            entries.into_iter().fold(None, |chosen, (label, choice)| button(ui, label).then_some(choice).or(chosen))
        })
    })
}
