//! Games that are made in Tiled: the built-in quest, or anyone's own. All their rules are in their maps.

mod controls;
mod files;
mod save;
mod session;
mod steps;
mod touch;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fogline_engine::files::relative_path;
use fogline_engine::world::{Control, Findings, Stage};
use fogline_engine::{StageView, View, tell};

use super::{GameInfo, Setup, Start, Started};
use crate::maps::print_warnings;
use crate::save::scene::{Sources, terrain};
use crate::save::{Fingerprint, Scenario, StartFile, Step};
use crate::ui::Keys;
use save::{SAVE_NAME, Saved};

use files::built_in;

pub use files::{FILES, stage};

pub const QUEST: GameInfo = GameInfo {
    name: "quest",
    title: "Bandicoot Track",
    about: "Run, jump and spin across the outback, in a platform game that is made in Tiled",
    cover: include_bytes!("../../../assets/covers/quest.png"),
    save_names: &[SAVE_NAME],
    refusal: |_| Some("a quest takes all from its maps"),
    actions: &[&controls::MOVES, &[controls::HITBOXES]],
    fixed_controls: &[],
    options: None,
    start: Start::OnThisThread(start),
};

/// The built-in quest's first map.
const TITLE: &str = "title.tmx";
const ENDING: &str = "ending.tmx";
/// The built-in quest's own menu. In a window the program's takes its place, but in a replay.
const PAUSE: &str = "pause.tmx";

struct Quest {
    stage: Stage,
    /// The first map of a player's own game.
    home: Option<PathBuf>,
    walls: Vec<String>,
    view: StageView,
    buttons: touch::TouchButtons,
    /// The player's keys that the view follows, on a map where they count.
    keys: Option<Keys>,
    /// What the last frame has shown.
    drawn: Option<View>,
    /// The ticks since the built-in quest's title was left. They are no part of the rules, and not saved.
    run_ticks: Option<u32>,
    /// In a window, the state in the last tick with a map, so that quitting from a menu saves the level under it.
    latest: Option<Saved>,
    /// The keys that the player has played with. None of them quits, even on a map that does not bind it.
    used_keys: HashSet<Control>,
    /// Whether the player has pressed one of a level's keys in this tick.
    has_pressed: bool,
}

/// Opens the built-in quest, a game from its first map, or a save. All its maps are checked first.
fn start(setup: &Setup) -> Result<Started> {
    setup.check_steps(Step::for_quest)?;
    let Sources { map: path, walls, .. } = &setup.sources;
    let saved = path.as_deref().map(Saved::read).transpose()?.flatten();
    let home = saved.as_ref().map_or(path, |saved| &saved.home).clone();
    let first = home.clone().unwrap_or_else(|| built_in(TITLE));
    // A save keeps its walls, unless others are given.
    let walls = saved.as_ref().filter(|_| walls.is_empty()).map_or(walls, |saved| &saved.walls).clone();
    let mut stage = stage(home.is_none());
    stage.set_walls(terrain::walls(&walls));
    let findings = stage.inspect(&first);
    match &findings.faults[..] {
        [] => stage.set_home(&first),
        [fault] => bail!(fault.clone()),
        [fault, more @ ..] => bail!("{fault}\n`fogline check` lists this and {} more", more.len()),
    }
    if home.is_some() {
        print_findings(&findings);
    }
    let save = path.as_deref().filter(|_| saved.is_some());
    match saved.zip(save) {
        Some((saved, path)) => saved.resume(&mut stage, path)?,
        None => stage.push(first)?,
    }

    let mut recording = Scenario::new(setup.mode);
    recording.walls = walls.clone();
    if let (Some(home), Some(path)) = (&home, &setup.record) {
        recording.map = Some(name_in_recording(home, path)?);
    }
    let (view, buttons, keys, drawn, run_ticks, latest, used_keys, has_pressed) = Default::default();
    let quest = Quest { stage, home, walls, view, buttons, keys, drawn, run_ticks, latest, used_keys, has_pressed };
    let start = save.map(|_| Saved::of(&quest).sendable());
    Ok(Started {
        session: Box::new(quest),
        resumed: save.filter(|_| setup.scenario.is_none()).map(Fingerprint::of_file).transpose()?,
        is_under_way: false,
        recording,
        start_file: start
            .map(|start| StartFile { extension: "json", write: Box::new(move |path| start.write_at(path)) }),
    })
}

/// The path of a game's first map in its recording. It is relative, so that the two can move together, unless they are far apart.
fn name_in_recording(home: &Path, recording: &Path) -> std::io::Result<PathBuf> {
    let way = PathBuf::from(relative_path(home, recording));
    let is_elsewhere = way.starts_with("..") && way.components().filter(|part| part.as_os_str() != "..").count() > 1;
    if is_elsewhere { std::path::absolute(home) } else { Ok(way) }
}

/// Prints the warnings about a game's maps, and what is taken as their walls.
fn print_findings(findings: &Findings) {
    print_warnings(&findings.warnings);
    for (path, walls) in &findings.walls {
        match walls.is_empty() {
            true => tell!("{}: nothing was taken as walls", path.display()),
            false => tell!("{}: the walls are {walls}", path.display()),
        }
    }
}
