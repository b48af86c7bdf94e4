//! The event queue: priorities, sequences, callbacks, formulas and endless loops.

use fogline_world::{
    ActorId, Anywhere, Arguments, Command, Context, Event, Formula, Scope, Stage, Status, register_event,
};
use support::maps::script;
use support::stage::*;

use super::open;

/// Adds to the game's variable `log`.
#[derive(Clone)]
struct Log(Formula);
register_event!(Log);

impl Event<Anywhere> for Log {
    const NAME: &str = "test_log";
    const ABOUT: &str = "";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.formula("say", ""))
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        let log = format!("{}{} ", variable(context.stage(), "log"), context.value(&self.0));
        context.stage().memory.variables.insert("log".into(), log.as_str().into());
        Status::Done
    }
}

#[derive(Default)]
pub struct Weather {
    drops: u32,
}

impl Scope for Weather {
    const NAME: &str = "weather";
}

#[derive(Clone)]
struct Rain;
register_event!(Rain);

impl Event<Weather> for Rain {
    const NAME: &str = "test_rain";
    const ABOUT: &str = "";

    fn read(_: &mut Arguments) -> Self {
        Self
    }

    fn run(&mut self, context: &mut Context<Weather>) -> Status {
        context.scope().drops += 1;
        if context.ticks() < 2 { Status::Running } else { Status::Done }
    }
}

pub fn log(stage: &mut Stage) -> String {
    stage.memory.variables.remove("log").map_or(String::new(), |log| log.to_string().trim().into())
}

const A: &str = "test_log a say='a'";
const B: &str = "test_log b say='b'";

#[test]
fn a_queue_goes_by_priority_and_an_event_may_last_hold_up_others_or_be_cancelled() {
    let events = [
        A,
        B,
        "test_log urgent say='urgent'|priority=5",
        "wait nap seconds=0.5|holds=true",
        "cancel wake event=nap|priority=9",
    ];
    let mut stage = open(&script("on_load=a, nap, b, urgent|on_press=N: nap, a; W: wake", &events));
    assert_eq!(log(&mut stage), "urgent a");
    run(&mut stage, 29);
    assert_eq!(log(&mut stage), "");
    run(&mut stage, 1);
    assert_eq!(log(&mut stage), "b");
    (0..3).for_each(|_| tap(&mut stage, "N"));
    assert_eq!(log(&mut stage), "");
    tap(&mut stage, "W");
    assert_eq!(log(&mut stage), "a", "what waits already is not queued again");
}

#[test]
fn a_sequence_keeps_its_order_through_other_actors_the_map_the_game_and_a_scope_of_our_own() {
    let mut stage = open(&script(
        "",
        &[
            "actor hero on_spawn=all",
            "actor door on_activate=who|charge=7",
            "sequence all steps=a, drain, charge, knock, rain, b, later",
            "add drain variable=self.charge|amount=-2|on=door",
            "test_log charge say=door.charge|on=map",
            "activate knock on=door",
            "test_log who say=self.name + '<' + other.name",
            "test_rain rain",
            "sequence later steps=leave, pause, a|on=game",
            "remove leave",
            "wait pause seconds=0.1",
            A,
            B,
        ],
    ));
    assert_eq!(log(&mut stage), "a 5 door<hero");
    run(&mut stage, 2);
    assert_eq!((log(&mut stage), stage.attached::<Weather>().unwrap().drops), ("b".into(), 3));
    run(&mut stage, 6);
    assert_eq!((log(&mut stage), stage.top().unwrap().actors().len()), ("a".into(), 1));
}

