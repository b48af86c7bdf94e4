//! egui by keys, gamepad and touch; typing; and the engine's sheets and fonts in it.

use std::time::Duration;

use fogline_engine::glam::{UVec2, uvec2, vec2};
use fogline_engine::winit::event::{Ime, WindowEvent};
use fogline_engine::{
    Colour, Driver, Font, Frame, Game, InputEvent, InputEvent::*, Key, Offscreen, Pad, Picture, Sheet, Switch, Target,
    UiSheets, Way, egui,
};
use support::drawing::screen;
use support::pictures::*;

#[derive(Default)]
struct Settings {
    is_open: bool,
    clicks: [u32; 2],
    volume: u32,
    name: String,
    /// What has reached the game.
    pressed: Vec<Switch>,
    typed: String,
    fingers: usize,
}

impl Game for Settings {
    fn draw(&mut self, frame: &mut Frame) {
        self.pressed.extend(frame.input().presses());
        self.typed += frame.input().typed();
        self.fingers += frame.input().touches().len();
        frame.ui(|ui| {
            egui::Area::new(egui::Id::unique("bar")).fixed_pos([0.0, 280.0]).show(ui, |ui| ui.button("Always there"))
        });
        if self.is_open {
            frame.menu(|ui| {
                egui::Window::new("Settings").collapsible(false).resizable(false).fixed_pos([0.0; 2]).show(ui, |ui| {
                    self.clicks[0] += u32::from(ui.button("First").clicked());
                    ui.add(egui::Slider::new(&mut self.volume, 0..=20).show_value(false));
                    ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(90.0));
                    self.clicks[1] += u32::from(ui.button("Last").clicked());
                });
            });
        }
    }
}

struct Bench(Offscreen, Driver, Settings);

impl Bench {
    fn open() -> Self {
        let mut bench = Self(screen(), Driver::default(), Settings { is_open: true, ..Settings::default() });
        bench.frames(4);
        bench
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.0
                .draw(uvec2(400, 300), |canvas| self.1.frame(&mut self.2, Duration::from_millis(20), canvas))
                .unwrap();
        }
    }

    fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.1.send(event));
        self.frames(3);
    }

    fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.send([KeyDown(key), KeyUp(key)]));
    }

    fn pads(&mut self, pads: &[Pad]) {
        pads.iter().for_each(|&pad| self.send([GamepadMoved(1, pad, 1.0), GamepadMoved(1, pad, 0.0)]));
    }

    fn with_ctrl(&mut self, key: Key, letter: char) {
        self.send([KeyDown(Key::ControlLeft), KeyDown(key), Typed(letter), KeyUp(key), KeyUp(Key::ControlLeft)]);
    }
}

#[test]
fn keys_alone_work_a_menu_and_the_game_gets_only_the_others() {
    let mut bench = Bench::open();
    bench.keys(&[Key::Enter, Key::ArrowDown, Key::ArrowRight, Key::ArrowRight, Key::KeyW, Key::Escape, Key::Tab]);
    // In a field, the first Esc only leaves that.
    bench.send([KeyDown(Key::KeyW), Typed('w'), KeyUp(Key::KeyW)]);
    bench.keys(&[Key::Escape, Key::ArrowDown, Key::Tab, Key::Space]);
    assert_eq!((bench.2.clicks, bench.2.volume, &bench.2.name[..]), ([1, 1], 2, "w"));
    assert_eq!((&bench.2.pressed[..], &bench.2.typed[..]), (&[Key::KeyW.into(), Key::Escape.into()][..], ""));

    // Even if the focus has strayed to what stays, the keys are the game's again.
    bench.keys(&[Key::Tab]);
    bench.2.is_open = false;
    bench.frames(1);
    bench.keys(&[Key::ArrowDown]);
    assert_eq!(bench.2.pressed[2..], [Key::ArrowDown.into()]);
}

