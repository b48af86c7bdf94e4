//! Gamepads, as gilrs reports them.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::input::{InputEvent, Pad, Way};

/// Where the system has no gamepads to offer, it reports nothing.
pub(super) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(super) fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    /// Forgets what was done while the game was not listening.
    pub(super) fn discard(&mut self) {
        self.poll(drop);
    }

    pub(super) fn poll(&mut self, mut send: impl FnMut(InputEvent)) {
        while let Some(gilrs::Event { event, .. }) = self.0.as_mut().and_then(Gilrs::next_event) {
            match event {
                EventType::ButtonChanged(button, amount, _) => {
                    pad_of(button).into_iter().for_each(|pad| send(InputEvent::PadMoved(pad, amount)))
                }
                EventType::AxisChanged(axis, value, _) => halves(axis, value).into_iter().flatten().for_each(&mut send),
                EventType::Disconnected => send(InputEvent::PadLost),
                _ => {}
            }
        }
    }
}

fn pad_of(button: Button) -> Option<Pad> {
    Some(match button {
        Button::South => Pad::South,
        Button::East => Pad::East,
        Button::West => Pad::West,
        Button::North => Pad::North,
        Button::LeftTrigger => Pad::LeftBumper,
        Button::RightTrigger => Pad::RightBumper,
        Button::LeftTrigger2 => Pad::LeftTrigger,
        Button::RightTrigger2 => Pad::RightTrigger,
        Button::Select => Pad::Select,
        Button::Start => Pad::Start,
        Button::LeftThumb => Pad::LeftThumb,
        Button::RightThumb => Pad::RightThumb,
        Button::DPadLeft => Pad::Cross(Way::Left),
        Button::DPadRight => Pad::Cross(Way::Right),
        Button::DPadUp => Pad::Cross(Way::Up),
        Button::DPadDown => Pad::Cross(Way::Down),
        _ => return None,
    })
}

/// An axis as its two directions. gilrs counts y upwards.
fn halves(axis: Axis, value: f32) -> Option<[InputEvent; 2]> {
    let [less, more] = match axis {
        Axis::LeftStickX => [Way::Left, Way::Right].map(Pad::LeftStick),
        Axis::LeftStickY => [Way::Down, Way::Up].map(Pad::LeftStick),
        Axis::RightStickX => [Way::Left, Way::Right].map(Pad::RightStick),
        Axis::RightStickY => [Way::Down, Way::Up].map(Pad::RightStick),
        _ => return None,
    };
    Some([InputEvent::PadMoved(less, (-value).max(0.0)), InputEvent::PadMoved(more, value.max(0.0))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Input;

    #[test]
    fn a_stick_that_is_pushed_up_and_then_down_points_that_way_on_the_screen() {
        let mut input = Input::default();
        for (value, y) in [(0.75, -0.75), (-1.0, 1.0), (0.0, 0.0)] {
            halves(Axis::LeftStickY, value).unwrap().into_iter().for_each(|event| input.apply(event));
            assert_eq!(input.arrows(), glam::vec2(0.0, y));
            input.forget_events();
        }
    }
}
