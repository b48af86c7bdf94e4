//! Collision: tunnelling, slopes, flipped and animated hitboxes, and the broad phase.

use std::collections::BTreeSet;

use fogline_map::Cell;
use fogline_map::glam::{DVec2, dvec2};
use fogline_map::map::Tile;
use fogline_world::{Partner, Stage};
use support::Random;
use support::maps::{properties, script};
use support::stage::*;

use super::open;

/// Tiles of 32×32. 1 is a block, 2 a slope, 3 a one-way plank, 4 a block drawn by eye, 5 thorns on the right, 6 a
/// concave cup, 7 a thin line and 8 a disc. 9 is an actor with a nose, and 10 its swing, whose second frame is 11.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="32" tileheight="32" objectalignment="center">
<tile id="0"><objectgroup><object width="32" height="32"/></objectgroup></tile>
<tile id="1"><objectgroup><object><polygon points="0,32 32,0 32,32"/></object></objectgroup></tile>
<tile id="2"><objectgroup><object width="32" height="4"><properties><property name="one_way" type="bool" value="true"/></properties></object></objectgroup></tile>
<tile id="3"><objectgroup><object x="0.3" y="-0.8" width="31.5" height="32.5"/></objectgroup></tile>
<tile id="4"><objectgroup><object name="thorns" x="24" width="8" height="32"/></objectgroup></tile>
<tile id="5"><objectgroup><object><polygon points="0,0 2,0 2,30 30,30 30,0 32,0 32,32 0,32"/></object></objectgroup></tile>
<tile id="6"><objectgroup><object x="16"><polyline points="0,0 0,32"/></object></objectgroup></tile>
<tile id="7"><objectgroup><object width="32" height="32"><ellipse/></object></objectgroup></tile>
<tile id="8"><objectgroup><object x="12" y="12" width="8" height="8"/><object name="nose" x="20" y="14" width="4" height="4"/></objectgroup></tile>
<tile id="9"><properties><property name="name" value="swing"/></properties>
  <animation><frame tileid="9" duration="50"/><frame tileid="10" duration="50"/><frame tileid="9" duration="50"/></animation></tile>
<tile id="10"><objectgroup><object name="nose" x="20" y="14" width="12" height="4"/><object name="sword" width="4" height="4"/></objectgroup></tile>
</tileset>"#;

const ORIENTATIONS: [&str; 4] = ["orthogonal", "isometric", "staggered", "hexagonal"];

