//! The map viewer: a Tiled map or world in a window, with hot reload.

mod layers;
mod watch;

use std::fmt::Write;
use std::path::PathBuf;

use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Actions, Button, Cell, Colour, Frame, Game, Input, Key, Map, MapStyle, Rect, View, egui, tell};

use self::layers::LayerList;
use crate::maps::{Maps, print_warnings};
use crate::pan_zoom::PanZoom;
use crate::ui::{self, GOLD, Hud, KEY_LINE_HEIGHT, MARGIN, Notice, PAPER, Place, RED};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Quit,
    Fit,
    Layers,
    Grid,
    Shapes,
    Collisions,
    Parallax,
    Light,
}

/// Each action's letter, and its word in the key line.
const KEYS: [(Action, &str, &str); 8] = [
    (Action::Quit, "Q", "quit"),
    (Action::Fit, "F", "fit"),
    (Action::Layers, "L", "layers"),
    (Action::Grid, "G", "grid"),
    (Action::Shapes, "S", "shapes"),
    (Action::Collisions, "C", "collisions"),
    (Action::Parallax, "P", "parallax"),
    (Action::Light, "N", "light"),
];
const BACKDROP: Colour = Colour::hex(0x2b2e38);
/// In points.
const PANEL_WIDTH: f32 = 250.0;
const CLOSEST_ZOOM: f32 = 32.0;
/// In screen pixels.
const SMALLEST_GRID_CELL: f32 = 8.0;

pub struct Viewer {
    keys: Actions<Action>,
    maps: Maps,
    reloads: watch::Reloads,
    /// Why the files on the disk are not what is shown.
    fault: Option<String>,
    /// Made at the first frame, and by F, to fit the window.
    camera: Option<PanZoom>,
    layers: LayerList,
    hides_layers: bool,
    style: MapStyle,
    shows_grid: bool,
    notice: Option<Notice>,
    seconds: f64,
    /// The interface scale that the player has chosen.
    scale: f32,
}

impl Viewer {
    pub fn open(path: PathBuf, scale: f32) -> Result<Self, FileError> {
        let (maps, reloads) = watch::watch(path)?;
        let mut keys = Actions::from_iter([(Action::Quit, Key::Escape)]);
        for (action, letter, _) in KEYS {
            keys.bind(action, letter.chars());
        }
        let (fault, camera, layers, hides_layers, style, shows_grid, notice, seconds) = Default::default();
        let mut viewer = Self {
            keys,
            maps,
            reloads,
            fault,
            camera,
            layers,
            hides_layers,
            style,
            shows_grid,
            notice,
            seconds,
            scale,
        };
        viewer.style.shapes = true;
        viewer.on_load(None);
        Ok(viewer)
    }

    pub fn is_closed_by(&self, input: &Input) -> bool {
        self.keys.pressed(input, Action::Quit)
    }

    pub fn show(&mut self, frame: &mut Frame) {
        ui::fit_scale(frame, self.scale);
        self.seconds += f64::from(frame.seconds());
        self.follow_files();
        self.press_keys(frame);

        let camera = self.camera.get_or_insert_with(|| fitted(self.maps.frame, frame));
        camera.drag_buttons = &[Button::Left, Button::Middle, Button::Right];
        // With room around it, for what hangs over the edge and for moving out from under the panels.
        camera.set_map(self.maps.frame.grown(0.6 * self.maps.frame.size().max_element()));
        camera.update(frame);
        let (view, pointer) = (camera.view(), frame.input().pointer().map(|at| camera.to_world(at)));
        self.draw_world(frame, view, pointer);
        self.show_hud(frame, view.zoom / frame.scale(), pointer);
    }

    /// Lists the layers of newly loaded maps, and shows their first warning, or else `news`.
    fn on_load(&mut self, news: Option<&str>) {
        self.layers.apply(&mut self.maps);
        print_warnings(self.maps.warnings());
        let warning = self.maps.warnings().next().map(|warning| (warning.to_string(), GOLD));
        let said = warning.or(news.map(|news| (news.into(), PAPER)));
        self.notice = said.map(|(text, colour)| Notice { text, colour, at_seconds: self.seconds });
    }

    fn follow_files(&mut self) {
        match self.reloads.take() {
            Some(Ok(mut maps)) => {
                maps.is_lit = self.maps.is_lit;
                (self.maps, self.fault) = (maps, None);
                self.on_load(Some("Reloaded."));
            }
            Some(Err(error)) => {
                tell!("error: {error}");
                self.fault = Some(error.to_string());
            }
            None => {}
        }
    }