#[test]
fn each_callback_comes_in_its_turn() {
    let own = "actor one on_spawn=spawn|on_tick=tick|on_idle=idle|on_collision=hit|on_point=point|on_activate=end|on_death=die\
        |on_press=K: press|on_hold=K: hold|on_release=K: release|hitbox=own";
    let logs = ["spawn", "tick", "idle", "point", "press", "hold", "release", "death"]
        .map(|name| format!("test_log {name} say='{name}'"));
    let others = [
        own,
        "actor two",
        "test_log hit say=mine + '/' + other.name + '.' + theirs",
        "remove end",
        "sequence die steps=death, nap",
        "wait nap seconds=0.05",
    ];
    let mut stage = open(&script("", &others.into_iter().chain(logs.iter().map(String::as_str)).collect::<Vec<_>>()));
    key(&mut stage, "K", true);
    run(&mut stage, 1);
    assert_eq!(log(&mut stage), "spawn press hold tick idle own/two.default");
    key(&mut stage, "K", false);
    stage.apply(Command::Point(Some(ActorId(0))));
    run(&mut stage, 1);
    assert_eq!(log(&mut stage), "point release tick idle own/two.default");
    tap(&mut stage, "Click");
    assert_eq!((log(&mut stage), stage.top().unwrap().actors().len()), ("death".into(), 2));
    run(&mut stage, 3);
    assert_eq!((log(&mut stage), stage.top().unwrap().actors().len()), (String::new(), 1));
}

#[test]
fn actors_move_accelerate_and_are_spawned_as_told() {
    let mut stage = open(&script(
        "",
        &[
            "actor one on_spawn=go|on_hold=R: push",
            "actor egg template=true|on_spawn=parent",
            "sequence go steps=slide, lay",
            "move slide x=30|y=-6|seconds=0.5",
            "spawn lay actor=egg|y=100",
            "test_log parent say=other.name + ':' + self.x + ',' + self.y",
            "accelerate push x=90|rate=600",
        ],
    ));
    run(&mut stage, 30);
    assert_eq!(log(&mut stage), "one:30,94");
    key(&mut stage, "R", true);
    let speeds = [3, 20].map(|ticks| (run(&mut stage, ticks), first(&mut stage).velocity.x).1);
    assert_eq!(speeds, [30.0, 90.0]);
}

#[test]
fn formulas_give_what_arithmetic_does() {
    for (formula, value) in [
        ("1 + 2 * 3 - -4 / 2", "9"),
        ("(0 - 1) % 5 + 7 / 0 + 7 % 0", "4"),
        ("not 1 > 2 and 2 >= 2 or false", "true"),
        ("if(map.width == 32, 'a' + 1.5, 0)", "a1.5"),
        ("min(abs(-3), max(floor(1.9), sign(0))) + true", "2"),
        ("'1' != 1", "true"),
    ] {
        assert_eq!(
            log(&mut open(&script("on_load=say", &[&format!("test_log say say={formula}")]))),
            value,
            "{formula}"
        );
    }
}

#[test]
fn events_that_trigger_each_other_for_ever_are_stopped_with_one_message() {
    for events in [
        &["sequence ping steps=pong", "condition pong if=true|then=ping"][..],
        &["sequence ping steps=pong, ping", "sequence pong steps=ping, ping"],
        &["sequence ping steps=pong|on=map", "sequence pong steps=ping|on=game"],
        &["spawn ping actor=egg", "actor egg template=true|on_spawn=ping"],
        &["activate ping on=egg", "actor egg on_activate=ping, ping"],
    ] {
        let mut stage = open(&script("on_tick=ping, count", &[events, &["add count variable=ticks"]].concat()));
        run(&mut stage, 5);
        let messages: Vec<_> = stage.take_messages().iter().map(ToString::to_string).collect();
        assert!(
            matches!(&messages[..], [one] if one.starts_with("test.tmx:") && one.contains("for ever (p")),
            "{events:?}: {messages:?}"
        );
        assert_eq!(variable(&stage, "ticks"), "5", "{events:?}");
    }
    // A loop that takes time is no fault, however long it goes on.
    let mut stage = open(&script(
        "on_load=blink",
        &["sequence blink steps=count, nap, blink", "add count variable=ticks", "wait nap seconds=1 / 60"],
    ));
    run(&mut stage, 1000);
    assert_eq!((variable(&stage, "ticks"), stage.take_messages().len()), ("1001".into(), 0));
}
