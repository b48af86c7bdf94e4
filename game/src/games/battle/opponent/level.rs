//! What sets the computer's levels apart. None has more units or more knowledge than a player.

use crate::games::battle::rules::Player;

pub struct Level {
    /// Ticks between a band's decisions.
    pub reaction: u32,
    /// How many bands it makes of its first army, to take villages with.
    pub first_bands: usize,
    /// A band is at least this strong before it goes for a free village; for an enemy's.
    pub settlers: f32,
    pub raiders: f32,
    /// The odds that it wants before it attacks, and those below which it retreats.
    pub caution: f32,
    pub nerve: f32,
    /// How far its recruits answer the arms that it has seen, from 0 to 1.
    pub adapts: f32,
    /// It leaves the enemy's homes alone for this many seconds.
    pub patience: u32,
    /// Whether it gives each arm its own part in a fight.
    pub has_tactics: bool,
    /// Whether it sends riders off by themselves to undefended villages.
    pub raids: bool,
}

const EASY: Level = Level {
    reaction: 420,
    first_bands: 1,
    settlers: 12.0,
    raiders: 34.0,
    caution: 0.8,
    nerve: 0.25,
    adapts: 0.0,
    patience: 600,
    has_tactics: false,
    raids: false,
};

const NORMAL: Level = Level {
    reaction: 150,
    first_bands: 2,
    settlers: 7.0,
    raiders: 22.0,
    caution: 1.1,
    nerve: 0.45,
    adapts: 0.35,
    patience: 420,
    has_tactics: false,
    raids: false,
};

const HARD: Level = Level {
    reaction: 40,
    first_bands: 4,
    settlers: 3.0,
    raiders: 6.0,
    caution: 1.35,
    nerve: 0.75,
    adapts: 0.8,
    patience: 390,
    has_tactics: true,
    raids: true,
};

impl Level {
    pub fn of(player: Player) -> &'static Self {
        static L: std::sync::LazyLock<[Level; 3]> = std::sync::LazyLock::new(|| {
            [("e", EASY), ("n", NORMAL), ("h", HARD)].map(|(p, l)| {
                let t = |n: &str, v: f32| super::super::tune(&format!("{p}.{n}"), v);
                Level {
                    reaction: t("reaction", l.reaction as f32) as u32,
                    first_bands: t("bands", l.first_bands as f32) as usize,
                    settlers: t("settlers", l.settlers),
                    raiders: t("raiders", l.raiders),
                    caution: t("caution", l.caution),
                    nerve: t("nerve", l.nerve),
                    adapts: t("adapts", l.adapts),
                    patience: t("patience", l.patience as f32) as u32,
                    has_tactics: t("tactics", l.has_tactics as u8 as f32) > 0.0,
                    raids: t("raids", l.raids as u8 as f32) > 0.0,
                }
            })
        });
        match player {
            Player::Human | Player::Easy => &L[0],
            Player::Normal => &L[1],
            Player::Hard => &L[2],
        }
    }
}
