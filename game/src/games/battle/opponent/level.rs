//! What sets the computer's levels apart. None has more units or more knowledge than a player.

use crate::games::battle::rules::Player;

pub struct Level {
    /// Ticks between a band's decisions.
    pub reaction: u32,
    /// How many bands it makes of its first army, to take villages with.
    pub first_bands: usize,
    /// A band is at least this strong before it leaves its village; goes for a free one; and goes for an enemy's.
    pub muster: f32,
    pub settlers: f32,
    pub raiders: f32,
    /// The odds that it wants before it attacks, and those below which it retreats.
    pub caution: f32,
    pub nerve: f32,
    /// How far its recruits answer the arms that it has seen, from 0 to 1.
    pub adapts: f32,
    /// How far they lean to one arm that it favours.
    pub habit: f32,
    /// For this many seconds it leaves the enemy's homes alone, and makes do with less than its share of the villages.
    pub patience: u32,
    /// Whether its riders raid undefended villages, and go round the enemy's pikes to his archers.
    pub is_cunning: bool,
}

const EASY: Level = Level {
    reaction: 660,
    first_bands: 1,
    muster: 24.0,
    settlers: 12.0,
    raiders: 34.0,
    caution: 0.8,
    nerve: 0.25,
    adapts: 0.0,
    habit: 0.45,
    patience: 600,
    is_cunning: false,
};

const NORMAL: Level = Level {
    reaction: 200,
    first_bands: 1,
    muster: 7.0,
    settlers: 7.0,
    raiders: 22.0,
    caution: 1.1,
    nerve: 0.45,
    adapts: 0.2,
    habit: 0.2,
    patience: 0,
    is_cunning: false,
};

const HARD: Level = Level {
    reaction: 40,
    first_bands: 4,
    muster: 0.0,
    settlers: 3.0,
    raiders: 6.0,
    caution: 1.35,
    nerve: 0.5,
    adapts: 0.8,
    habit: 0.0,
    patience: 0,
    is_cunning: true,
};

impl Level {
    pub fn of(player: Player) -> &'static Self {
        match player {
            Player::Human | Player::Easy => &EASY,
            Player::Normal => &NORMAL,
            Player::Hard => &HARD,
        }
    }
}
