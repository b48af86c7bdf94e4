//! A player for tests, who reads the words on the screen and clicks on them.

use std::path::PathBuf;
use std::time::Duration;

use fogline_engine::egui::{self, Rect};
use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::{Button, Driver, Gpu, InputEvent, Offscreen, Pad, Picture, Switch, picture};
use tempfile::TempDir;

use super::*;

/// What egui has drawn, in points.
#[derive(Default)]
pub struct Shown {
    pub screen: Option<Rect>,
    pub scale: f32,
    pub panels: Vec<Rect>,
    pub texts: Vec<Text>,
}

pub struct Text {
    pub words: String,
    pub rect: Rect,
    pub clip: Rect,
    pub size: f32,
    pub is_cut_short: bool,
}

struct Watched<'a>(&'a mut Shell, &'a mut Shown);

impl Game for Watched<'_> {
    fn tick(&mut self, input: &Input) {
        self.0.tick(input);
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.0.draw(frame);
        *self.1 = frame.ui(|ui| Shown::by(ui.ctx()));
    }
}

impl Shown {
    fn by(egui: &egui::Context) -> Self {
        let mut shown = Self { screen: Some(egui.content_rect()), scale: egui.pixels_per_point(), ..Self::default() };
        for layer in egui.memory(|memory| memory.areas().visible_layer_ids()) {
            let shapes: Vec<_> =
                egui.graphics(|all| all.get(layer).into_iter().flat_map(|own| own.all_entries().cloned()).collect());
            let is_panel = !shapes.is_empty() && layer.order == egui::Order::Middle;
            shown.panels.extend(egui.memory(|memory| memory.area_rect(layer.id)).filter(|_| is_panel));
            for clipped in shapes {
                let egui::Shape::Text(text) = clipped.shape else { continue };
                let (galley, clip, rect) = (&text.galley, clipped.clip_rect, text.visual_bounding_rect());
                let size = galley.job.sections.iter().map(|own| own.format.font_id.size).fold(99.0, f32::min);
                let text = Text { words: galley.text().into(), rect, clip, size, is_cut_short: galley.elided };
                shown.texts.extend(clip.intersects(rect).then_some(text).filter(|text| !text.words.is_empty()));
            }
        }
        shown.texts.sort_by(|a, b| a.rect.top().total_cmp(&b.rect.top()));
        shown
    }
}

pub struct Player {
    pub shell: Shell,
    pub driver: Driver,
    pub size: UVec2,
    pub shown: Shown,
    screen: Offscreen,
    folder: TempDir,
}

impl Player {
    /// In a window. The games that take terrain are on a small field, which is quick to make.
    pub fn of(mode: Mode) -> Self {
        Self::on_field(mode, uvec2(64, 48), None)
    }

    pub fn on_field(mode: Mode, cells: UVec2, units: Option<usize>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut setup = Setup { mode, units, save_dir: Some(folder.path().join("saves")), ..Setup::default() };
        if (mode.refusal)("terrain").is_none() {
            let field = setup.sources.terrain.insert(folder.path().join("field.png"));
            picture::save_png(&Picture::from_pixel(4 * cells.x, 4 * cells.y, [255; 4].into()), field).unwrap();
            setup.sources.tile_size = Some(4);
        }
        Self::with(Shell::new(setup, Speaker::silent).unwrap(), folder)
    }

    pub fn with(shell: Shell, folder: TempDir) -> Self {
        let shell = shell.with_window(true);
        let screen = Offscreen::new(&Gpu::noop().unwrap());
        let mut player =
            Self { shell, driver: Driver::default(), size: uvec2(1280, 720), shown: Shown::default(), screen, folder };
        player.frames(2);
        player
    }

    /// Ends the program, and starts it again on the title screen.
    pub fn again(mut self) -> Self {
        self.shell.on_exit();
        assert!(!self.shell.has_failed());
        Self::with(Shell::at_title(self.shell.setup.for_game(self.shell.setup.mode)), self.folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn game(&mut self) -> &mut OpenGame {
        self.shell.games.last_mut().unwrap()
    }

    pub fn hash(&mut self) -> u64 {
        self.game().session.digest().0
    }

    /// Each has three ticks.
    pub fn frames(&mut self, count: u32) -> &mut Self {
        let Self { shell, driver, screen, size, shown, .. } = self;
        for _ in 0..count {
            let game = &mut Watched(shell, shown);
            screen.draw(*size, |canvas| driver.frame(game, Duration::from_millis(50), canvas)).unwrap();
        }
        self
    }

    /// Waits for all loading and saving.
    pub fn settle(&mut self) -> &mut Self {
        self.frames(3);
        while self.shell.loading.is_some() || self.shell.games.iter().any(|game| game.context.is_saving()) {
            self.frames(1);
            std::thread::yield_now();
        }
        self.frames(2)
    }

    pub fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) -> &mut Self {
        events.into_iter().for_each(|event| self.driver.send(event));
        self.frames(3)
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        let letter = Switch::Key(key).to_string().to_lowercase().parse().ok().map(InputEvent::Typed);
        self.send([InputEvent::KeyDown(key)].into_iter().chain(letter).chain([InputEvent::KeyUp(key)]))
    }

    pub fn press_pad(&mut self, pad: Pad) -> &mut Self {
        self.send([1.0, 0.0].map(|amount| InputEvent::PadMoved(pad, amount)))
    }

    pub fn click_at(&mut self, button: Button, at: Vec2) -> &mut Self {
        self.send([InputEvent::PointerMoved(at)]).send([InputEvent::ButtonDown(button), InputEvent::ButtonUp(button)])
    }

    /// Clicks on the topmost text that is these words.
    #[track_caller]
    pub fn click(&mut self, words: &str) -> &mut Self {
        let found = self.shown.texts.iter().find(|text| text.words == words);
        let middle = found.unwrap_or_else(|| panic!("{words:?} is not in {:?}", self.words())).rect.center();
        self.click_at(Button::Left, Vec2::new(middle.x, middle.y) * self.shown.scale)
    }

    pub fn words(&self) -> Vec<&str> {
        self.shown.texts.iter().map(|text| text.words.as_str()).collect()
    }

    pub fn count(&self, words: &str) -> usize {
        self.words().iter().filter(|own| own.contains(words)).count()
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        assert!(self.count(words) > 0, "{words:?} is not in {:?}", self.words());
        self
    }
}
