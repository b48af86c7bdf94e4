//! Says what has changed between two runs, by a rank test on their turns.
//!
//! A time has changed if it lies further than a margin from the old one, as a ratio to the reference work, and chance would
//! do that to any of the times compared in under one run of 50.

use std::fmt::Write;

use fogline_map::Printable;

use super::rank_test::{chance, chance_of_at_most};
use super::report::{MOST_TURNS, SHORTEST_TURN, Series};
use super::{Report, SceneReport};

const FALSE_ALARMS: f64 = 0.02;
/// Two processes differ by more than the turns of one do, as their memory lies elsewhere.
const MARGIN: f64 = 1.1;
/// The CPU's time depends on that most.
const CPU_MARGIN: f64 = 1.2;
/// A layer is left out if it takes less than this share of the GPU's time in both runs.
const LEAST_SHARE: f64 = 0.01;

/// A time that both runs have.
struct Pair<'a> {
    scene: &'a str,
    what: &'a str,
    old: &'a Series,
    new: &'a Series,
    margin: f64,
}

impl Report {
    /// Lines that say what differs from an earlier run by more than the noise, or that there is too little to tell.
    pub fn changes_since(&self, old: &Self) -> String {
        let mut notes = self.other_conditions(old);
        let (mut pairs, mut changes, mut new_names) = (Vec::new(), Vec::new(), Vec::new());
        for now in &self.scenes {
            let Some(before) = old.scenes.iter().find(|scene| scene.name == now.name) else {
                new_names.push(&now.name[..]);
                continue;
            };
            pairs.extend(pairs_of(before, now));
            if before.frames == now.frames {
                changes.extend(counter_changes(before, now));
            } else {
                notes
                    .push(format!("{}: the earlier run had other frames, so its counters are not compared.", now.name));
            }
        }
        for now in &self.logic {
            match old.logic.iter().find(|logic| logic.name == now.name) {
                Some(before) => pairs.push(Pair {
                    scene: &now.name,
                    what: "the time",
                    old: &before.samples,
                    new: &now.samples,
                    margin: CPU_MARGIN,
                }),
                None => new_names.push(&now.name),
            }
        }
        if !new_names.is_empty() {
            notes.push(format!("Not in the earlier run: {}.", new_names.join(", ")));
        }

        // Bonferroni's correction, for a test each way on each pair.
        let level = FALSE_ALARMS / (2 * pairs.len().max(1)) as f64;
        let (enough, few): (Vec<_>, Vec<_>) = pairs.iter().partition(|pair| pair.can_reach(level));
        let mut untested: Vec<_> =
            few.iter().filter(|pair| pair.what.starts_with("the ")).map(|pair| pair.scene).collect();
        untested.dedup();
        if !untested.is_empty() {
            let turns = (1..MOST_TURNS).find(|&turns| chance_of_at_most(0, turns as usize, turns as usize) <= level);
            let frames = turns.unwrap_or(MOST_TURNS) * SHORTEST_TURN;
            let untested = untested.join(", ");
            notes.push(format!(
                "Too few samples to compare the times of {untested}: both runs need {frames} frames or more."
            ));
        }
        changes.splice(..0, enough.iter().filter_map(|pair| pair.change(level)));
        if changes.is_empty() && !enough.is_empty() {
            notes.push("Nothing changed beyond the noise.".into());
        } else if !changes.is_empty() {
            notes.push("Changed beyond the noise:".into());
        }
        notes.iter().chain(&changes).fold(String::new(), |mut text, line| {
            _ = writeln!(text, "{}", Printable(line));
            text
        })
    }

    fn other_conditions(&self, old: &Self) -> Vec<String> {
        let map = old.map.as_deref().unwrap_or("the generated one");
        let notes = [
            (old.adapter != self.adapter, format!("The earlier run was on another adapter: {}.", old.adapter)),
            (old.map != self.map, format!("The earlier run was over another map: {map}.")),
            (
                old.picture() != self.picture(),
                format!("The earlier run drew another picture: {}, not {}.", old.picture(), self.picture()),
            ),
        ];
        notes.into_iter().filter_map(|(differs, note)| differs.then_some(note)).collect()
    }
}

fn pairs_of<'a>(before: &'a SceneReport, now: &'a SceneReport) -> Vec<Pair<'a>> {
    let pair = |what, old, new, margin| Pair { scene: &now.name, what, old, new, margin };
    let (old, new) = (&before.samples, &now.samples);
    let mut pairs =
        vec![pair("the frame", &old.frame, &new.frame, MARGIN), pair("the CPU's time", &old.cpu, &new.cpu, CPU_MARGIN)];
    for (name, series) in &new.layers {
        let matters = |scene: &SceneReport| {
            scene.layers_ms.get(name) > Some(&(LEAST_SHARE * scene.layers_ms.values().sum::<f64>()))
        };
        if let Some(old) = old.layers.get(name).filter(|_| matters(before) || matters(now)) {
            pairs.push(pair(name, old, series, MARGIN));
        }
    }
    pairs
}

fn counter_changes(before: &SceneReport, now: &SceneReport) -> Vec<String> {
    let counters = |scene: &SceneReport| [scene.draws, scene.instances, scene.upload_bytes, scene.gpu_bytes];
    let pairs = ["draws", "instances", "uploaded bytes", "bytes on the GPU"]
        .into_iter()
        .zip(counters(before).into_iter().zip(counters(now)));
    let changed = pairs.filter(|(_, (old, new))| old != new);
    let mut changes: Vec<_> = changed.map(|(what, (old, new))| format!("{}: {what} {old} → {new}", now.name)).collect();
    for (one, other, verdict) in [(before, now, "is gone"), (now, before, "is new")] {
        let is_missing = |name: &str| !other.layers.is_empty() && other.layers.iter().all(|own| &*own.name != name);
        let missing = one.layers.iter().filter(|layer| layer.members.is_empty() && is_missing(&layer.name));
        changes.extend(missing.map(|layer| format!("{}: {} {verdict}", now.name, layer.name)));
    }
    changes
}

impl Series {
    /// Its times, or their ratios to the reference's, in order of size.
    fn sorted(&self, is_relative: bool) -> Vec<f64> {
        let turns = self.0.iter().take(MOST_TURNS as usize);
        let mut values: Vec<f64> =
            turns.map(|&[ms, reference]| if is_relative { ms / reference } else { ms }.into()).collect();
        values.sort_by(f64::total_cmp);
        values
    }
}

impl Pair<'_> {
    /// Whether it has enough turns for any difference to count.
    fn can_reach(&self, level: f64) -> bool {
        chance_of_at_most(0, self.old.sorted(false).len(), self.new.sorted(false).len()) <= level
    }

    fn change(&self, level: f64) -> Option<String> {
        [(self.old, self.new, "slower"), (self.new, self.old, "faster")].into_iter().find_map(|(low, high, verdict)| {
            let median = |series: &Series, is_relative| series.sorted(is_relative)[series.sorted(false).len() / 2];
            let raised: Vec<_> = low.sorted(true).iter().map(|value| value * self.margin).collect();
            // If the time itself has not moved, it is the reference that has.
            let is_change =
                chance(&raised, &high.sorted(true)) <= level && median(high, false) > median(low, false) * self.margin;
            let ratio = median(high, true) / median(low, true);
            let ratio = if ratio.is_finite() { format!("{ratio:.2}×") } else { "much".into() };
            is_change.then(|| format!("{}: {} is {ratio} {verdict}", self.scene, self.what))
        })
    }
}
