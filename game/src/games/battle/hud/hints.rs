//! The hints of a first match. Each comes when it is needed, and goes once it has been followed or has had its time.

use fogline_engine::{Frame, TICKS_PER_SECOND};

use crate::games::SessionContext;
use crate::games::battle::controls::{ATTACK, HOLD, RALLY};
use crate::games::battle::rules::{BattleCommand, Knowledge};
use crate::ui::{GOLD, Hud};

const SHOWN_TICKS: u32 = 20 * TICKS_PER_SECOND;

#[derive(Clone, Copy, PartialEq)]
enum Hint {
    March,
    Fight,
    Split,
    Raise,
    Rally,
    Ground,
    Night,
    Home,
}

pub struct Hints {
    /// The most urgent first.
    left: Vec<Hint>,
    /// With the tick at which it came.
    showing: Option<(Hint, u32)>,
}

impl Hints {
    pub fn new(are_wanted: bool) -> Self {
        use Hint::*;
        let all = [March, Fight, Split, Raise, Rally, Ground, Night, Home];
        Self { left: if are_wanted { all.into() } else { Vec::new() }, showing: None }
    }

    pub fn note(&mut self, command: &BattleCommand) {
        let done = match command {
            BattleCommand::Go { fights: false, .. } => Hint::March,
            BattleCommand::Raise { .. } => Hint::Raise,
            BattleCommand::Rally { .. } => Hint::Rally,
            _ => return,
        };
        self.left.retain(|&hint| hint != done);
        self.showing.take_if(|(hint, _)| *hint == done);
    }

    /// Call it after each tick.
    pub fn follow(&mut self, known: Knowledge) {
        let villages = known.villages().filter(|village| village.levy.is_some()).count();
        let is_due = |hint: &Hint| match hint {
            Hint::March => villages == 1 && known.seconds() < 60,
            Hint::Fight => known.enemies().next().is_some(),
            Hint::Split => {
                known.villages().any(|village| village.taking.is_some_and(|(by, _)| Some(by) == known.team()))
            }
            Hint::Raise => villages > 1,
            Hint::Rally => villages > 2,
            Hint::Ground => villages > 0 && known.seconds() > 170,
            Hint::Night => known.darkness() > 0.5,
            Hint::Home => 2 * villages > known.villages().count() + 2 || villages > 0 && known.seconds() > 420,
        };
        self.showing.take_if(|(_, since)| known.tick() - *since > SHOWN_TICKS);
        if let Some(index) = self.left.iter().position(is_due)
            && (self.showing.is_none() || self.left[index] == Hint::Fight)
        {
            self.showing = Some((self.left.remove(index), known.tick()));
        }
    }

    pub fn show(&self, frame: &mut Frame, hud: &mut Hud, context: &SessionContext) {
        let Some((hint, _)) = self.showing else { return };
        let (title, detail) = match hint {
            Hint::March => (
                "Take the villages",
                format!("Your army is selected. {} on a white flag, here or on the minimap.", context.right_click()),
            ),
            Hint::Split => (
                "Stay in the ring until it closes",
                "Three men are enough. Drag a box round the others, and send them on.".into(),
            ),
            Hint::Raise => {
                ("Each village raises more men", "Choose which at the top right: whatever beats the enemy's.".into())
            }
            Hint::Rally => (
                "Gather your recruits",
                format!("Press {} and click on a safe place. A few at a time are soon cut down.", context.key(RALLY)),
            ),
            Hint::Fight => (
                "The enemy is in sight",
                format!(
                    "Press {} and click to advance and fight. A right click on the ground only marches.\nPikemen beat riders, riders beat archers, and archers beat pikemen.",
                    context.key(ATTACK)
                ),
            ),
            Hint::Ground => (
                "Use the ground",
                format!(
                    "Hills lend sight and force, and forest hides. {} holds a place, and standing pikes break a charge.",
                    context.key(HOLD)
                ),
            ),
            Hint::Night => {
                ("Night shortens sight", "A rider makes a good scout. The wounded heal in your villages.".into())
            }
            Hint::Home => ("Take the enemy's home to win", "Its tower shoots hard, so bring a hundred.".into()),
        };
        hud.banner(frame, (title, GOLD), &detail);
    }
}
