//! The map viewer: a Tiled map or world in a window, with hot reload.

mod layers;
mod watch;

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use fogline_engine::files::FileError;
use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Tile;
use fogline_engine::{
    Actions, Button, Canvas, Cell, Colour, Frame, Game, Key, Map, MapStyle, Rect, TextStyle, View, tell,
};

use self::layers::LayerList;
use crate::maps::{Maps, print_warnings};
use crate::pan_zoom::PanZoom;
use crate::ui::{self, GOLD, HELP_HEIGHT, MARGIN, Notice, PAPER, RED};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Quit,
    Fit,
    Layers,
    Grid,
    Shapes,
    Collisions,
    Parallax,
}

/// Each action's letter, and its word in the help line.
const KEYS: [(Action, &str, &str); 7] = [
    (Action::Quit, "Q", "quit"),
    (Action::Fit, "F", "fit"),
    (Action::Layers, "L", "layers"),
    (Action::Grid, "G", "grid"),
    (Action::Shapes, "S", "shapes"),
    (Action::Collisions, "C", "collisions"),
    (Action::Parallax, "P", "parallax"),
];
const BACKDROP: Colour = Colour::hex(0x2b2e38);
const CLOSEST_ZOOM: f32 = 32.0;
/// In screen pixels.
const SMALLEST_GRID_CELL: f32 = 8.0;

pub struct Viewer {
    keys: Actions<Action>,
    maps: Maps,
    reloads: Receiver<Result<Maps, FileError>>,
    /// Why the files on the disk are not what is shown.
    fault: Option<String>,
    /// Made at the first frame, and by F, to fit the window.
    camera: Option<PanZoom>,
    layers: LayerList,
    style: MapStyle,
    shows_grid: bool,
    notice: Option<Notice>,
    seconds: f64,
}

