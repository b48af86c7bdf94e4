//! The benchmark of collision detection between actors.

use std::fmt::Write;
use std::time::Duration;

use fogline_engine::Instant;
use fogline_engine::map::Loader;
use fogline_engine::world::Stage;

use super::{LogicReport, Spread};
use crate::sim::Random;

const CELLS_PER_ACTOR: usize = 4;
const ROUNDS: u32 = 12;
const TICKS_PER_ROUND: u32 = 50;

/// Actors with two hitboxes each, on a map of which a tenth is wall and a twentieth has a named hitbox.
fn crowd(actors: usize, random: &mut Random) -> Stage {
    let side = (CELLS_PER_ACTOR * actors).isqrt() as u32;
    let is_edge = |index: u32| [index % side, index / side].iter().any(|&along| along == 0 || along == side - 1);
    let mut inner_tile = || [1, 1, 2].get(random.below(20) as usize).copied().unwrap_or(0);
    let tiles: Vec<u32> = (0..side * side).map(|index| if is_edge(index) { 1 } else { inner_tile() }).collect();
    let open: Vec<u32> = (0..side * side).filter(|&index| tiles[index as usize] != 1).collect();
    let mut objects = String::new();
    for cell in (0..actors).map(|_| *random.pick(&open)) {
        _ = write!(objects, r#"<object type="actor" gid="3" x="{}" y="{}"/>"#, cell % side * 32, cell / side * 32 + 32);
    }
    let tiles = tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let text = format!(
        r#"<map width="{side}" height="{side}" tilewidth="32" tileheight="32">
        <tileset firstgid="1" tilewidth="32" tileheight="32">
          <tile id="0"><objectgroup><object width="32" height="32"/></objectgroup></tile>
          <tile id="1"><objectgroup><object name="thorns" y="16" width="32" height="16"/></objectgroup></tile>
          <tile id="2"><objectgroup>
            <object x="8" y="8" width="16" height="16"/><object name="reach" x="20" y="12" width="10" height="8"/>
          </objectgroup></tile>
        </tileset>
        <layer width="{side}" height="{side}"><data encoding="csv">{tiles}</data></layer>
        <objectgroup>{objects}</objectgroup></map>"#
    );
    let mut stage = Stage::default();
    Loader::default().map_from("crowd.tmx", text).and_then(|map| stage.push_map(map)).expect("the map is sound");
    stage
}

/// Times the three phases for 10,000 moving actors, by turns with 1,000 at the same density.
pub fn collisions() -> LogicReport {
    let random = &mut Random::new(1);
    let [mut small, mut large] = [1000, 10_000].map(|actors| crowd(actors, random));
    let (mut few, mut ticks) = (Vec::new(), 0);
    let mut report = LogicReport::measure("collisions", String::new(), ROUNDS * TICKS_PER_ROUND, || {
        if ticks % TICKS_PER_ROUND == 0 {
            few.extend((0..TICKS_PER_ROUND).map(|_| collide(&mut small, random)));
        }
        ticks += 1;
        collide(&mut large, random)
    });
    let ratio = report.ms.p50 / Spread::of(few).p50;
    report.work = format!("the collision pass for 10000 moving actors: {ratio:.1} times that for 1000");
    report
}

fn collide(stage: &mut Stage, random: &mut Random) -> Duration {
    let level = stage.top_mut().expect("the stage has its map");
    for actor in level.actors_mut().filter(|actor| actor.velocity.abs().min_element() < 1.0) {
        actor.velocity = random.offset(150.0).as_dvec2();
    }
    let start = Instant::now();
    level.collide();
    start.elapsed()
}