#[test]
fn a_gamepad_alone_works_a_menu_and_a_held_direction_repeats() {
    let (mut bench, down) = (Bench::open(), Pad::LeftStick(Way::Down));
    bench.pads(&[Pad::South, down]);
    bench.send([GamepadMoved(0, Pad::Cross(Way::Right), 1.0)]);
    assert_eq!(bench.2.volume, 1);
    bench.frames(40);
    bench.send([GamepadMoved(0, Pad::Cross(Way::Right), 0.0)]);
    bench.pads(&[down, down, Pad::South, Pad::East]);
    assert!((5..12).contains(&bench.2.volume), "{}", bench.2.volume);
    assert_eq!((bench.2.clicks, &bench.2.pressed[..]), ([1, 1], &[Pad::East.into()][..]));
}

#[test]
fn a_field_has_key_repeat_selection_the_clipboard_and_an_input_method() {
    let mut bench = Bench::open();
    bench.keys(&[Key::Tab, Key::Tab]);
    bench.send([
        KeyDown(Key::KeyA),
        Typed('a'),
        Repeated(Key::KeyA, Some('b')),
        Repeated(Key::KeyA, Some('c')),
        Repeated(Key::KeyA, Some('d')),
        KeyUp(Key::KeyA),
    ]);
    bench.send([KeyDown(Key::Backspace), Repeated(Key::Backspace, None), KeyUp(Key::Backspace)]);
    assert_eq!(bench.2.name, "ab");
    bench.send([KeyDown(Key::ShiftLeft), KeyDown(Key::ArrowLeft), KeyUp(Key::ArrowLeft), KeyUp(Key::ShiftLeft)]);
    bench.with_ctrl(Key::KeyX, 'x');
    bench.keys(&[Key::Home]);
    // On a Russian keyboard.
    bench.with_ctrl(Key::KeyV, 'м');
    assert_eq!(bench.2.name, "ba");
    bench.with_ctrl(Key::KeyA, 'a');
    let mut compose = |events: Vec<Ime>| {
        events.into_iter().for_each(|event| bench.1.send_window_event(&WindowEvent::Ime(event)));
        bench.frames(2);
        bench.2.name.clone()
    };
    assert_eq!(compose(vec![Ime::Enabled, Ime::Preedit("ni".into(), Some((2, 2)))]), "ni");
    assert_eq!(compose(vec![Ime::Preedit(String::new(), None), Ime::Commit("你".into())]), "你");
    assert!(bench.2.typed.is_empty() && bench.2.pressed.is_empty());
}

#[test]
fn a_finger_on_a_window_is_eguis() {
    let mut bench = Bench::open();
    bench.send([TouchDown(1, vec2(20.0, 46.0))]);
    bench.send([TouchUp(1)]);
    assert_eq!((bench.2.clicks, bench.2.fingers, bench.2.pressed.len()), ([1, 0], 0, 0));
    bench.send([TouchDown(2, vec2(390.0, 200.0)), TouchUp(2)]);
    assert_eq!(bench.2.fingers, 1);
}

fn shown(draw: impl FnMut(&mut Frame)) -> Picture {
    struct Drawn<F>(F);

    impl<F: FnMut(&mut Frame)> Game for Drawn<F> {
        fn draw(&mut self, frame: &mut Frame) {
            self.0(frame);
        }
    }

    let (mut screen, mut driver, mut game) = (screen(), Driver::default(), Drawn(draw));
    let mut shot = || screen.picture(uvec2(64, 32), |canvas| driver.frame(&mut game, Duration::ZERO, canvas)).unwrap();
    shot();
    shot()
}

