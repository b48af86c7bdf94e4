//! The figures that the profiler's panel shows, worked out a few times a second.

use std::time::Duration;

use crate::timing::{FrameProfile, FrameTimes, Latency, LayerCost, LayerMeans, PARTS, millis};

/// The parts of a frame are means over this many, since ticks and uploads fall on only some of them.
const MEAN_OVER: usize = 60;
const MOST_OWN_SPANS: usize = 12;
const MOST_EVENTS: usize = 6;

pub(super) struct Figures {
    pub(super) headline: [(&'static str, String); 5],
    /// The frame that has been picked, or else the newest, and why it took so long.
    pub(super) frame: Option<(FrameProfile, String)>,
    /// What the next two are of.
    pub(super) caption: String,
    pub(super) layers: Vec<LayerCost>,
    pub(super) parts: Vec<Part>,
    /// The last events, each with the number of frames in the graph that have one like it.
    pub(super) events: Vec<(String, usize)>,
    /// The times of each field of [`Latency`], and how many they are.
    pub(super) latency: [(FrameTimes, usize); 3],
}

/// One of [`PARTS`], and the game's spans in it.
pub(super) struct Part {
    pub(super) time: Duration,
    pub(super) spans: Vec<(&'static str, Duration)>,
}

impl Figures {
    /// With means over the last of `frames`, from the number `first` on.
    pub(super) fn of_recent(frames: &[&FrameProfile], first: u64, budget: Duration) -> Self {
        let since = frames.partition_point(|frame| frame.number < first).min(frames.len().saturating_sub(1));
        let recent = &frames[since.max(frames.len().saturating_sub(MEAN_OVER))..];
        Self::new(frames, recent, format!("mean of {} frames", recent.len()), budget)
    }

    pub(super) fn of_one(frames: &[&FrameProfile], picked: Option<&FrameProfile>, budget: Duration) -> Self {
        let picked = picked.or(frames.last().copied());
        let caption = picked.map_or(String::new(), |frame| format!("frame {}", frame.number));
        Self::new(frames, picked.as_slice(), caption, budget)
    }

    fn new(all: &[&FrameProfile], shown: &[&FrameProfile], caption: String, budget: Duration) -> Self {
        let times: FrameTimes = all.iter().map(|frame| frame.time).collect();
        let in_ms = |times: &FrameTimes, percent| format!("{} ms", millis(times.percentile(percent)));
        let fields: [fn(Latency) -> Option<Duration>; 3] =
            [|latency| latency.drawn, |latency| latency.ticked, |latency| latency.drawn.and(Some(latency.unread))];
        let latency = fields.map(|field| {
            let times = all.iter().filter_map(|frame| field(frame.latency));
            (times.clone().collect(), times.count())
        });
        let headline = [
            ("median", in_ms(&times, 50)),
            ("p99", in_ms(&times, 99)),
            ("worst", in_ms(&times, 100)),
            ("missed", format!("{} of {}", times.missed(budget), all.len())),
            ("input latency", if latency[1].1 > 0 { in_ms(&latency[1].0, 50) } else { "–".into() }),
        ];

        let mean =
            |name: &str| shown.iter().map(|frame| frame.cpu_time(name)).sum::<Duration>() / shown.len().max(1) as u32;
        let part = |part: &str| {
            // Sorted, so that rows keep their places.
            let names: std::collections::BTreeSet<_> = shown.iter().flat_map(|frame| frame.spans_in(part)).collect();
            Part {
                time: mean(part),
                spans: names.into_iter().take(MOST_OWN_SPANS).map(|name| (name, mean(name))).collect(),
            }
        };
        Self {
            headline,
            frame: shown.last().map(|&frame| (frame.clone(), frame.cause(all.iter().copied()))),
            caption,
            layers: LayerMeans::from_iter(shown.iter().copied()).layers(),
            parts: PARTS.map(part).into(),
            events: last_events(all),
            latency,
        }
    }
}

fn last_events(frames: &[&FrameProfile]) -> Vec<(String, usize)> {
    let mut events: Vec<(String, usize)> = Vec::new();
    for event in frames.iter().rev().flat_map(|frame| &frame.events) {
        if events.len() < MOST_EVENTS && events.iter().all(|(what, _)| *what != event.what) {
            let has_it = |frame: &&&FrameProfile| frame.events.iter().any(|own| own.what == event.what);
            events.push((event.what.clone(), frames.iter().filter(has_it).count()));
        }
    }
    events
}
