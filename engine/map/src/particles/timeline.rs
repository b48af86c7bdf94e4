//! When and where an emitter has made particles lately. That is all the history that drawing them needs.

use std::collections::VecDeque;

use glam::Vec2;

/// After a longer pause between two moves, the second is a jump.
const LONGEST_MOVE: f64 = 0.25;
/// A move that ends this near where the last would have led, in pixels, is a part of that.
const STRAIGHT: f32 = 0.01;
/// A frame may show a time this long before the last change, since it is interpolated between ticks.
const LAG: f64 = 0.25;

/// Times are in seconds.
#[derive(Clone)]
pub(super) struct Timeline {
    pub(super) position: Vec2,
    /// How many particles are born together, and the time between such beats.
    pub(super) per_beat: u32,
    interval: f64,
    /// While it is on: since when it has been at its position, and the time that its beats count from.
    running: Option<(f64, f64)>,
    last_move: f64,
    past: VecDeque<Span>,
    bursts_made: u32,
}

/// A time in which it was on, and stood still or moved in a straight line.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
    first_beat: f64,
    path: [Vec2; 2],
    /// For a single burst, its count and its number.
    burst: Option<(u32, u32)>,
}

/// Particles that were born at even steps of time and place.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Cohort {
    pub count: u64,
    pub per_beat: u32,
    /// The number of the first, which seeds it.
    pub first: u32,
    /// The age and the birthplace of the first, and how those change from beat to beat.
    pub age: f32,
    pub interval: f32,
    pub origin: Vec2,
    pub step: Vec2,
}

impl Timeline {
    pub(super) fn new(position: Vec2) -> Self {
        let (running, last_move) = (Some((f64::NEG_INFINITY, 0.0)), f64::NEG_INFINITY);
        Self { position, per_beat: 0, interval: 1.0, running, last_move, past: VecDeque::new(), bursts_made: 0 }
    }

    pub(super) fn set_rhythm(&mut self, per_beat: u32, interval: f64) {
        let is_valid = interval > 0.0 && interval.is_finite();
        (self.per_beat, self.interval) = if is_valid { (per_beat, interval) } else { (0, 1.0) };
    }

    pub(super) fn clear(&mut self) {
        self.running = None;
        self.past.clear();
    }

    pub(super) fn is_on(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn forget(&mut self, before: f64) {
        while self.past.pop_front_if(|span| span.end < before - LAG).is_some() {}
    }

    /// Ends the running span, which has gone to `to`, and starts the next.
    fn end_span(&mut self, end: f64, to: Vec2) {
        let from = std::mem::replace(&mut self.position, to);
        let Some((start, first_beat)) = self.running.filter(|&(start, _)| start < end) else { return };
        let beat = |time: f64| ((time - first_beat) / self.interval).ceil();
        let goes_on = |last: &&mut Span| {
            let ahead = last.path[0].lerp(last.path[1], ((end - last.start) / (last.end - last.start)) as f32);
            (last.end, last.first_beat, last.path[1]) == (start, first_beat, from) && ahead.distance(to) < STRAIGHT
        };
        if let Some(last) = self.past.back_mut().filter(goes_on) {
            (last.end, last.path[1]) = (end, to);
        } else if self.per_beat > 0 && beat(start) < beat(end) {
            self.past.push_back(Span { start, end, first_beat, path: [from, to], burst: None });
        }
        self.running = Some((end, first_beat));
    }

    pub(super) fn switch(&mut self, time: f64, is_on: bool) {
        if is_on != self.is_on() {
            self.end_span(time, self.position);
            self.running = is_on.then_some((time, time));
        }
    }

    pub(super) fn burst(&mut self, time: f64, at: Vec2, count: u32) {
        self.bursts_made = self.bursts_made.wrapping_add(1);
        let burst = Some((count, self.bursts_made));
        self.past.push_back(Span { start: time, end: time, first_beat: time, path: [at; 2], burst });
    }

    pub(super) fn move_to(&mut self, time: f64, to: Vec2) {
        let last = std::mem::replace(&mut self.last_move, time);
        if to != self.position {
            self.end_span(if time - last <= LONGEST_MOVE { last } else { time }, self.position);
            self.end_span(time, to);
        }
    }

    pub(super) fn cohorts(&self, now: f64, life: f64, share: f64) -> impl Iterator<Item = Cohort> {
        let running = self.running.map(|(start, first_beat)| Span {
            start,
            end: f64::INFINITY,
            first_beat,
            path: [self.position; 2],
            burst: None,
        });
        self.past.iter().copied().chain(running).filter_map(move |span| self.cohort(span, now, life, share))
    }

    fn cohort(&self, span: Span, now: f64, life: f64, share: f64) -> Option<Cohort> {
        let Span { start, end, first_beat, path: [from, to], burst } = span;
        if let Some((count, number)) = burst {
            let (count, age, first) =
                ((f64::from(count) * share).ceil() as u32, now - start, number.wrapping_mul(0x9e37_79b9));
            let cohort = Cohort {
                count: count.into(),
                per_beat: count,
                first,
                age: age as f32,
                interval: 0.0,
                origin: from,
                step: Vec2::ZERO,
            };
            return (count > 0 && (0.0..life).contains(&age)).then_some(cohort);
        }
        let (per_beat, interval) = (self.per_beat, self.interval / share);
        let beats = |time: f64| (time - first_beat) / interval;
        let (oldest, newest) = (beats(start.max(now - life)).ceil(), beats(now).floor().min(beats(end).ceil() - 1.0));
        let born = first_beat + oldest * interval;
        let velocity = (to - from) / (end - start) as f32;
        (per_beat > 0 && oldest <= newest).then(|| Cohort {
            count: ((newest - oldest + 1.0) * f64::from(per_beat)) as u64,
            per_beat,
            first: (oldest as i64 as u32).wrapping_mul(per_beat).wrapping_add((first_beat * 1e6) as u64 as u32),
            age: (now - born) as f32,
            interval: interval as f32,
            origin: if from == to { from } else { from + velocity * (born - start) as f32 },
            step: velocity * interval as f32,
        })
    }
}