#[test]
fn a_sheets_frame_and_a_target_are_sharp_pictures_in_egui() {
    let (pattern, target) = (noise(8, 4, 1), Target::new(UVec2::splat(4)).unwrap());
    let sheet = Sheet::cut(pattern.clone(), UVec2::splat(4)).unwrap();
    let picture = shown(|frame| {
        frame.draw_to(&target, |frame| frame.set_background(Colour(GREEN)));
        frame.ui(|ui| {
            for (sheet, number, x) in [(&sheet, 1, 0.0), (&target.sheet(), 0, 12.0)] {
                ui.sprite(sheet, number).paint_at(ui, egui::Rect::from_min_size([x, 0.0].into(), [12.0; 2].into()));
            }
        });
    });
    let expected = paint(64, 32, |x, y| match (x, y) {
        (..12, ..12) => pattern[(4 + x / 3, y / 3)].0,
        (..24, ..12) => GREEN,
        _ => BLACK,
    });
    assert_same(&picture, &expected, 1, "at three times");
}

#[test]
fn egui_takes_the_games_font() {
    let block =
        Font::from_sheet("Block", &Sheet::whole(paint(8, 8, |x, _| if x < 7 { WHITE } else { [0; 4] })).unwrap(), "H")
            .unwrap();
    let picture = shown(|frame| {
        frame.set_ui_font(&block);
        frame.ui(|ui| ui.label(egui::RichText::new("H").size(16.0).color(egui::Color32::WHITE)));
    });
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 == WHITE).count(), 14 * 16);
}

#[test]
fn a_click_on_a_panel_leaves_the_keys_with_the_game() {
    struct Tuning(f32, Vec<Switch>);

    impl Game for Tuning {
        fn draw(&mut self, frame: &mut Frame) {
            self.1.extend(frame.input().presses());
            frame.ui(|ui| {
                let area = egui::Area::new(egui::Id::unique("tuning")).fixed_pos([0.0; 2]);
                area.show(ui, |ui| (ui.add(egui::Slider::new(&mut self.0, 0.0..=1.0)), ui.button("Reset")))
            });
        }
    }

    let (mut screen, mut driver, mut game) = (screen(), Driver::default(), Tuning(0.0, Vec::new()));
    let left = fogline_engine::Button::Left;
    let click =
        |y| [PointerMoved(vec2(20.0, y)), ButtonDown(left), ButtonUp(left), KeyDown(Key::Space), KeyUp(Key::Space)];
    for event in [FocusGained; 2].into_iter().chain(click(9.0)).chain(click(30.0)) {
        driver.send(event);
        screen.draw(uvec2(400, 300), |canvas| driver.frame(&mut game, Duration::ZERO, canvas)).unwrap();
    }
    assert!(game.0 > 0.0 && game.1 == [Key::Space.into(); 2], "{} {:?}", game.0, game.1);
}

#[test]
fn a_scale_that_the_game_sets_holds_for_egui_and_its_clicks_and_bold_is_wider() {
    struct Scaled(u32);
    impl Game for Scaled {
        fn draw(&mut self, frame: &mut Frame) {
            assert_eq!(frame.scale(), 1.0, "it lasts for one frame");
            for scale in [3.0, 0.0, f32::NAN] {
                frame.set_scale(scale);
            }
            frame.ui(|ui| {
                let area = egui::Area::new(egui::Id::unique("button")).fixed_pos([50.0, 50.0]);
                self.0 += u32::from(area.show(ui, |ui| ui.button("Press").clicked()).inner);
                let [plain, bold] = [egui::FontFamily::Proportional, egui::FontFamily::Name("bold".into())]
                    .map(|family| ui.label(egui::RichText::new("Words").family(family)).rect.width());
                assert!(bold > plain);
            });
        }
    }
    let (mut game, mut driver, mut screen) = (Scaled(0), Driver::default(), screen());
    let left = fogline_engine::Button::Left;
    for event in [FocusGained, FocusGained, PointerMoved(vec2(180.0, 175.0)), ButtonDown(left), ButtonUp(left)] {
        driver.send(event);
        screen.draw(UVec2::splat(400), |canvas| driver.frame(&mut game, Duration::from_millis(20), canvas)).unwrap();
    }
    assert_eq!(game.0, 1);
}
