//! A benchmark's figures as tables and sentences.

use std::fmt::Write;

use fogline_map::Printable;
use fogline_map::spans::WAITING;
use web_time::Instant;

use super::{Report, SceneReport, Spread};
use crate::timing::{FrameProfile, Latency, LayerCost, count, millis};

/// Of the slowest frame. A trace has them all.
const MOST_LINES: usize = 24;

/// Adds a line to a `String`. Names may come from a user's file, so control characters are escaped.
macro_rules! say {
    ($text:expr, $($format:tt)+) => {
        _ = writeln!($text, "{}", Printable(format!($($format)+).trim_end()))
    };
}

impl Report {
    /// A row for each scene, and for each piece of logic.
    pub fn table(&self) -> String {
        let mut text = String::new();
        say!(text, "{}, {}. Times in ms: median / p99.", self.adapter, self.picture());
        let floor = self.scenes.iter().find(|scene| scene.name == "floor").map(|floor| floor.frame_ms.p50);
        let width = self.scenes.iter().map(|scene| scene.name.chars().count()).fold(12, usize::max);
        let pair = |spread: Spread, places: usize| format!("{:.places$} / {:.places$}", spread.p50, spread.p99);
        let mut row = |[name, frame, ratio, worst, in_flight, cpu, draws, instances, bytes, gpu]: [&str; 10]| {
            say!(
                text,
                "{name:width$} {frame:>17} {ratio:>8} {worst:>6} {in_flight:>12} {cpu:>13} {draws:>6} {instances:>10} {bytes:>9}  {gpu}"
            );
        };
        if !self.scenes.is_empty() {
            row([
                "scene",
                "frame",
                "× floor",
                "worst",
                "2 in flight",
                "cpu",
                "draws",
                "instances",
                "uploaded",
                "gpu, by kind of layer",
            ]);
        }
        for scene in &self.scenes {
            let (frame, cpu) = (scene.frame_ms, scene.cpu_ms);
            let ratio = floor.map_or("-".into(), |floor| format!("{:.2}", frame.p50 / floor));
            let worst = format!("{:.1}×", frame.worst / frame.p50);
            let in_flight = format!("{:.2}", scene.in_flight_ms);
            let kinds = scene.gpu_ms.iter().flatten().map(|(kind, ms)| format!("{kind} {ms:.2}"));
            let gpu = kinds.reduce(|all, one| format!("{all}, {one}")).unwrap_or("unavailable".into());
            let [draws, instances, bytes] =
                [scene.draws, scene.instances, scene.upload_bytes].map(|count| count.to_string());
            row([
                &scene.name,
                &pair(frame, 2),
                &ratio,
                &worst,
                &in_flight,
                &pair(cpu, 2),
                &draws,
                &instances,
                &bytes,
                &gpu,
            ]);
        }
        for logic in &self.logic {
            say!(text, "{:width$} {:>17}  {}", logic.name, pair(logic.ms, 3), logic.work);
        }
        if !self.scenes.is_empty() {
            say!(text, "The worst frame is a multiple of the median. Counters are the highest of any frame.");
        }
        text
    }

    /// Says which scenes hold `hz` frames a second at p99, with the CPU and the GPU working in turn. True if all do.
    pub fn at_rate(&self, hz: u32) -> (String, bool) {
        let (mut text, budget) = (String::new(), 1e3 / f64::from(hz));
        let (held, missed): (Vec<_>, Vec<_>) = self.scenes.iter().partition(|scene| scene.frame_ms.p99 <= budget);
        say!(text, "{hz} Hz at {} leaves {budget:.2} ms for a frame.", self.picture());
        for scene in &held {
            say!(text, "{} holds it, with {:.2} ms at p99.", scene.name, scene.frame_ms.p99);
        }
        for scene in &missed {
            let (p99, cpu) = (scene.frame_ms.p99, scene.cpu_ms.p99);
            say!(
                text,
                "{} does not: {p99:.2} ms at p99, which is {:.0} Hz. The CPU's p99 is {cpu:.2} ms.",
                scene.name,
                1e3 / p99
            );
        }
        if self.scenes.iter().any(|scene| scene.frames < 100) {
            say!(text, "With under 100 frames, p99 is only the worst of those, and a rare stall may be missed.");
        }
        (text, missed.is_empty())
    }
}

impl SceneReport {
    /// What each layer costs, its slowest frame's spans and draws, and its input latency.
    pub fn details(&self) -> String {
        let mut text = String::new();
        let lines = LayerCost::table(&self.layers);
        let title = format!("{}, mean of {} frames", self.name, self.frames);
        let width = lines.iter().map(|line| line.title.chars().count() + 4).fold(title.chars().count(), usize::max);
        let mut row = |title: &str, cells: [String; 6]| {
            say!(text, "{title:width$}{}", cells.map(|cell| format!("{cell:>11}")).concat());
        };
        row(&title, LayerCost::COLUMNS.map(String::from));
        for line in lines {
            row(&format!("{}{}", if line.is_member { "    " } else { "  " }, line.title), line.cells);
        }
        row("  total", LayerCost::total(&self.layers).cells());
        let ((number, cpu), worst) = (self.worst, self.frame_ms.worst);
        say!(
            text,
            "\nThe table's worst is frame {number}, with {worst:.2} ms: {} on the CPU, and the rest on the GPU.",
            millis(cpu)
        );
        if let Some(frame) = &self.slowest {
            say!(
                text,
                "In a second pass, with the profiler on, it is frame {}, with {} ms. {}",
                frame.number,
                millis(frame.time),
                self.slowest_cause
            );
            write_frame(&mut text, frame);
        }
        let Spread { p50, p99, .. } = self.cpu_ms;
        say!(
            text,
            "\nInput latency, from a frame's start to where it would be presented: {p50:.2} ms, and {p99:.2} at p99."
        );
        say!(text, "{}", Latency::LEAVES_OUT);
        text
    }
}

fn write_frame(text: &mut String, frame: &FrameProfile) {
    let at = |moment: Instant| millis(moment.saturating_duration_since(frame.start));
    say!(text, "  {:>8} {:>8}  span", "from", "ms");
    let mut open = Vec::new();
    let worth_a_line = frame.cpu.iter().filter(|span| span.name != WAITING && span.time >= frame.time / 500);
    for span in worth_a_line.take(MOST_LINES) {
        open.retain(|&(_, end)| end > span.start);
        // A game's own ticks lie inside the benchmark's.
        if open.last().is_some_and(|&(name, _)| name == span.name) {
            continue;
        }
        say!(text, "  {:>8} {:>8}  {}{}", at(span.start), millis(span.time), "  ".repeat(open.len()), span.name);
        open.push((span.name, span.end()));
    }
    for event in frame.events.iter().take(MOST_LINES) {
        say!(text, "  {:>8} {:>8}  {}", at(event.at), "", event.what);
    }
    say!(text, "  {:>8} {:>8}  {:26} draw", "quads", "pixels", "it ends as");
    for draw in frame.draws.iter().take(MOST_LINES) {
        let pixels = draw.pixels.map_or("–".into(), |pixels| count(pixels.round()));
        say!(text, "  {:>8} {pixels:>8}  {:26} {}", count(draw.quads.into()), draw.ended, draw.layer);
    }
    if let more @ 1.. = (frame.stats.draws as usize).saturating_sub(MOST_LINES) {
        say!(text, "  and {more} more");
    }
}