fn stage(orientation: &str, side: u32, mut tile: impl FnMut(Cell) -> u32, actors: usize) -> Stage {
    let tiles: Vec<String> = Cell::all([side; 2].into()).map(|cell| tile(cell).to_string()).collect();
    let actor = format!(r#"<object type="actor" gid="9">{}</object>"#, properties("on_press=S: swing"));
    open(&format!(
        r#"<map orientation="{orientation}" hexsidelength="16" staggeraxis="y" width="{side}" height="{side}" tilewidth="32" tileheight="32">{TILESET}
        <layer width="{side}" height="{side}"><data encoding="csv">{}</data></layer><objectgroup>{}
        <object type="animate" name="swing">{}</object></objectgroup></map>"#,
        tiles.join(","),
        actor.repeat(actors),
        properties("animation=swing|loops=false"),
    ))
}

fn hits(stage: &Stage) -> Vec<String> {
    stage.top().unwrap().hits().iter().map(|hit| hit.hitboxes.join("/")).collect()
}

fn centre(stage: &Stage, x: i32, y: i32) -> DVec2 {
    stage.top().unwrap().map().layout().centre(Cell::new(x, y)).as_dvec2()
}

#[test]
fn nothing_tunnels_or_ends_in_a_wall_at_any_speed_on_any_orientation() {
    let random = &mut Random::new(1);
    for orientation in ORIENTATIONS {
        let is_ring = |Cell { x, y }| [x, y].iter().any(|along| !(2..18).contains(along));
        let mut inside = |cell: Cell| {
            if cell.centre().distance([10.0; 2].into()) < 3.0 {
                0
            } else {
                *random.pick(&[0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 6, 7, 8])
            }
        };
        let mut stage = stage(orientation, 20, |cell| if is_ring(cell) { 1 } else { inside(cell) }, 1);
        let (mut travelled, start) = (0.0, centre(&stage, 10, 10));
        first(&mut stage).position = start;
        for step in 0..3000 {
            let (actor, speed) = (first(&mut stage), 10f64.powf(random.between(1.0, 9.0).into()));
            (actor.velocity, actor.gravity, actor.fall_limit) =
                (random.offset(1.0).as_dvec2() * speed, f64::from(step % 2) * 900.0, 600.0);
            let from = actor.position;
            stage.tick();
            let (at, level) = (first(&mut stage).position, stage.top().unwrap());
            let body = fogline_map::Rect::around(at.as_vec2(), [7.99; 2].into());
            level.tile_hitboxes(body, |hitbox, origin| {
                let is_block = hitbox.outline().len() == 5;
                assert!(!is_block, "{orientation}, step {step}: {at} is in the block at {origin}");
            });
            let cell = level.map().layout().cell_at(at.as_vec2());
            assert!(
                [cell.x, cell.y].iter().all(|along| (1..19).contains(along)),
                "{orientation}, step {step}: out at {cell}"
            );
            travelled += at.distance(from);
        }
        assert!(travelled > 20_000.0, "{orientation}: stuck after {travelled}");
    }
    let mut stage = stage("orthogonal", 200, |cell| 7 * u32::from(cell.x == 190), 1);
    (first(&mut stage).position, first(&mut stage).velocity) = (dvec2(-5e5, 100.0), dvec2(1e9, 0.0));
    stage.tick();
    assert!((first(&mut stage).position.x - (190.5 * 32.0 - 4.0)).abs() < 0.01, "a line with no thickness stops it");
}

#[test]
fn nothing_snags_on_the_joints_of_a_floor_or_a_wall() {
    let random = &mut Random::new(2);
    for case in 0..200 {
        let (axis, rough) = (case % 2, case % 4 > 1);
        let tile = |cell: Cell| {
            if cell.coordinates()[1 - axis] == 5 { [1, 4][usize::from(rough) * random.below(2) as usize] } else { 0 }
        };
        let mut stage = stage("orthogonal", 60, tile, 1);
        let turned = |along: f64, across: f64| if axis == 0 { dvec2(along, across) } else { dvec2(across, along) };
        let speed = if case < 40 { 240.0 } else { random.between(20.0, 900.0).into() };
        first(&mut stage).position = turned(16.0, if rough { 155.0 } else { 156.0 });
        for tick in 1..=100 {
            first(&mut stage).velocity = turned(speed, speed * f64::from(case as u32 % 5));
            stage.tick();
            let gone = first(&mut stage).position[axis] - 16.0;
            assert!((gone - speed * f64::from(tick) / 60.0).abs() < 1e-3, "case {case}, tick {tick}: {gone}");
        }
    }
}

#[test]
fn with_weight_it_stands_on_slopes_keeps_to_them_and_jumps_through_planks() {
    let hill = |Cell { x, y }| match (x, y) {
        (3, 4) | (4, 3) => 2,
        (6, 3) | (7, 4) => 2 | Tile::FLIP_X,
        (5, 3) | (4..=6, 4) | (_, 5) => 1,
        (12, 3) => 3,
        _ => 0,
    };
    let mut stage = stage("orthogonal", 20, hill, 1);
    let actor = first(&mut stage);
    // It starts sunk in the floor, as if it had been placed by hand.
    (actor.position, actor.gravity, actor.fall_limit) = (dvec2(34.0, 159.0), 1500.0, 600.0);
    for tick in 0..120 {
        first(&mut stage).velocity.x = 180.0;
        stage.tick();
        let at = first(&mut stage).position;
        assert!(
            first(&mut stage).ticks_in_air() == 0 && (at.x - 37.0 - 3.0 * f64::from(tick)).abs() < 0.01,
            "tick {tick}: {at}"
        );
        first(&mut stage).velocity.x = 0.0;
        run(&mut stage, 3);
        assert!(first(&mut stage).position.distance(at) < 0.02, "it slips at {at}");
    }
    first(&mut stage).velocity.y = -600.0;
    run(&mut stage, 90);
    assert!((first(&mut stage).position.y - 92.0).abs() < 0.02);
}

#[test]
fn hitboxes_follow_flips_on_every_orientation_and_the_phases_keep_their_order() {
    for orientation in ORIENTATIONS {
        for side in [1.0, -1.0] {
            let thorns = if side > 0.0 { 5 } else { 5 | Tile::FLIP_X };
            let mut stage = stage(orientation, 9, |cell| if cell == Cell::new(3, 5) { thorns } else { 0 }, 1);
            let at = centre(&stage, 3, 5) + dvec2(2.0 * side, 0.0);
            for is_flipped in [false, true] {
                (first(&mut stage).position, first(&mut stage).is_flipped) = (at, is_flipped);
                stage.tick();
                assert_eq!(
                    hits(&stage),
                    ["nose/thorns"][..usize::from(is_flipped == (side < 0.0))],
                    "{orientation} {side}"
                );
            }
        }
    }
    let mut stage = stage("orthogonal", 9, |cell| [5, 1].get(cell.y as usize).copied().unwrap_or(0), 2);
    for (actor, x) in stage.top_mut().unwrap().actors_mut().zip([18.0, 27.0]) {
        (actor.position, actor.velocity) = (dvec2(x, 20.0), dvec2(0.0, 6000.0));
    }
    stage.tick();
    assert_eq!(
        hits(&stage),
        ["default/default", "default/default", "nose/thorns", "default/thorns", "nose/thorns", "nose/default"]
    );
}

#[test]
fn a_frame_adds_and_replaces_hitboxes_for_as_long_as_it_shows() {
    let mut stage = stage("orthogonal", 4, |_| 0, 1);
    let reaches = |stage: &mut Stage| -> Vec<String> {
        first(stage).hitboxes().iter().map(|own| format!("{} {}", own.name(), own.outline()[1].x)).collect()
    };
    key(&mut stage, "S", true);
    for tick in 0..15 {
        stage.tick();
        let expected: &[&str] =
            if (3..6).contains(&tick) { &["default 4", "nose 16", "sword -12"] } else { &["default 4", "nose 8"] };
        assert_eq!(reaches(&mut stage), expected, "tick {tick}");
    }
}

#[test]
fn the_broad_phase_finds_every_pair_once_in_order_with_few_comparisons() {
    let (random, mut compared) = (&mut Random::new(3), Vec::new());
    for count in [300, 3000] {
        let reach = 9.0 * (count as f32).sqrt();
        let boxes: Vec<[f32; 4]> = (0..count)
            .map(|index| {
                let (at, largest) = (random.offset(reach).round(), if index == 7 || index == 150 { 900 } else { 14 });
                [at.x, at.y, 1.0 + random.below(largest) as f32, 1.0 + random.below(largest) as f32]
            })
            .collect();
        let objects = boxes
            .iter()
            .map(|[x, y, w, h]| format!(r#"<object type="actor" x="{x}" y="{y}" width="{w}" height="{h}"/>"#));
        let mut stage =
            open(&script("", &[]).replace("<objectgroup>", &format!("<objectgroup>{}", objects.collect::<String>())));
        stage.tick();
        let meet = |a: [f32; 4], b: [f32; 4]| {
            (0..2).all(|axis| a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2])
        };
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let expected: BTreeSet<(u32, u32)> = all.filter(|&(a, b)| meet(boxes[a as usize], boxes[b as usize])).collect();
        let level = stage.top().unwrap();
        let found = level
            .hits()
            .iter()
            .map(|hit| (hit.actor.0, if let Partner::Actor(id) = hit.partner { id.0 } else { u32::MAX }));
        assert!(expected.len() > count as usize / 10 && found.eq(expected));
        compared.push(level.pairs_compared());
    }
    assert!(compared[1] < 12 * compared[0] && compared[1] < 12 * 3000, "{compared:?}");
}
