//! Limits on time and memory, and maps with mistakes in their logic.

use fogline_map::map::Loader;
use fogline_world::Stage;
use support::Random;
use support::folder::{Folder, repository};
use support::maps::script;
use support::stage::*;

use super::open;

fn messages(stage: &mut Stage) -> Vec<String> {
    stage.take_messages().iter().map(ToString::to_string).collect()
}

#[test]
fn a_heap_of_actors_has_its_hits_cut_off_with_one_message_and_little_memory() {
    let objects = [&["add count variable=hits"][..], &["actor heap on_collision=count"; 6000]].concat();
    let mut stage = open(&script("", &objects));
    let used = allocation_counter::measure(|| run(&mut stage, 2));
    assert_eq!(stage.top().unwrap().hits().len(), 250_000);
    assert!(
        stage.top().unwrap().pairs_compared() < 1_100_000 && used.bytes_max < 400 << 20,
        "{} bytes",
        used.bytes_max
    );
    assert_eq!(messages(&mut stage).iter().filter(|message| message.contains("limit of 250000 hits")).count(), 1);
}

#[test]
fn a_spawner_that_has_been_stopped_takes_no_more_memory() {
    for events in [
        &["spawn lay actor=egg", "actor egg on_tick=lay"][..],
        &["spawn lay actor=egg", "sequence loop steps=lay, loop", "actor hen on_spawn=loop", "actor egg template=true"],
    ] {
        let mut stage = open(&script("", events));
        let used = allocation_counter::measure(|| run(&mut stage, 15));
        assert!(messages(&mut stage).iter().any(|message| message.contains("is stopped")), "{events:?}");
        let count = stage.top().unwrap().actors().len();
        let later = allocation_counter::measure(|| run(&mut stage, 2));
        assert!(used.bytes_max < 200 << 20 && later.bytes_current <= 0, "{events:?}: {used:?}, then {later:?}");
        assert_eq!((stage.top().unwrap().actors().len(), messages(&mut stage).len()), (count, 0));
    }
}

#[test]
fn text_that_is_cut_off_is_told_of_once() {
    let mut stage = open(&script("on_tick=double", &["set double variable=text|to=text + 'ab' + text"]));
    run(&mut stage, 20);
    assert_eq!(variable(&stage, "text").len(), 4096);
    assert!(
        matches!(&messages(&mut stage)[..], [one] if one.starts_with("test.tmx:2:") && one.contains("limit of 4096"))
    );
}

#[test]
fn every_slip_among_thousands_is_listed_but_only_some_are_compared_with_every_name() {
    let objects: Vec<String> = (0..3000)
        .flat_map(|at| [format!("actor a{at} on_tick=evnt{at}"), format!("wait event{at} seconds=1")])
        .collect();
    let folder = Folder::new();
    folder.write("big.tmx", script("", &objects.iter().map(String::as_str).collect::<Vec<_>>()));
    let faults = Stage::default().check(folder.path("big.tmx"));
    let helped = faults.iter().filter(|fault| fault.cause.contains("the nearest is")).count();
    assert!(faults.len() == 3000 && (1..100).contains(&helped), "{} faults, {helped} with a suggestion", faults.len());
}

#[test]
#[cfg(target_os = "linux")]
fn an_events_map_is_found_in_another_letter_case() {
    let folder = Folder::new();
    folder
        .write("first.tmx", script("on_load=go", &["load_map go file=Maps/Next.TMX"]))
        .write("maps/next.tmx", script("", &[]));
    let mut stage = Stage::default();
    let findings = stage.inspect(folder.path("first.tmx"));
    assert!(findings.faults.is_empty() && findings.warnings[0].cause.contains("only in letter case"), "{findings:?}");
    stage.push(folder.path("first.tmx")).unwrap();
    assert_eq!(stage.top().unwrap().name(), "next");
}

#[test]
fn actors_share_the_variables_that_they_have_not_set() {
    let many: String = (0..300).map(|number| format!("|number{number}=1")).collect();
    let egg = format!("actor egg template=true|on_spawn=note{many}");
    let mut stage = open(&script(
        "on_tick=lay",
        &["spawn lay actor=egg|x=map.seconds * 600", "add note variable=self.number7", &egg],
    ));
    let used = allocation_counter::measure(|| run(&mut stage, 200));
    assert!(used.bytes_current < 200 * 3000, "{used:?}");
    let last = stage.top().unwrap().actors().last().unwrap();
    assert_eq!([last.get("number7").number(), last.get("number8").number()], [2.0, 1.0]);
}

#[test]
fn no_slip_in_the_quest_makes_it_panic() {
    let (random, folder, mut opened) = (&mut Random::new(1), repository().join("game/assets/quest"), 0);
    let rules = std::fs::read_to_string(folder.join("rules.tsx")).unwrap();
    let values: Vec<&str> = rules
        .split("value=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .chain(["1e300", "-1", "é(", "0 / 0"])
        .collect();
    for _ in 0..150 {
        let [right, wrong] = [(); 2].map(|()| format!("\"{}\"", random.pick(&values)));
        let changed = rules.replacen(&right, &wrong, 1);
        let read = move |path: &std::path::Path| {
            if path.ends_with("rules.tsx") { Ok(changed.clone().into()) } else { fogline_map::files::read(path) }
        };
        let mut stage = Stage::with_loader(Loader::reading_with(read).without_pictures());
        if stage.push(folder.join("red-track.tmx")).is_ok() {
            opened += 1;
            key(&mut stage, "Right", true);
            (0..20).for_each(|_| (tap(&mut stage, ["Space", "X"][random.below(2) as usize]), run(&mut stage, 20)).1);
        }
    }
    assert!((10..140).contains(&opened), "{opened}");
}
