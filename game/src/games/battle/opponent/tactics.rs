//! Flanking: riders go round the enemy's pikemen to archers that those have left behind.

use fogline_engine::glam::Vec2;

use super::band::middle;
use super::order_to;
use crate::games::battle::rules::{Arm, BattleCommand, Knowledge, Sighted};

/// In cells: enemies this near a band are in its fight, and pikemen this near archers or a line to them protect them.
const FIELD: f32 = 24.0;
const SHIELDED: f32 = 4.5;
/// How far to the side of the pikemen the riders swing.
const SWING: f32 = 7.0;
/// It takes this many riders, and as many archers, to be worth it.
const FEWEST: usize = 3;

/// The commands for a band's riders, if there is an opening. The band is at `at`.
pub fn flank(units: &[Sighted], at: Vec2, known: Knowledge) -> Vec<BattleCommand> {
    let riders: Vec<&Sighted> = units.iter().filter(|unit| unit.arm == Arm::Rider).collect();
    let is_hunting = |id| known.duties().any(|duty| duty.target.is_some() && duty.ids.binary_search(id).is_ok());
    if riders.len() < FEWEST || is_hunting(&riders[0].id) {
        return Vec::new();
    }
    let enemies: Vec<Sighted> = known.enemies().filter(|enemy| enemy.at.distance(at) < FIELD).collect();
    let [pikemen, archers] =
        [Arm::Pikeman, Arm::Archer].map(|arm| enemies.iter().filter(move |enemy| enemy.arm == arm));
    let (Some(from), Some(prey)) = (middle(riders.iter().copied()), middle(archers.clone())) else { return Vec::new() };
    let guards = pikemen.clone().filter(|pikeman| pikeman.at.distance(prey) < SHIELDED).count();
    if archers.clone().count() < FEWEST || 4 * guards > riders.len() || from.distance(prey) < SHIELDED {
        return Vec::new();
    }
    let (way, ids) = ((prey - from).normalize(), || Some(riders.iter().map(|rider| rider.id).collect()));
    let aside = |pikes: Vec2| way.perp_dot(pikes - from);
    let is_between =
        |&pikes: &Vec2| (pikes - from).dot(way) > 2.0 && (prey - pikes).dot(way) > 0.0 && aside(pikes).abs() < SHIELDED;
    let swing = middle(pikemen).filter(is_between).map(|pikes| pikes - way.perp() * SWING.copysign(aside(pikes)));
    let go =
        swing.map(|to| BattleCommand::Go { units: ids(), order: order_to(to, known), fights: false, is_queued: false });
    let target = archers.clone().find(|archer| archer.at == prey);
    let hunt = target.map(|archer| BattleCommand::Hunt { units: ids(), enemy: archer.id, is_queued: swing.is_some() });
    go.into_iter().chain(hunt).collect()
}
