//! Key bindings, gamepad sticks and the names of keys and buttons.

use fogline_engine::glam::vec2;
use fogline_engine::world::Control;
use fogline_engine::{Actions, Button, Driver, Frame, Game, Input, InputEvent, Key, Pad, Switch, Way};

/// What one tick is given after these events.
fn after(driver: &mut Driver, events: &[InputEvent]) -> Input {
    struct Look(Input);
    impl Game for Look {
        fn tick(&mut self, input: &Input) {
            self.0 = input.clone();
        }

        fn draw(&mut self, _: &mut Frame) {}
    }
    let mut look = Look(Input::default());
    events.iter().for_each(|&event| driver.send(event));
    driver.tick(&mut look);
    look.0
}

#[test]
fn an_action_answers_to_each_of_its_switches_until_it_is_bound_anew() {
    let (mut driver, mut actions) = (Driver::default(), Actions::default());
    actions
        .bind('j', [Key::Space, Key::Space])
        .bind('j', [Button::Left])
        .bind('j', [Pad::South])
        .bind('f', [Key::KeyF]);
    for events in [
        [InputEvent::KeyDown(Key::Space), InputEvent::KeyUp(Key::Space)],
        [InputEvent::ButtonDown(Button::Left), InputEvent::ButtonUp(Button::Left)],
        [InputEvent::PadMoved(Pad::South, 1.0), InputEvent::PadLost],
    ] {
        let [down, held, up] = [&events[..1], &[], &events[1..]].map(|events| after(&mut driver, events));
        assert_eq!(actions.presses(&down), ['j']);
        let states = [down, held, up].map(|input| (actions.pressed(&input, 'j'), actions.held(&input, 'j')));
        assert_eq!(states, [(true, true), (false, true), (false, false)]);
    }
    let input = after(&mut driver, &[Key::KeyF, Key::Space, Key::KeyK].map(InputEvent::KeyDown));
    assert_eq!(actions.presses(&input), ['f', 'j']);
    actions.unbind('j').bind('j', input.presses().last().copied());
    let stored: Actions<char> = serde_json::from_str(&serde_json::to_string(&actions).unwrap()).unwrap();
    assert_eq!(stored.switches('j').collect::<Vec<_>>(), [Switch::Key(Key::KeyK)]);
}

#[test]
fn a_letter_is_bound_on_any_layout_unless_its_key_is_bound_by_place() {
    let mut actions: Actions<u8> = serde_json::from_str(r#"[[0, {"Key": "KeyA"}]]"#).unwrap();
    actions.bind(1, ['q']);
    for (key, typed, action) in [(Key::KeyQ, 'Q', 1), (Key::KeyQ, 'й', 1), (Key::KeyX, 'q', 1), (Key::KeyA, 'q', 0)] {
        let input = after(&mut Driver::default(), &[InputEvent::KeyDown(key), InputEvent::Typed(typed)]);
        assert_eq!(actions.presses(&input), [action], "{key:?}");
        assert!(!actions.pressed_unless(&input, action, |switch| switch == key.into()));
    }
}

#[test]
fn a_stick_gives_its_amount_and_one_press_however_it_trembles() {
    let (mut driver, right) = (Driver::default(), Pad::LeftStick(Way::Right));
    let input = after(&mut driver, &[0.2, 0.55, 0.45, 0.52, 0.4].map(|amount| InputEvent::PadMoved(right, amount)));
    assert_eq!((input.presses(), input.arrows()), (&[right.into()][..], vec2(0.4, 0.0)));
    assert_eq!(
        input.strokes().iter().map(|stroke| stroke.event).collect::<Vec<_>>(),
        [InputEvent::PadMoved(right, 1.0)]
    );
    let input = after(&mut driver, &[InputEvent::PadMoved(right, 1.0), InputEvent::KeyDown(Key::ArrowUp)]);
    assert!(input.arrows().abs_diff_eq(vec2(1.0, -1.0).normalize(), 1e-6));
    assert_eq!(after(&mut driver, &[InputEvent::FocusLost]).arrows(), vec2(0.0, 0.0));
}

#[test]
fn a_map_knows_each_kind_of_switch_by_a_name() {
    let switches: [Switch; 6] = [
        Key::Numpad3.into(),
        Button::Right.into(),
        Pad::South.into(),
        Pad::Cross(Way::Left).into(),
        Pad::LeftStick(Way::Up).into(),
        Pad::RightStick(Way::Up).into(),
    ];
    let names = switches.map(|switch| Control::of(switch).map_or(String::new(), |control| control.to_string()));
    assert_eq!(names, ["3", "RightClick", "PadSouth", "Left", "PadUp", ""]);
}

#[test]
fn a_switch_has_a_name_for_a_menu() {
    let switches: [Switch; 4] =
        [Key::KeyZ.into(), Key::ShiftLeft.into(), Button::Left.into(), Pad::LeftStick(Way::Up).into()];
    assert_eq!(switches.map(|switch| switch.to_string()), ["Z", "Shift Left", "Mouse Left", "Pad Left Stick Up"]);
}

/// Without the feature, the gamepad's unit tests are not compiled. This makes the test report say so.
#[test]
#[cfg(not(feature = "gamepad"))]
#[ignore = "needs the feature `gamepad`: run scripts/test"]
fn the_unit_tests_of_gamepads_are_built() {
    panic!("the feature `gamepad` is off");
}
