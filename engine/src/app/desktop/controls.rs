//! Applies what a game and its interface ask of the window: its title, icon, size, cursor, input method and clipboard.

use std::sync::Arc;

use fogline_map::picture::Picture;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, CustomCursor, Icon, Window};

use super::platform::DesktopWindow;
use crate::app::{Cursor, Driver, WindowOptions};

pub(super) struct Controls {
    /// It borrows the window's connection, so it has to be dropped first. Only its clipboard is used, which works on Wayland too.
    #[cfg(feature = "egui")]
    clipboard: Option<egui_winit::State>,
    #[cfg(feature = "egui")]
    caret: Option<fogline_map::rect::Rect>,
    window: Arc<Window>,
    cursor: Cursor,
    is_confined: bool,
}

pub(super) fn icon_of(picture: &Option<Arc<Picture>>) -> Option<Icon> {
    let picture = picture.as_ref().filter(|picture| !picture.is_empty())?;
    Icon::from_rgba(picture.to_vec(), picture.width(), picture.height()).ok()
}

impl Controls {
    pub(super) fn new(window: Arc<Window>) -> Self {
        Self {
            #[cfg(feature = "egui")]
            clipboard: None,
            #[cfg(feature = "egui")]
            caret: None,
            window,
            cursor: Cursor::default(),
            is_confined: false,
        }
    }

    /// Applies the options that differ from the `old`.
    pub(super) fn change(&self, desktop: &DesktopWindow, old: &WindowOptions, new: &WindowOptions) {
        if new.title != old.title {
            self.window.set_title(&new.title);
        }
        if new.icon != old.icon {
            self.window.set_window_icon(icon_of(&new.icon));
        }
        if new.fullscreen != old.fullscreen {
            desktop.set_fullscreen(new.fullscreen, new);
        } else if new.monitor != old.monitor {
            desktop.move_to_monitor(new);
        }
        if new.size != old.size {
            _ = self.window.request_inner_size(LogicalSize::new(new.size.x.max(1), new.size.y.max(1)));
        }
    }

    /// Reads the desktop's clipboard, if the player has just asked to paste.
    #[cfg(feature = "egui")]
    pub(super) fn before_frame(&mut self, driver: &mut Driver) {
        if driver.interface.wants_to_paste() {
            driver.interface.clipboard = self.clipboard().clipboard_text().unwrap_or_default();
        }
    }

    pub(super) fn after_frame(&mut self, events: &ActiveEventLoop, driver: &mut Driver, has_focus: bool) {
        let over_interface: Option<Cursor> = cfg_select! {
            feature = "egui" => self.serve_interface(&mut driver.interface),
            _ => None,
        };
        let cursor = over_interface.as_ref().unwrap_or(&driver.window.cursor);
        if *cursor != self.cursor {
            self.cursor = cursor.clone();
            self.show_cursor(events);
        }
        // The pointer is let go with the focus, or the player could not reach another window.
        let confines = driver.window.confines_cursor && has_focus;
        if confines != self.is_confined {
            let grabbed =
                self.window.set_cursor_grab(if confines { CursorGrabMode::Confined } else { CursorGrabMode::None });
            // On X11 it fails while the window manager has the pointer, so it is tried again.
            if !matches!(grabbed, Err(winit::error::ExternalError::Os(_))) {
                self.is_confined = confines;
            }
        }
    }

    fn show_cursor(&self, events: &ActiveEventLoop) {
        self.window.set_cursor_visible(self.cursor != Cursor::Hidden);
        match &self.cursor {
            Cursor::System(icon) => self.window.set_cursor(*icon),
            Cursor::Picture(picture, hotspot) => {
                let sides = [picture.width(), picture.height(), hotspot.x, hotspot.y];
                let [width, height, x, y] = sides.map(|side| side.try_into().unwrap_or(u16::MAX));
                match CustomCursor::from_rgba(picture.to_vec(), width, height, x, y) {
                    Ok(source) => self.window.set_cursor(events.create_custom_cursor(source)),
                    Err(fault) => log::error!("the cursor's picture cannot be used: {fault}"),
                }
            }
            Cursor::Hidden => {}
        }
    }

    /// Gives the cursor that egui wants, while the pointer is over it.
    #[cfg(feature = "egui")]
    fn serve_interface(&mut self, interface: &mut crate::ui::Interface) -> Option<Cursor> {
        use winit::dpi::{PhysicalPosition, PhysicalSize};

        if std::mem::take(&mut interface.requests.has_copied) {
            self.clipboard().set_clipboard_text(interface.clipboard.clone());
        }
        let caret = interface.requests.caret;
        // An input method swallows keys, so it is on only while a field has the focus.
        if caret.is_some() != self.caret.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(caret) = caret.filter(|_| caret != self.caret) {
            let (corner, size) = (caret.min, caret.size());
            self.window
                .set_ime_cursor_area(PhysicalPosition::new(corner.x, corner.y), PhysicalSize::new(size.x, size.y));
        }
        self.caret = caret;
        interface.requests.cursor.map(Cursor::of_interface)
    }

    #[cfg(feature = "egui")]
    fn clipboard(&mut self) -> &mut egui_winit::State {
        let open =
            || egui_winit::State::new(Default::default(), egui::ViewportId::ROOT, &*self.window, None, None, None);
        self.clipboard.get_or_insert_with(open)
    }
}
