use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::input::direction;
use super::{Input, Switch};

/// Which keys, mouse buttons and gamepad controls stand for a game's own actions. It can be changed in play, and stored
/// with serde.
///
/// ```
/// use fogline_engine::{Actions, Button, Input, Key, Pad};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Act {
///     Jump,
///     Fire,
/// }
///
/// let mut actions = Actions::default();
/// actions.bind(Act::Jump, [Key::Space, Key::KeyW]).bind(Act::Jump, [Pad::South]).bind(Act::Fire, [Button::Left]);
/// # let input = &Input::default();
/// if actions.pressed(input, Act::Jump) { /* leave the ground */ }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actions<A>(Vec<(A, Switch)>);

impl<A> Default for Actions<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A: Copy + PartialEq> Actions<A> {
    /// Lets these stand for `action`, besides those that do already.
    pub fn bind(&mut self, action: A, switches: impl IntoIterator<Item = impl Into<Switch>>) -> &mut Self {
        for binding in switches.into_iter().map(|switch| (action, switch.into())) {
            self.0.retain(|&own| own != binding);
            self.0.push(binding);
        }
        self
    }

    /// Lets nothing stand for `action`. To ask the player for a new key, take the next of [`Input::presses`].
    pub fn unbind(&mut self, action: A) -> &mut Self {
        self.0.retain(|&(own, _)| own != action);
        self
    }

    /// Each action with each switch that stands for it, as for finding out whether a key is taken.
    pub fn bindings(&self) -> &[(A, Switch)] {
        &self.0
    }

    /// What stands for `action`.
    pub fn switches(&self, action: A) -> impl Iterator<Item = Switch> {
        self.0.iter().filter(move |&&(own, _)| own == action).map(|&(_, switch)| switch)
    }

    /// As [`Input::held`], for any of its switches.
    pub fn held(&self, input: &Input, action: A) -> bool {
        self.switches(action).any(|switch| input.held(switch))
    }

    /// As [`Input::pressed`], for any of its switches.
    pub fn pressed(&self, input: &Input, action: A) -> bool {
        self.switches(action).any(|switch| input.pressed(switch))
    }

    /// An action for each press, in order: the moves of a game that goes by turns.
    pub fn presses(&self, input: &Input) -> Vec<A> {
        let bound = |pressed| self.0.iter().filter(move |(_, own)| own == pressed).map(|&(action, _)| action);
        input.presses().iter().flat_map(bound).collect()
    }

    /// The highest [`Input::amount`] of its switches.
    pub fn amount(&self, input: &Input, action: A) -> f32 {
        self.switches(action).map(|switch| input.amount(switch)).fold(0.0, f32::max)
    }

    /// The actions for left, right, up and down as a direction, no longer than 1.
    pub fn direction(&self, input: &Input, ways: [A; 4]) -> Vec2 {
        direction(ways.map(|action| self.amount(input, action)))
    }
}
