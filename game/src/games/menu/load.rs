//! The list of saves, and the question before one is deleted.

use fogline_engine::UiSheets;
use fogline_engine::egui::{
    Align, Button, Context, FocusDirection, Key, Label, Layout, Rect, Response, Sense, Ui, UiBuilder, vec2,
};
use fogline_engine::files::FileError;
use fogline_engine::web::{self, IN_BROWSER};

use super::saves::ListedSave;
use super::{Choice, Covers, MenuContext, Page, Shared};
use crate::save::Standing;
use crate::ui::menu::{button, buttons, dialog, follow, is_compact, row_height, scrolling, sentence};
use crate::ui::{GREY, PAPER, RED, bold, text, tint};

const DELETE_WIDTH: f32 = 76.0;
/// Only a browser has that button.
const DOWNLOAD_ROOM: f32 = if IN_BROWSER { 104.0 } else { 0.0 };
const PADDING: f32 = 5.0;

pub(super) fn show(egui: &Context, context: &MenuContext, shared: &mut Shared) -> Option<Choice> {
    dialog(egui, "Load", 620.0 + DOWNLOAD_ROOM, |ui| {
        shared.show_fault(ui);
        let saves = shared.saves.all(context.setup);
        if saves.is_empty() {
            sentence(ui, "There are no saves yet. A game is saved each minute, and when you leave it.", GREY);
        }
        let (mut choice, mut has_read) = (None, false);
        scrolling(ui, row_height(ui) + 12.0, |ui| {
            for (index, save) in saves.iter_mut().enumerate() {
                ui.horizontal(|ui| {
                    let size = vec2(ui.available_width() - DOWNLOAD_ROOM - DELETE_WIDTH - 4.0, height(ui));
                    ui.spacing_mut().item_spacing.x = 4.0;
                    let row = follow(ui.add(Button::new("").min_size(size)));
                    if ui.is_rect_visible(row.rect) {
                        // One in each frame, so that scrolling stays smooth.
                        if !save.is_read && !std::mem::replace(&mut has_read, true) {
                            save.read();
                        }
                        describe(ui, row.rect, save, &mut shared.covers);
                    }
                    if row.clicked() {
                        choice = Some(Choice::Ask(save.resume(context.setup)));
                    }
                    if IN_BROWSER && let Err(error) = offer_download(ui, &row, save) {
                        shared.fault = Some(error.to_string());
                    }
                    if follow(ui.add_sized([DELETE_WIDTH, size.y], Button::new("Delete"))).clicked() {
                        choice = Some(Choice::Open(Page::Delete(index)));
                    }
                });
            }
        });
        ui.add_space(4.0);
        if !IN_BROWSER {
            return button(ui, "Back").then_some(Choice::Back).or(choice);
        }
        match buttons(ui, &["Open a save or a Tiled map…", "Back"]) {
            Some(0) => web::choose_files(),
            Some(_) => return Some(Choice::Back),
            None => {}
        }
        choice
    })
}

fn offer_download(ui: &mut Ui, row: &Response, save: &mut ListedSave) -> Result<(), FileError> {
    let download = follow(ui.add_sized([DOWNLOAD_ROOM - 4.0, row.rect.height()], Button::new("Download")));
    // egui would go to Back, whose middle is nearer to the row's.
    if row.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowRight)) {
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        download.request_focus();
    }
    if download.clicked() {
        save.read();
        let (name, bytes) = save.file.portable()?;
        web::download(&name.replacen("wargame", save.game.name, 1), &bytes);
    }
    Ok(())
}

pub(super) fn confirm_deletion(
    egui: &Context,
    index: usize,
    context: &MenuContext,
    shared: &mut Shared,
) -> Option<Choice> {
    dialog(egui, "Delete this save?", 520.0, |ui| {
        let Some(save) = shared.saves.all(context.setup).get_mut(index) else { return Some(Choice::Back) };
        save.read();
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height(ui)), Sense::hover());
        describe(ui, rect, save, &mut shared.covers);
        let file = save.file.clone();
        sentence(ui, "It cannot be brought back.", PAPER);
        shared.show_fault(ui);
        ui.add_space(4.0);
        if buttons(ui, &["Keep it", "Delete it"])? == 1
            && let Err(error) = file.delete()
        {
            shared.fault = Some(error.to_string());
            return None;
        }
        shared.saves.forget();
        Some(Choice::Back)
    })
}

fn height(ui: &Ui) -> f32 {
    if is_compact(ui.ctx()) { 64.0 } else { 82.0 }
}

fn describe(ui: &mut Ui, rect: Rect, save: &ListedSave, covers: &mut Covers) {
    let inside = rect.shrink(PADDING);
    let frame = inside.with_max_x(inside.left() + inside.height() * 16.0 / 9.0);
    // A save with no picture has its game's, faintly.
    let faint = || Some(ui.sprite(covers.of(save.game)?, 0).tint(tint(GREY.faded(0.3))));
    if let Some(picture) = save.picture.as_ref().map(|sheet| ui.sprite(sheet, 0)).or_else(faint) {
        picture.corner_radius(3).paint_at(ui, frame);
    }
    let name = save.file.path.file_name().unwrap_or_default().to_string_lossy();
    let summary = match save.file.standing {
        Standing::Damaged => text(format!("{name} could not be opened"), 13.0, RED),
        _ if save.summary.is_empty() => text(name, 13.0, PAPER),
        _ => text(&save.summary, 13.0, PAPER),
    };
    let date = if save.file.standing == Standing::Earlier {
        format!("{} · earlier save", save.date)
    } else {
        save.date.clone()
    };
    let words = Rect::from_x_y_ranges(frame.right() + 10.0..=inside.right(), rect.center().y - 26.0..=rect.bottom());
    let mut ui = ui.new_child(UiBuilder::new().max_rect(words).layout(Layout::top_down(Align::Min)));
    ui.spacing_mut().item_spacing.y = 2.0;
    for line in [bold(save.game.title, 15.0, PAPER), summary, text(date, 13.0, GREY)] {
        ui.add(Label::new(line).truncate());
    }
}