impl Viewer {
    pub fn open(path: PathBuf) -> Result<Self, FileError> {
        let (maps, reloads) = watch::watch(path)?;
        let mut keys = Actions::from_iter([(Action::Quit, Key::Escape)]);
        for (action, letter, _) in KEYS {
            keys.bind(action, letter.chars());
        }
        let (fault, camera, layers, style, shows_grid, notice, seconds) = Default::default();
        let mut viewer = Self { keys, maps, reloads, fault, camera, layers, style, shows_grid, notice, seconds };
        viewer.style.shapes = true;
        viewer.on_load(None);
        Ok(viewer)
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
        match self.reloads.try_iter().last() {
            Some(Ok(maps)) => {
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

    fn press_keys(&mut self, frame: &mut Frame) {
        for action in self.keys.presses(frame.input()) {
            match action {
                Action::Quit => frame.quit(),
                Action::Fit => self.camera = None,
                Action::Layers => self.layers.is_hidden ^= true,
                Action::Grid => self.shows_grid ^= true,
                Action::Shapes => self.style.shapes ^= true,
                Action::Collisions => self.style.collision_shapes ^= true,
                Action::Parallax => self.style.parallax ^= true,
            }
        }
    }

    /// The map and the cell at a point of the world.
    fn cell_at(&self, world: Vec2) -> Option<(&Map, Vec2, Cell)> {
        let cells = self.maps.placed.iter().map(|(map, origin)| (map, *origin, map.layout().cell_at(world - *origin)));
        let mut inside = self.maps.areas.iter().zip(cells).filter(|(area, (_, _, cell))| area.contains(*cell));
        inside.next_back().map(|(_, found)| found)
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
        if let Some((map, origin, cell)) = pointer.and_then(|world| self.cell_at(world)) {
            frame.set_view(from(origin));
            for (width, colour) in [(3.5, ui::INK.faded(0.7)), (1.5, GOLD)] {
                let width = width * frame.scale() / view.zoom;
                ui::outline(frame, map.layout().corners(cell), width, colour);
            }
        }
    }

    fn draw_status(&self, canvas: &mut Canvas, zoom: f32, pointer: Option<Vec2>) {
        let mut text = format!("{:.0}%", 100.0 * zoom);
        if let Some((map, _, cell)) = pointer.and_then(|world| self.cell_at(world)) {
            let name = map.path().file_name().filter(|_| self.maps.placed.len() > 1).unwrap_or_default();
            _ = write!(text, "    cell {cell}    {}", name.display());
            let layers: Vec<_> = map.all_layers().filter(|placed| placed.visible).collect();
            for placed in layers.iter().rev() {
                let tile = placed.layer.tiles().map_or(Tile::EMPTY, |tiles| tiles.get(cell));
                if let Some((tileset, id)) = map.tileset_of(tile) {
                    let flipped = if tile.0 == tile.id() { "" } else { ", flipped" };
                    _ = write!(text, "\n{}:  tile {id} of {}{flipped}", placed.layer.name, tileset.name);
                }
            }
        }
        let style = TextStyle::new(13.0, PAPER);
        let size = canvas.text_size(text.trim_end(), style) + vec2(24.0, 16.0);
        ui::panel(canvas, Rect::new(Vec2::splat(MARGIN), size), 1.0);
        canvas.text(&text, MARGIN + vec2(12.0, 8.0), style);
    }

    fn draw_fault(&self, canvas: &mut Canvas, screen: Vec2, fault: &str) {
        let styles =
            [TextStyle::new(15.0, RED).bold(), TextStyle::new(14.0, PAPER).wrap(screen.x - 2.0 * MARGIN - 28.0)];
        let size = vec2(screen.x - 2.0 * MARGIN, canvas.text_size(fault, styles[1]).y + 44.0);
        let rect = Rect::new(vec2(MARGIN, screen.y - HELP_HEIGHT - MARGIN - size.y), size);
        ui::panel(canvas, rect, 1.1);
        canvas.text("Not reloaded. This is the last map that could be read.", rect.min + vec2(14.0, 10.0), styles[0]);
        canvas.text(fault, rect.min + vec2(14.0, 33.0), styles[1]);
    }
}

/// The whole map, at a whole zoom if it is enlarged.
fn fitted(map: Rect, frame: &Frame) -> PanZoom {
    let room = (frame.size().as_vec2() / frame.scale() - 2.0 * (HELP_HEIGHT + MARGIN)).max(Vec2::ONE);
    let zoom = (room / map.size()).min_element().min(CLOSEST_ZOOM / 4.0);
    PanZoom::new(map, View::new(map.centre(), if zoom > 1.0 { zoom.floor() } else { zoom }), CLOSEST_ZOOM)
}

impl Game for Viewer {
    fn draw(&mut self, frame: &mut Frame) {
        self.seconds += f64::from(frame.seconds());
        self.follow_files();
        self.press_keys(frame);
        self.layers.update(frame, &mut self.maps);

        let (scale, screen) = (frame.scale(), frame.size().as_vec2() / frame.scale());
        let over_map = frame.input().pointer().filter(|&at| !self.layers.covers(at / scale));
        let camera = self.camera.get_or_insert_with(|| fitted(self.maps.frame, frame));
        camera.drag_buttons = &[Button::Left, Button::Middle, Button::Right];
        camera.ignores_pointer = over_map.is_none();
        // With room around it, for what hangs over the edge and for moving out from under the panels.
        camera.set_map(self.maps.frame.grown(0.6 * self.maps.frame.size().max_element()));
        camera.update(frame);
        let (view, pointer) = (camera.view(), over_map.map(|at| camera.to_world(at)));
        self.draw_world(frame, view, pointer);

        let interface = View::from_corner(scale, frame.size());
        frame.set_view(interface);
        self.draw_status(frame, view.zoom / scale, pointer);
        let pointer = frame.input().pointer().map(|at| at / scale);
        self.layers.draw(frame, pointer);
        let letters = KEYS.map(|(_, letter, word)| (letter, word));
        ui::help(frame, screen, &[&[("Drag", "pan"), ("Wheel", "zoom")], &letters[..], &[("F3", "profiler")]].concat());
        match (&self.fault, &self.notice) {
            (Some(fault), _) => self.draw_fault(frame, screen, fault),
            (None, Some(notice)) => notice.draw(frame, self.seconds, screen, screen.x),
            (None, None) => {}
        }
    }
}
