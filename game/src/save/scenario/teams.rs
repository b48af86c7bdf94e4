//! The sides of a battle, as a scenario lists them.

use serde::{Deserialize, Serialize};

/// Who commands a side: a person, or the computer at one of its levels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    #[value(skip)]
    Human,
    Easy,
    Normal,
    Hard,
}

impl Player {
    pub fn name(self) -> &'static str {
        ["human", "easy", "normal", "hard"][self as usize]
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a team: an object with `player`, and maybe `units`")]
pub struct Team {
    pub player: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<Vec<TeamUnit>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a unit: an object with `kind` and `at`")]
pub struct TeamUnit {
    pub kind: Troop,
    pub at: [f32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<[f32; 2]>,
}

/// The value of `kind`, in the order of [`KINDS`](crate::save::scene::KINDS).
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Troop {
    Pikeman,
    Rider,
    Archer,
}
