//! Several gamepads, fingers, and what a game asks of its window.

use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, vec2};
use fogline_engine::{Actions, Button, Driver, Frame, Game, Input, InputEvent::*, Pad, Way};
use support::drawing::screen;

struct Listener(Input);

impl Game for Listener {
    fn tick(&mut self, input: &Input) {
        self.0 = input.clone();
    }

    fn draw(&mut self, frame: &mut Frame) {
        frame.window().title = "Level 2".into();
        for strength in [0.2, 0.9] {
            frame.frozen(|frame| frame.rumble(1, strength, 0.5));
        }
    }
}

fn heard(driver: &mut Driver, events: impl IntoIterator<Item = fogline_engine::InputEvent>) -> Input {
    let mut game = Listener(Input::default());
    events.into_iter().for_each(|event| driver.send(event));
    driver.tick(&mut game);
    game.0
}

#[test]
fn each_gamepad_is_heard_apart_and_all_as_one() {
    let (mut driver, right) = (Driver::default(), Pad::LeftStick(Way::Right));
    let input = heard(
        &mut driver,
        [
            GamepadPlugged(1),
            GamepadPlugged(0),
            GamepadMoved(0, right, 0.3),
            GamepadMoved(1, right, 0.8),
            GamepadMoved(1, Pad::South, 1.0),
        ],
    );
    assert_eq!((input.gamepads(), input.presses()), (&[0, 1][..], &[right.into(), Pad::South.into()][..]));
    assert_eq!(
        [right.of(0), right.of(1), right.of(2), right.into()].map(|switch| input.amount(switch)),
        [0.3, 0.8, 0.0, 0.8]
    );

    // The second player's button is a press though the first's is held.
    let actions: Actions<u8> = [0, 1].into_iter().map(|player| (player, Pad::South.of(player))).collect();
    assert_eq!(actions.presses(&input), [1]);
    let input = heard(&mut driver, [GamepadMoved(0, Pad::South, 1.0)]);
    assert_eq!((actions.presses(&input), actions.held(&input, 1)), (vec![0], true));
    assert_eq!(serde_json::from_str::<Actions<u8>>(&serde_json::to_string(&actions).unwrap()).unwrap(), actions);

    let input = heard(&mut driver, [GamepadUnplugged(1)]);
    assert_eq!((input.gamepads(), input.amount(right)), (&[0][..], 0.3));
    assert_eq!(
        [Pad::South.of(0), Pad::South.of(1), Pad::South.into()].map(|switch| input.held(switch)),
        [true, false, true]
    );
    assert_eq!(input.strokes().last().unwrap().event, GamepadUnplugged(1));
}

#[test]
fn fingers_are_followed_and_the_first_is_the_mouse() {
    let (mut driver, [a, b, c]) = (Driver::default(), [vec2(1.0, 2.0), vec2(30.0, 4.0), vec2(5.0, 60.0)]);
    let fingers = |input: &Input| -> Vec<(u64, Vec2, Vec2, bool, bool)> {
        input.touches().iter().map(|touch| (touch.id, touch.start, touch.at, touch.is_new, touch.has_ended)).collect()
    };
    let input = heard(&mut driver, [TouchDown(7, a), TouchDown(8, b), TouchUp(8)]);
    assert_eq!(fingers(&input), [(7, a, a, true, false), (8, b, b, true, true)]);
    assert_eq!(input.clicks().iter().map(|click| (click.button, click.at)).collect::<Vec<_>>(), [(Button::Left, a)]);
    let input = heard(&mut driver, [TouchMoved(7, c)]);
    assert_eq!(
        (fingers(&input), input.pointer(), input.held(Button::Left)),
        (vec![(7, a, c, false, false)], Some(c), true)
    );
    let input = heard(&mut driver, [TouchUp(7)]);
    assert_eq!((input.touches()[0].has_ended, input.pointer(), input.held(Button::Left)), (true, None, false));

    driver.window.touch_is_mouse = false;
    let input = heard(&mut driver, [TouchDown(9, a)]);
    assert_eq!((input.touches().len(), input.clicks().len()), (1, 0));
}

#[test]
fn a_frame_changes_the_windows_options_and_asks_for_a_rumble() {
    let mut driver = Driver::default();
    screen().draw(UVec2::ONE, |canvas| driver.frame(&mut Listener(Input::default()), Duration::ZERO, canvas)).unwrap();
    assert_eq!(driver.window.title, "Level 2");
    let rumbles: Vec<_> = driver.take_rumbles().iter().map(|own| (own.gamepad, own.strength, own.seconds)).collect();
    assert_eq!((rumbles, driver.take_rumbles()), (vec![(1, 0.9, 0.5)], vec![]));
}
