//! The commands of `quest`, as scenarios write them.

use fogline_engine::world::{ActorId, Command, Control};

use crate::save::{Step, Verb};

impl Step {
    pub fn for_quest(&self) -> Result<Command, String> {
        let key = || {
            Control::named(self.takes(&["key"])?.key.as_ref().ok_or_else(|| format!("{} needs `key`", self.name()))?)
        };
        match self.verb {
            Verb::Press => key().map(Command::Press),
            Verb::Release => key().map(Command::Release),
            Verb::Point => match self.takes(&["units"])?.units.as_deref().unwrap_or(&[]) {
                [] => Ok(Command::Point(None)),
                &[id] => Ok(Command::Point(Some(ActorId(id.try_into().unwrap_or(u32::MAX))))),
                _ => Err("`point` takes one actor in `units`, or none".into()),
            },
            _ => Err(format!("{} is not for quest", self.name())),
        }
    }
}

impl From<Command> for Step {
    fn from(command: Command) -> Self {
        match command {
            Command::Press(key) => Self { key: Some(key.to_string()), ..Self::of(Verb::Press) },
            Command::Release(key) => Self { key: Some(key.to_string()), ..Self::of(Verb::Release) },
            Command::Point(Some(id)) => Self { units: Some(vec![id.0 as usize]), ..Self::of(Verb::Point) },
            _ => Self::of(Verb::Point),
        }
    }
}
