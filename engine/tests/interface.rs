//! egui in a game and in the profiler's panel: what is drawn, and who gets the input.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::profile::{Overlay, Timing};
use fogline_engine::{
    Button, Canvas, Colour, Driver, Frame, Game, Gpu, Input, InputEvent, Key, Offscreen, Picture, Rect, View, egui,
};
use support::pictures::*;

const SIZE: UVec2 = uvec2(800, 600);

fn click(at: Vec2) -> [InputEvent; 3] {
    [InputEvent::PointerMoved(at), InputEvent::ButtonDown(Button::Left), InputEvent::ButtonUp(Button::Left)]
}

#[derive(Default)]
struct Form {
    is_closed: bool,
    text: String,
    presses: u32,
    /// Where the button and the field are.
    places: [Vec2; 2],
    /// What reaches the rules.
    clicks: usize,
    typed: String,
    wheel: f32,
    pointer: Option<Vec2>,
}

impl Game for Form {
    fn tick(&mut self, input: &Input) {
        self.clicks += input.clicks().len();
        self.typed += input.typed();
        self.wheel += input.wheel();
        self.pointer = input.pointer();
    }

    fn draw(&mut self, frame: &mut Frame) {
        if self.is_closed {
            return;
        }
        let scale = frame.scale();
        frame.ui(|ui| egui::Panel::right("side").show(ui, |ui| ui.label("A side panel")));
        frame.ui(|ui| {
            egui::Window::new("Form").fixed_pos([20.0, 20.0]).show(ui, |ui| {
                let widgets = [ui.button("Press"), ui.text_edit_singleline(&mut self.text)];
                self.presses += u32::from(widgets[0].clicked());
                self.places = widgets.map(|widget| vec2(widget.rect.center().x, widget.rect.center().y) * scale);
            })
        });
    }
}

#[test]
fn a_games_interface_takes_its_own_input_and_no_other_at_any_scale() {
    for scale in [1.0, 1.5] {
        let (mut screen, mut driver, mut form) =
            (Offscreen::new(&Gpu::noop().unwrap()), Driver::default(), Form::default());
        driver.scale = scale;
        let mut play = |form: &mut Form, events: &[InputEvent]| {
            events.iter().for_each(|&event| driver.send(event));
            for _ in 0..3 {
                screen.draw(SIZE, |canvas| driver.frame(form, Duration::from_millis(20), canvas)).unwrap();
            }
        };
        play(&mut form, &[]);
        let ([button, field], outside) = (form.places, vec2(300.0, 500.0));
        play(&mut form, &[&click(button)[..], &[InputEvent::Wheel(1.0)]].concat());
        play(&mut form, &click(vec2(795.0, 500.0)));
        assert_eq!((form.presses, form.clicks, form.wheel, form.pointer), (1, 0, 0.0, None));

        play(&mut form, &click(field));
        play(&mut form, &[InputEvent::Typed('a'), InputEvent::Typed('b'), InputEvent::KeyDown(Key::Backspace)]);
        play(&mut form, &click(outside));
        play(&mut form, &[InputEvent::Typed('c'), InputEvent::Wheel(1.0)]);
        assert_eq!((&form.text[..], &form.typed[..], form.clicks, form.wheel), ("a", "c", 1, 1.0));

        // A drag that began in the game stays the game's.
        play(&mut form, &[InputEvent::ButtonDown(Button::Left), InputEvent::PointerMoved(button)]);
        assert_eq!(form.pointer, Some(button));
        play(&mut form, &[InputEvent::ButtonUp(Button::Left), InputEvent::PointerMoved(field)]);
        form.is_closed = true;
        play(&mut form, &[]);
        play(&mut form, &click(field)[1..]);
        assert_eq!((form.presses, form.clicks, form.pointer), (1, 3, Some(field)));
    }
}

#[test]
fn an_interface_comes_back_the_same_after_a_lost_device() {
    let (mut screen, mut driver, mut form) =
        (Offscreen::new(&Gpu::headless().unwrap()), Driver::default(), Form::default());
    let mut shot = |screen: &mut Offscreen, text: &str| {
        form.text = text.into();
        (0..3)
            .map(|_| screen.picture(SIZE, |canvas| driver.frame(&mut form, Duration::ZERO, canvas)).unwrap())
            .last()
            .unwrap()
    };
    let (empty, with_new_glyphs) = (shot(&mut screen, ""), shot(&mut screen, "XYZ Ω"));
    assert!(empty != with_new_glyphs && empty[(795, 500)].0 != BLACK && empty[(300, 500)].0 == BLACK);
    screen.renderer().gpu().device.destroy();
    assert_same(&shot(&mut screen, "XYZ Ω"), &with_new_glyphs, 0, "on a new device");
}

