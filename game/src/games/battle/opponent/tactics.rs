//! Each arm's part in a fight: pikemen brace for riders, archers spread out under arrows, and riders go round to the archers.

use fogline_engine::glam::Vec2;

use super::band::middle;
use super::force::Force;
use super::order_to;
use crate::games::battle::rules::{Arm, BattleCommand, Knowledge, Sighted};
use crate::sim::Shape;

/// Enemies within this many cells of a band are in its fight.
const FIELD: f32 = 22.0;
/// How far to the side of the enemy's pikes riders swing.
const SWING: f32 = 8.0;

pub fn fight(units: &[Sighted], at: Vec2, known: Knowledge) -> Vec<BattleCommand> {
    let enemies: Vec<Sighted> = known.enemies().filter(|enemy| enemy.at.distance(at) < FIELD).collect();
    let Some(heart) = middle(enemies.iter()) else { return Vec::new() };
    let force: Force = enemies.iter().map(Force::of).sum();
    let heart_of =
        |arm: Arm| middle(enemies.iter().filter(|enemy| enemy.arm == arm)).filter(|_| force.share(arm) > 0.12);
    let mut commands = Vec::new();
    for arm in Arm::ALL {
        let own = units.iter().filter(|unit| unit.arm == arm);
        let Some(from) = middle(own.clone()) else { continue };
        let ids = || Some(own.clone().map(|unit| unit.id).collect());
        let is_engaged = 3 * own.clone().filter(|unit| unit.is_fighting).count() > own.clone().count();
        let go = |to, shape, fights, is_queued| BattleCommand::Go {
            units: ids(),
            order: order_to(to, known).shaped(shape),
            fights,
            is_queued,
        };
        let prey = heart_of(arm.beats());
        match (arm, prey, heart_of(arm.loses_to())) {
            _ if is_engaged => commands.push(go(prey.unwrap_or(heart), Shape::Block, true, false)),
            (Arm::Pikeman, Some(riders), None) if force.share(Arm::Rider) > 0.6 && riders.distance(from) < 10.0 => {
                commands.push(BattleCommand::Stop(ids()));
            }
            (Arm::Rider, Some(archers), pikes) => {
                let way = (archers - from).normalize_or(Vec2::X);
                let in_the_way =
                    pikes.filter(|&pikes| (pikes - from).dot(way) > 2.0 && (archers - pikes).dot(way) > 0.0);
                let flank = in_the_way.filter(|&pikes| way.perp_dot(pikes - from).abs() < 0.6 * SWING);
                let flank = flank.map(|pikes| archers - way.perp() * SWING.copysign(way.perp_dot(pikes - from)));
                commands.extend(flank.map(|flank| go(flank, Shape::Wedge, false, false)));
                let target = enemies.iter().find(|enemy| enemy.at == archers).map(|enemy| enemy.id);
                commands.extend(target.map(|enemy| BattleCommand::Hunt {
                    units: ids(),
                    enemy,
                    is_queued: flank.is_some(),
                }));
            }
            _ => {
                let shape = if force.share(Arm::Archer) > 0.25 { Shape::Loose } else { Shape::Line };
                commands.push(go(prey.unwrap_or(heart), shape, true, false));
            }
        }
    }
    commands
}
