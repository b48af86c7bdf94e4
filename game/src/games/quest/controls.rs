//! The quest's actions. Its maps name keys, so a new binding works by standing in for one of the usual ones.

use fogline_engine::world::{Control, Level};
use fogline_engine::{Actions, Key, Pad, StageView, Switch, Way};

use crate::games::controls::running;
use crate::ui::{Action, Keys};

const JUMP: [Switch; 5] = {
    use Key::{ArrowUp, KeyW, KeyZ, Space};
    [Switch::Key(Space), Switch::Key(ArrowUp), Switch::Key(KeyW), Switch::Key(KeyZ), Switch::Pad(Pad::South)]
};
const SPIN: [Switch; 6] = {
    use Key::{ArrowDown, KeyJ, KeyS, KeyX};
    let [west, east] = [Switch::Pad(Pad::West), Switch::Pad(Pad::East)];
    [Switch::Key(KeyX), Switch::Key(KeyJ), Switch::Key(ArrowDown), Switch::Key(KeyS), west, east]
};

/// Their usual keys are those of `hero.tx`.
pub const MOVES: [Action; 4] = [
    Action::new("left", "Run left", &running(Key::KeyA, Way::Left)),
    Action::new("right", "Run right", &running(Key::KeyD, Way::Right)),
    Action::new("jump", "Jump", &JUMP),
    Action::new("spin", "Spin", &SPIN),
];
pub const HITBOXES: Action = Action::new("hitboxes", "Show the hitboxes", &[Switch::Key(Key::F1)]);

pub fn control(action: Action) -> Option<Control> {
    Control::of(action.usual[0])
}

/// Whether the player's bindings count on a map: it has the hero's four moves, and is no menu or other game.
pub fn has_hero(level: &Level) -> bool {
    MOVES.into_iter().all(|action| control(action).is_some_and(|control| level.binds(control)))
}

/// Each key stands for the control of its own name, but for those that `keys` have given to a move or taken from one.
pub fn bindings(keys: Option<&Keys>) -> Actions<Control> {
    let mut bindings = StageView::default().bindings.bindings().to_vec();
    let Some(keys) = keys else { return bindings.into_iter().collect() };
    let has = |action, switch| keys.switches(action).any(|own| own == switch);
    bindings.retain(|&(_, switch)| MOVES.iter().all(|&action| action.usual.contains(&switch) == has(action, switch)));
    for action in MOVES {
        let new = keys.switches(action).filter(|switch| !action.usual.contains(switch));
        bindings.extend(new.filter_map(|switch| Some((control(action)?, switch))));
    }
    bindings.into_iter().collect()
}