/// The panel, over a red layer and then a green one that hides it.
struct Profiled {
    screen: Offscreen,
    overlay: Overlay,
}

impl Profiled {
    const OUTSIDE: (u32, u32) = (790, 10);

    fn new() -> Self {
        let mut screen = Offscreen::new(&Gpu::headless().unwrap());
        screen.renderer().profiler().set_timing(Timing::CpuAndGpu);
        let mut profiled = Self { screen, overlay: Overlay::new(Duration::from_millis(4)) };
        profiled.shot();
        profiled
    }

    fn scene(canvas: &mut Canvas) {
        for (name, colour) in [("red", RED), ("green", GREEN)] {
            canvas.named(name, |canvas| canvas.rect(Rect::new(Vec2::ZERO, SIZE.as_vec2()), Colour(colour)));
        }
        canvas.set_view(View::new(vec2(900.0, 900.0), 3.0).turned(1.0));
    }

    fn shot(&mut self) -> Picture {
        let mut draw = |canvas: &mut Canvas| {
            Self::scene(canvas);
            self.overlay.draw(canvas, 1.0);
        };
        (0..4).map(|_| self.screen.picture(SIZE, &mut draw).unwrap()).last().unwrap()
    }

    /// Clicks on the panel, and gives the colour that the game then has.
    fn click(&mut self, x: f32, y: f32) -> [u8; 4] {
        let reach_the_game: Vec<_> = click(vec2(x, y)).into_iter().flat_map(|event| self.overlay.send(event)).collect();
        assert_eq!(reach_the_game, [InputEvent::PointerLeft]);
        self.shot()[Self::OUTSIDE].0
    }
}

#[test]
fn the_panel_switches_layers_freezes_steps_and_leaves_nothing_behind() {
    let mut game = Profiled::new();
    assert_eq!([(); 2].map(|()| game.click(25.0, 318.0)), [RED, GREEN]);
    let key = InputEvent::KeyDown(Key::Space);
    assert!(game.overlay.send(key).eq([key]));

    game.click(45.0, 226.0);
    assert!(game.overlay.is_frozen() && game.overlay.send(key).count() == 0);
    assert!(game.overlay.send(InputEvent::KeyUp(Key::Space)).count() == 1);
    game.click(203.0, 253.0);
    assert_eq!([28.0, 28.0, 52.0].map(|x| game.click(x, 272.0)), [RED, BLACK, RED]);

    game.overlay.close(game.screen.renderer().profiler());
    assert_eq!(game.screen.picture(SIZE, Profiled::scene).unwrap()[Profiled::OUTSIDE].0, GREEN);
    assert!(
        !game.overlay.is_frozen()
            && click(vec2(45.0, 226.0)).into_iter().all(|event| game.overlay.send(event).eq([event]))
    );
}

#[test]
fn the_panel_can_be_dragged() {
    let mut game = Profiled::new();
    assert!(game.shot()[(30, 300)].0 != GREEN && game.shot()[(700, 300)].0 == GREEN);
    let [press, release] = [InputEvent::ButtonDown, InputEvent::ButtonUp].map(|event| event(Button::Left));
    let to = |x| InputEvent::PointerMoved(vec2(x, 108.0));
    for event in [to(150.0), press, to(300.0), to(450.0), release] {
        _ = game.overlay.send(event);
        game.shot();
    }
    assert!(game.shot()[(30, 300)].0 == GREEN && game.shot()[(700, 300)].0 != GREEN);
}

#[test]
fn the_panel_shows_at_any_size_and_is_not_in_its_own_counters() {
    let Profiled { mut screen, mut overlay } = Profiled::new();
    let mut with_panel = |canvas: &mut Canvas| {
        Profiled::scene(canvas);
        overlay.draw(canvas, 1.0);
    };
    let [with, without] = [screen.draw(SIZE, &mut with_panel).unwrap(), screen.draw(SIZE, Profiled::scene).unwrap()];
    assert_eq!(with, without);
    for size in [uvec2(1, 1), uvec2(3, 900), uvec2(200, 20)] {
        assert!(screen.draw(size, &mut with_panel).unwrap().draws > 0);
    }
}
