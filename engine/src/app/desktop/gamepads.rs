//! Gamepads, as gilrs reports them.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};

use crate::app::Rumble;
use crate::input::{InputEvent, Pad, Way};

const LONGEST_RUMBLE_SECONDS: f32 = 600.0;

pub(super) struct Gamepads {
    /// Each gamepad's last rumble, which would stop if it were dropped.
    rumbles: Vec<(u8, Effect)>,
    /// `None` where the system has no gamepads to offer.
    gilrs: Option<Gilrs>,
    numbers: Numbers<GamepadId>,
    events: Vec<InputEvent>,
}

/// By each number, the gamepad that last had it, and whether that is plugged in.
struct Numbers<Id>(Vec<(Id, bool)>);

impl<Id: Copy + PartialEq> Numbers<Id> {
    fn of(&self, id: Id) -> Option<u8> {
        self.0.iter().position(|&own| own == (id, true))?.try_into().ok()
    }

    /// A gamepad that comes back has its old number, so its player keeps their place.
    fn plug(&mut self, id: Id) -> Option<u8> {
        let own = self.0.iter().position(|&(own, _)| own == id);
        match own.or(self.0.iter().position(|&(_, is_plugged)| !is_plugged)) {
            Some(number) => self.0[number] = (id, true),
            None => self.0.push((id, true)),
        }
        self.of(id)
    }

    fn unplug(&mut self, id: Id) -> Option<u8> {
        self.of(id).inspect(|&number| self.0[usize::from(number)].1 = false)
    }
}

impl Gamepads {
    pub(super) fn open() -> Self {
        let (gilrs, mut numbers) = (Gilrs::new().ok(), Numbers(Vec::new()));
        let present = gilrs.iter().flat_map(Gilrs::gamepads);
        let events = present.filter_map(|(id, _)| numbers.plug(id)).map(InputEvent::GamepadPlugged).collect();
        Self { rumbles: Vec::new(), gilrs, numbers, events }
    }

    /// Reads what has happened. Unless the game `is_listening`, only plugging in and out is kept.
    pub(super) fn read(&mut self, is_listening: bool) {
        while let Some(gilrs::Event { id, event, .. }) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            let moves: Vec<(Pad, f32)> = match event {
                EventType::ButtonChanged(button, amount, _) => {
                    pad_of(button).map(|pad| (pad, amount)).into_iter().collect()
                }
                EventType::AxisChanged(axis, value, _) => halves(axis, value).into_iter().flatten().collect(),
                _ => Vec::new(),
            };
            match (event, self.numbers.of(id)) {
                (EventType::Connected, None) => {
                    self.events.extend(self.numbers.plug(id).map(InputEvent::GamepadPlugged))
                }
                (EventType::Disconnected, _) => {
                    self.events.extend(self.numbers.unplug(id).map(InputEvent::GamepadUnplugged))
                }
                (_, Some(number)) if is_listening => {
                    self.events
                        .extend(moves.into_iter().map(|(pad, amount)| InputEvent::GamepadMoved(number, pad, amount)));
                }
                _ => {}
            }
        }
    }

    pub(super) fn take_events(&mut self) -> Vec<InputEvent> {
        std::mem::take(&mut self.events)
    }

    pub(super) fn rumble(&mut self, Rumble { gamepad, strength, seconds }: Rumble) {
        self.rumbles.retain(|&(own, _)| own != gamepad);
        let (Some(gilrs), Some(&(id, true))) = (&mut self.gilrs, self.numbers.0.get(usize::from(gamepad))) else {
            return;
        };
        let play_for = Ticks::from_ms(((1000.0 * seconds.min(LONGEST_RUMBLE_SECONDS)) as u32).max(1));
        let (magnitude, mut builder) = ((strength * f32::from(u16::MAX)) as u16, EffectBuilder::new());
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect {
                kind,
                scheduling: Replay { play_for, ..Replay::default() },
                ..BaseEffect::default()
            });
        }
        // It fails for a gamepad with no motors.
        let effect = builder.gamepads(&[id]).repeat(Repeat::For(play_for)).finish(gilrs);
        self.rumbles.extend(effect.ok().filter(|effect| effect.play().is_ok()).map(|effect| (gamepad, effect)));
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
fn halves(axis: Axis, value: f32) -> Option<[(Pad, f32); 2]> {
    let [less, more] = match axis {
        Axis::LeftStickX => [Way::Left, Way::Right].map(Pad::LeftStick),
        Axis::LeftStickY => [Way::Down, Way::Up].map(Pad::LeftStick),
        Axis::RightStickX => [Way::Left, Way::Right].map(Pad::RightStick),
        Axis::RightStickY => [Way::Down, Way::Up].map(Pad::RightStick),
        _ => return None,
    };
    Some([(less, (-value).max(0.0)), (more, value.max(0.0))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Input;

    #[test]
    fn a_gamepad_keeps_its_number_and_a_new_one_takes_the_lowest_free() {
        let mut numbers = Numbers(Vec::new());
        assert_eq!(['a', 'b', 'c'].map(|id| numbers.plug(id)), [0, 1, 2].map(Some));
        assert_eq!(['a', 'b', 'b'].map(|id| numbers.unplug(id)), [Some(0), Some(1), None]);
        assert_eq!(['b', 'd', 'a'].map(|id| numbers.plug(id)), [1, 0, 3].map(Some));
        assert_eq!(numbers.of('c'), Some(2));
    }

    #[test]
    fn a_stick_that_is_pushed_up_and_then_down_points_that_way_on_the_screen() {
        let mut input = Input::default();
        for (value, y) in [(0.75, -0.75), (-1.0, 1.0), (0.0, 0.0)] {
            for (pad, amount) in halves(Axis::LeftStickY, value).unwrap() {
                input.apply(InputEvent::GamepadMoved(0, pad, amount));
            }
            assert_eq!(input.arrows(), glam::vec2(0.0, y));
            input.forget_events();
        }
    }
}
