//! The fixed timestep and interpolation, under an injected clock.

use std::time::Duration;

use fogline_engine::glam::{UVec2, vec2};
use fogline_engine::{Button, Driver, Frame, Game, Input, InputEvent, Key, Switch};
use support::Random;
use support::drawing::screen;

const RATES: [u32; 5] = [30, 60, 144, 240, 360];

/// A point that moves east at six cells a second, and a log of all that the engine passes to the game.
#[derive(Default)]
struct Walk {
    /// The position after each tick.
    states: Vec<f32>,
    x: f32,
    previous_x: f32,
    drawn_x: Vec<f32>,
    presses: Vec<Switch>,
    clicks: Vec<f32>,
    held: Vec<bool>,
}

impl Walk {
    /// Gives `before_frame` each frame's number, and takes its duration.
    fn run(frames: u32, mut before_frame: impl FnMut(u32, &mut Driver) -> Duration) -> Self {
        let (mut walk, mut driver) = (Self::default(), Driver::default());
        let drawn = screen().draw(UVec2::ONE, |canvas| {
            for frame in 0..frames {
                let elapsed = before_frame(frame, &mut driver);
                driver.frame(&mut walk, elapsed, canvas);
            }
        });
        drawn.map(|_| walk).unwrap()
    }

    /// Three seconds of frames, each of which starts up to `noise` of a frame early or late.
    fn at_rate(rate: u32, noise: f32) -> Self {
        let (mut random, mut lateness) = (Random::new(rate.into()), 0.0);
        Self::run(3 * rate, |_, _| {
            let earlier = std::mem::replace(&mut lateness, random.between(-noise, noise));
            Duration::from_secs_f64(f64::from(1.0 + lateness - earlier) / f64::from(rate))
        })
    }
}

impl Game for Walk {
    fn tick(&mut self, input: &Input) {
        (self.previous_x, self.x) = (self.x, self.x + 0.1);
        self.states.push(self.x);
        self.presses.extend(input.presses().iter().filter(|switch| matches!(switch, Switch::Key(_))));
        self.clicks.extend(input.clicks().iter().map(|click| click.at.x));
        self.held.push(input.held(Key::KeyA));
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.drawn_x.push(self.previous_x + (self.x - self.previous_x) * frame.blend());
    }
}

#[test]
fn every_rate_gives_sixty_ticks_a_second_and_the_same_states() {
    let expected = Walk::at_rate(60, 0.0).states;
    for rate in RATES {
        for noise in [0.0, 0.2, 0.49] {
            let states = Walk::at_rate(rate, noise).states;
            assert!(states.len().abs_diff(180) <= 2, "{} ticks at {rate} Hz", states.len());
            assert_eq!(states[..178], expected[..178], "{rate} Hz");
        }
    }
}

#[test]
fn every_frame_moves_by_the_same_step_although_the_loop_wakes_unevenly() {
    for rate in RATES {
        // Without smoothing, this jitter would change a step by up to 40%.
        for (noise, tolerance) in [(0.0, 0.002), (0.2, 0.08)] {
            let drawn = Walk::at_rate(rate, noise).drawn_x;
            for pair in drawn[45..].windows(2) {
                let share = (pair[1] - pair[0]) * rate as f32 / 6.0;
                assert!((share - 1.0).abs() < tolerance, "a step of {share} at {rate} Hz with noise {noise}");
            }
        }
    }
}

#[test]
fn every_press_and_click_reaches_exactly_one_tick() {
    for rate in RATES {
        let (mut random, mut keys, mut clicks) = (Random::new(7), vec![], vec![]);
        let walk = Walk::run(2 * rate, |frame, driver| {
            for _ in 0..if frame < rate { random.below(3) } else { 0 } {
                let (key, x) = (*random.pick(&[Key::KeyA, Key::KeyB]), random.between(0.0, 99.0));
                use InputEvent::*;
                let tap = [
                    KeyDown(key),
                    KeyUp(key),
                    PointerMoved(vec2(x, 0.0)),
                    ButtonDown(Button::Right),
                    ButtonUp(Button::Right),
                ];
                tap.into_iter().for_each(|event| driver.send(event));
                keys.push(key);
                clicks.push(x);
            }
            Duration::from_secs_f32(random.between(0.2, 1.8) / rate as f32)
        });
        assert!(keys.len() > 20);
        assert_eq!((walk.presses, walk.clicks), (keys.into_iter().map(Switch::Key).collect(), clicks), "{rate} Hz");
    }
}

#[test]
fn a_long_stall_costs_a_few_ticks_and_no_more_later() {
    let walk =
        Walk::run(61, |frame, _| if frame == 30 { Duration::from_secs(600) } else { Duration::from_secs(1) / 60 });
    assert!((66..=68).contains(&walk.states.len()), "{} ticks", walk.states.len());
    assert!(walk.drawn_x[31..].windows(2).all(|pair| pair[1] - pair[0] < 0.12));
}

#[test]
fn keys_are_released_when_the_focus_goes() {
    let walk = Walk::run(4, |frame, driver| {
        match frame {
            0 => driver.send(InputEvent::KeyDown(Key::KeyA)),
            2 => driver.send(InputEvent::FocusLost),
            _ => {}
        }
        Duration::from_millis(17)
    });
    assert_eq!(walk.held, [true, true, false, false]);
}