    fn press_keys(&mut self, frame: &Frame) {
        for action in self.keys.presses(frame.input()) {
            match action {
                Action::Quit => {}
                Action::Fit => self.camera = None,
                Action::Layers => self.hides_layers ^= true,
                Action::Grid => self.shows_grid ^= true,
                Action::Shapes => self.style.shapes ^= true,
                Action::Collisions => self.style.collision_shapes ^= true,
                Action::Light => self.maps.is_lit ^= true,
                Action::Parallax => self.style.parallax ^= true,
            }
        }
    }

    fn draw_world(&self, frame: &mut Frame, view: View, pointer: Option<Vec2>) {
        frame.set_background(BACKDROP);
        frame.set_view(view);
        self.maps.draw(frame, self.style);
        let from = |origin: Vec2| View::new(view.centre - origin, view.zoom);
        for ((map, origin), area) in self.maps.placed.iter().zip(&self.maps.areas) {
            if self.shows_grid && map.layout().tile_size().min_element() as f32 * view.zoom >= SMALLEST_GRID_CELL {
                frame.set_view(from(*origin));
                ui::grid(frame, map.layout(), *area, Colour::BLACK.faded(0.45));
            }
        }
        if let Some((map, origin, cell)) = pointer.and_then(|world| cell_at(&self.maps, world)) {
            frame.set_view(from(origin));
            for (width, colour) in [(3.5, ui::INK.faded(0.7)), (1.5, GOLD)] {
                let width = width * frame.scale() / view.zoom;
                ui::outline(frame, map.layout().corners(cell), width, colour);
            }
        }
    }

    /// The zoom, the cell under the pointer and the list of layers.
    fn show_panel(&mut self, frame: &mut Frame, hud: &mut Hud, zoom: f32, pointer: Option<Vec2>) {
        let pointed_at = pointer.and_then(|world| cell_at(&self.maps, world)).map(|(map, _, cell)| (map, cell));
        let mut title = format!("{:.0}%", 100.0 * zoom);
        if let Some((map, cell)) = pointed_at {
            let name = map.path().file_name().filter(|_| self.maps.placed.len() > 1).unwrap_or_default();
            _ = write!(title, "    cell {cell}    {}", name.display());
        }
        let is_switched = hud.widgets(frame, "layers", Place::TopRight, |ui| {
            ui.set_width(PANEL_WIDTH);
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(13.0));
            ui.add(egui::Label::new(ui::bold(title.trim_end(), 13.0, PAPER)).truncate());
            if self.hides_layers {
                return false;
            }
            ui.separator();
            ui::menu::scrolling(ui, 0.0, |ui| self.layers.show(ui, pointed_at))
        });
        if is_switched {
            self.layers.apply(&mut self.maps);
        }
    }

    fn show_hud(&mut self, frame: &mut Frame, zoom: f32, pointer: Option<Vec2>) {
        let mut hud = Hud::new(frame);
        let letters = KEYS.map(|(_, letter, word)| (letter, word));
        let hints = [&[("Drag", "pan"), ("Wheel", "zoom")], &letters[1..], &[("F3", "profiler"), letters[0]]].concat();
        let hints: Vec<_> = hints.into_iter().map(|(input, word)| (input.to_owned(), word)).collect();
        let (others, quit) = hints.split_at(hints.len() - 1);
        hud.key_line(frame, others, quit);
        self.show_panel(frame, &mut hud, zoom, pointer);
        match (&self.fault, &self.notice) {
            (Some(fault), _) => hud.panel(frame, "fault", Place::BottomLeft, |ui| {
                ui.label(ui::bold("Not reloaded. This is the last map that could be read.", 15.0, RED));
                ui.label(fault);
            }),
            (None, Some(notice)) => hud.notice(frame, notice, self.seconds),
            (None, None) => {}
        }
    }
}

/// The map, its origin and the cell at a point of the world.
fn cell_at(maps: &Maps, world: Vec2) -> Option<(&Map, Vec2, Cell)> {
    let cells = maps.placed.iter().map(|(map, origin)| (map, *origin, map.layout().cell_at(world - *origin)));
    let mut inside = maps.areas.iter().zip(cells).filter(|(area, (_, _, cell))| area.contains(*cell));
    inside.next_back().map(|(_, found)| found)
}

/// The whole map, at a whole zoom if it is enlarged.
fn fitted(map: Rect, frame: &Frame) -> PanZoom {
    let room = (frame.size().as_vec2() / frame.scale() - 2.0 * (KEY_LINE_HEIGHT + MARGIN)).max(Vec2::ONE);
    let zoom = (room / map.size()).min_element().min(CLOSEST_ZOOM / 4.0);
    PanZoom::new(map, View::new(map.centre(), if zoom > 1.0 { zoom.floor() } else { zoom }), CLOSEST_ZOOM)
}

impl Game for Viewer {
    fn draw(&mut self, frame: &mut Frame) {
        if self.is_closed_by(frame.input()) {
            frame.quit();
        }
        self.show(frame);
    }
}
