//! The quest's controls, and the reference of event types in the docs.

use fogline_engine::world::{FieldKind, Stage, event_types};
use support::folder::repository;
use support::stage::*;

#[test]
fn the_jump_follows_the_key_has_grace_and_is_buffered_and_the_spin_strikes_only_in_its_middle() {
    let start = || {
        let mut stage = Stage::default();
        stage.push(repository().join("game/assets/quest/red-track.tmx")).unwrap();
        run(&mut stage, 2);
        stage
    };
    let hero = |stage: &Stage, name: &str| stage.top().unwrap().named("hero").next().unwrap().get(name).number();
    let lift = |stage: &mut Stage, by: f64| {
        stage.top_mut().unwrap().actors_mut().find(|own| own.name() == "hero").unwrap().position.y -= by
    };
    let heights = [1, 8, 60].map(|held| {
        let (mut stage, mut top) = (start(), 0.0f64);
        for tick in 0..60 {
            key(&mut stage, "Space", tick < held);
            stage.tick();
            top = top.max(384.0 - hero(&stage, "y"));
        }
        top
    });
    assert!(heights[0] < 35.0 && (50.0..85.0).contains(&heights[1]) && (heights[2] - 102.0).abs() < 1.0, "{heights:?}");
    // With the ground gone from under it, it falls for 17 ticks. A press counts early in those, and late.
    let jumps = [4, 8, 13].map(|delay| {
        let mut stage = start();
        lift(&mut stage, 60.0);
        run(&mut stage, delay);
        key(&mut stage, "Space", true);
        (0..30).position(|_| (stage.tick(), hero(&stage, "vy") < 0.0).1)
    });
    assert_eq!(jumps, [Some(0), None, Some(4)]);
    let mut stage = start();
    tap(&mut stage, "X");
    let strikes = |stage: &Stage| {
        stage.top().unwrap().named("hero").next().unwrap().hitboxes().iter().any(|own| own.name() == "strike")
    };
    let frames: String = (0..20).map(|_| (if strikes(&stage) { 'x' } else { '.' }, stage.tick()).0).collect();
    assert_eq!(frames, "...xxxxxxxxxxxx.....");
}

#[test]
fn the_reference_of_events_is_true() {
    let mut table = String::from("| event | scope | argument | default | meaning |\n| --- | --- | --- | --- | --- |\n");
    for kind in event_types() {
        table += &format!("| **`{}`** | {} | | | {} |\n", kind.name, kind.scope, kind.about);
        for field in kind.fields() {
            let takes = match field.kind {
                FieldKind::Choice(words) => words.join(", "),
                other => format!("{other:?}").to_lowercase(),
            };
            table += &format!("| | | `{}`: {takes} | {} | {} |\n", field.name, field.default, field.about);
        }
    }
    assert!(
        std::fs::read_to_string(repository().join("docs/events.md")).unwrap().contains(&format!("\n\n{table}\n")),
        "docs/events.md should have this table:\n{table}"
    );
}
