//! Action mapping: the table from keys, buttons and gamepad controls to a game's own actions.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Input, Stroke, Switch, direction};

/// Which keys, mouse buttons and gamepad controls stand for a game's own actions. It can be changed in play, and stored
/// with serde.
///
/// A key is bound by its place, as a [`Key`](super::Key), or by its letter on any layout, as a `char`. Place wins: on a
/// French keyboard `KeyA` types Q, but if `KeyA` is bound, it does not press the action of `'q'`.
///
/// ```
/// use fogline_engine::{Actions, Button, Input, Key, Pad};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Act {
///     Jump,
///     Fire,
///     Quit,
/// }
///
/// let mut actions = Actions::default();
/// actions.bind(Act::Jump, [Key::Space, Key::KeyW]).bind(Act::Jump, [Pad::South]).bind(Act::Fire, [Button::Left]);
/// actions.bind(Act::Quit, ['q']);
/// # let input = &Input::default();
/// if actions.pressed(input, Act::Jump) { /* leave the ground */ }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "InputMap", alias = "KeyBindings")]
pub struct Actions<A>(Vec<(A, Switch)>);

impl<A> Default for Actions<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A, S: Into<Switch>> FromIterator<(A, S)> for Actions<A> {
    fn from_iter<T: IntoIterator<Item = (A, S)>>(bindings: T) -> Self {
        Self(bindings.into_iter().map(|(action, switch)| (action, switch.into())).collect())
    }
}

impl<A: Copy + PartialEq> Actions<A> {
    /// Binds these switches to `action`, besides those that it has.
    pub fn bind(&mut self, action: A, switches: impl IntoIterator<Item = impl Into<Switch>>) -> &mut Self {
        for binding in switches.into_iter().map(|switch| (action, switch.into())) {
            self.0.retain(|&own| own != binding);
            self.0.push(binding);
        }
        self
    }

    /// Removes every binding of `action`. To ask the player for a new key, take the next of [`Input::presses`].
    pub fn unbind(&mut self, action: A) -> &mut Self {
        self.0.retain(|&(own, _)| own != action);
        self
    }

    /// Every binding, as an action and one of its switches.
    pub fn bindings(&self) -> &[(A, Switch)] {
        &self.0
    }

    /// Whether any action has this switch.
    pub fn is_bound(&self, switch: Switch) -> bool {
        self.0.iter().any(|&(_, own)| own == switch)
    }

    /// The switches that are bound to `action`.
    pub fn switches(&self, action: A) -> impl Iterator<Item = Switch> {
        self.0.iter().filter(move |&&(own, _)| own == action).map(|&(_, switch)| switch)
    }

    /// Whether any of the action's switches is [held](Input::held).
    pub fn held(&self, input: &Input, action: A) -> bool {
        self.switches(action).any(|switch| input.held(switch))
    }

    /// Whether any of the action's switches went down.
    pub fn pressed(&self, input: &Input, action: A) -> bool {
        self.pressed_unless(input, action, |_| false)
    }

    /// Whether the action was pressed with a key or button that is not `taken`, as by the controls of the game under a menu.
    pub fn pressed_unless(&self, input: &Input, action: A, taken: impl Fn(Switch) -> bool) -> bool {
        let free = input.strokes().iter().filter(|stroke| !stroke.switch().is_some_and(&taken));
        free.flat_map(|stroke| self.pressed_by(stroke)).any(|own| own == action)
    }

    /// The actions that one of [`Input::strokes`] presses, for a game that also asks about Shift, Ctrl or the pointer.
    pub fn pressed_by(&self, stroke: &Stroke) -> impl Iterator<Item = A> {
        let is_pressed = |switch| match (switch, stroke.shortcut()) {
            (Switch::Letter(letter), Some(typed)) => {
                letter.to_ascii_lowercase() == typed && !stroke.switch().is_some_and(|key| self.is_bound(key))
            }
            (_, Some(_)) => false,
            (_, None) => stroke.switch() == Some(switch),
        };
        self.0.iter().filter(move |&&(_, switch)| is_pressed(switch)).map(|&(action, _)| action)
    }

    /// An action for each press, in order: the moves of a game that goes by turns.
    pub fn presses(&self, input: &Input) -> Vec<A> {
        input.strokes().iter().flat_map(|stroke| self.pressed_by(stroke)).collect()
    }

    /// The highest [`Input::amount`] of the action's switches.
    pub fn amount(&self, input: &Input, action: A) -> f32 {
        self.switches(action).map(|switch| input.amount(switch)).fold(0.0, f32::max)
    }

    /// The actions for left, right, up and down as a direction, no longer than 1.
    pub fn direction(&self, input: &Input, ways: [A; 4]) -> Vec2 {
        direction(ways.map(|action| self.amount(input, action)))
    }
}
