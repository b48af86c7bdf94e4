//! The profiler's panel.

use std::time::{Duration, Instant};

use fogline_map::colour::Colour;
use fogline_map::rect::Rect;
use fogline_map::spans::PHASES;
use glam::{Vec2, vec2};

use crate::render::{Canvas, Paint, TextStyle};
use crate::timing::{FrameProfile, FrameTimes, HISTORY, OVERLAY, Profiler, Timing};

// In points.
const GRAPH: Vec2 = vec2(1.5 * HISTORY as f32, 72.0);
const MARGIN: f32 = 12.0;
const GUTTER: f32 = 24.0;
const ROW: f32 = 16.0;
const TEXT_SIZE: f32 = 12.0;

const PANEL: Colour = Colour::hex(0x10141c).faded(0.94);
const TEXT: Colour = Colour::hex(0xe8ecf2);
const DIM: Colour = Colour::hex(0x98a2b3);
const MISSED: Colour = Colour::hex(0xff5c50);
const ON_GPU: Colour = Colour::hex(0x4fd8d0);
/// For each of [`PHASES`].
const PHASE_COLOURS: [u32; 6] = [0xf08ad0, 0xffc94d, 0x5aa9ff, 0xb58cff, 0x6fdc8c, 0x4a5465];

/// Figures that changed at each frame could not be read.
const REFRESH: Duration = Duration::from_millis(250);
/// The parts of a frame are means over this many, since ticks and uploads fall on only some of them.
const MEAN_OVER: usize = 60;
const MOST_OWN_SPANS: usize = 8;

/// A panel at the top right of a canvas, with what its [`Profiler`] has measured. In a window, F3 shows one.
pub struct Overlay {
    /// How long a frame may take: the time between two refreshes of the display.
    pub budget: Duration,
    /// Lines to put under the adapter's name, such as the present mode.
    pub notes: Vec<String>,
    figures: Option<(Instant, Figures)>,
}

/// A name, its figure, and the colour of its mark.
type Row = (String, String, Option<Colour>);

struct Figures {
    headline: [(&'static str, String); 4],
    columns: [Vec<Row>; 2],
}

impl Overlay {
    /// A panel for a display that refreshes once in each `budget`.
    pub fn new(budget: Duration) -> Self {
        Self { budget, notes: Vec::new(), figures: None }
    }

    /// Draws it over the frame, at `scale` pixels to a point. Call it last, with the profiler timing.
    pub fn draw(&mut self, canvas: &mut Canvas, scale: f32) {
        let _span = fogline_map::spans::span(OVERLAY);
        let profiler = canvas.profiler();
        self.figures.take_if(|(made, _)| made.elapsed() >= REFRESH || profiler.frames().len() < 8);
        let (_, figures) = &*self.figures.get_or_insert_with(|| (Instant::now(), Figures::new(profiler, self.budget)));
        let bars: Vec<_> =
            profiler.frames().map(|frame| (frame.time, PHASES.map(|phase| frame.cpu_time(phase)))).collect();
        let notes: Vec<_> = [profiler.gpu().describe()].into_iter().chain(self.notes.iter().cloned()).collect();

        let rows = figures.columns[0].len().max(figures.columns[1].len()) as f32;
        let [graph_top, rows_top] = [2.6 * ROW, 3.2 * ROW + GRAPH.y];
        let notes_top = rows_top + (rows + 0.5) * ROW;
        let size = vec2(GRAPH.x, notes_top + notes.len() as f32 * ROW);
        let scale = scale.min((canvas.size().as_vec2() / (size + 4.0 * MARGIN)).min_element());
        let corner = vec2(canvas.size().x as f32 / scale - size.x - 2.0 * MARGIN, 2.0 * MARGIN).floor();
        let column_width = (GRAPH.x - GUTTER) / 2.0;
        let placed_rows = || {
            (0u8..).zip(&figures.columns).flat_map(|(column, rows)| {
                let top = corner + vec2(f32::from(column) * (column_width + GUTTER), rows_top);
                (0u8..).zip(rows).map(move |(index, row)| (top + Vec2::Y * f32::from(index) * ROW, row))
            })
        };
        let (plain, dim) = (TextStyle::new(TEXT_SIZE, TEXT), TextStyle::new(TEXT_SIZE, DIM));
        let budget = self.budget;
        // All the shapes and then all the text, which is two draws.
        canvas.overlay(scale, |canvas| {
            canvas.rect(Rect::new(corner, size).grown(MARGIN), Paint::fill(PANEL).rounded(6.0));
            let graph = Rect::new(corner + Vec2::Y * graph_top, GRAPH);
            let budget_y = draw_graph(canvas, graph, &bars, budget);
            for (at, colour) in placed_rows().filter_map(|(at, (_, _, colour))| Some((at, (*colour)?))) {
                canvas.rect(Rect::new(at + vec2(0.0, 3.0), Vec2::splat(8.0)), colour);
            }
            let label = format!("budget {} ms", millis(budget));
            let label_size = canvas.text_size(&label, dim);
            let label_at = vec2(graph.min.x + 3.0, (budget_y - label_size.y - 2.0).max(graph.min.y));
            canvas.rect(Rect::new(label_at, label_size).grown(1.0), PANEL);
            canvas.text(&label, label_at, dim);
            for (column, (name, figure)) in (0u8..).zip(&figures.headline) {
                let at = corner + Vec2::X * f32::from(column) * GRAPH.x / 4.0;
                canvas.text(name, at, dim);
                canvas.text(figure, at + Vec2::Y * ROW, TextStyle::new(14.0, TEXT).bold());
            }
            for (at, (name, figure, colour)) in placed_rows() {
                let is_heading = name.starts_with(char::is_uppercase) && figure.is_empty();
                let indent = Vec2::X * if colour.is_some() { 13.0 } else { 0.0 };
                let room = column_width - indent.x - canvas.text_size(figure, plain).x - 4.0;
                canvas.text(
                    &fitted(canvas, name, plain, room),
                    at + indent,
                    if is_heading { dim.bold() } else { plain },
                );
                canvas.text(figure, at + Vec2::X * column_width, plain.anchor(Vec2::X));
            }
            for (index, note) in (0u8..).zip(&notes) {
                let style = TextStyle::new(TEXT_SIZE - 1.0, DIM);
                canvas.text(
                    &fitted(canvas, note, style, GRAPH.x),
                    corner + Vec2::Y * (notes_top + f32::from(index) * ROW),
                    style,
                );
            }
        });
    }
}

/// A bar for each frame, with its phases from the bottom up. Gives the height of the budget's line.
fn draw_graph(canvas: &mut Canvas, graph: Rect, bars: &[(Duration, [Duration; 6])], budget: Duration) -> f32 {
    let median = bars.iter().map(|&(time, _)| time).collect::<FrameTimes>().percentile(50);
    let top = (2 * budget).max(median + median / 2).max(Duration::from_micros(1));
    let y_of = |time: Duration| graph.max.y - graph.size().y * time.div_duration_f32(top).min(1.0);
    canvas.rect(graph, Colour::BLACK.faded(0.5));
    let width = graph.size().x / HISTORY as f32;
    for (age, (time, phases)) in (0u16..).zip(bars.iter().rev().take(HISTORY)) {
        // On whole pixels, so that the bars meet with no seam.
        let zoom = canvas.view().zoom;
        let [right, left] = [age, age + 1].map(|age| ((graph.max.x - f32::from(age) * width) * zoom).round() / zoom);
        let mut part = |low: f32, high: f32, colour: Colour| {
            if low - high > 0.1 {
                canvas.rect(Rect { min: vec2(left, high), max: vec2(right, low) }, colour);
            }
        };
        part(graph.max.y, y_of(*time), Colour::hex(PHASE_COLOURS[5]));
        let mut below = Duration::ZERO;
        for (&phase, colour) in phases[..5].iter().zip(PHASE_COLOURS) {
            part(y_of(below), y_of(below + phase), Colour::hex(colour));
            below += phase;
        }
        if FrameTimes::is_missed(*time, budget) {
            part(y_of(*time) + 3.0, y_of(*time), MISSED);
        }
    }
    canvas.rect(Rect::new(vec2(graph.min.x, y_of(budget).round()), vec2(graph.size().x, 1.0)), TEXT.faded(0.8));
    y_of(budget)
}

/// `text`, cut short if it is wider than `room`.
fn fitted(canvas: &Canvas, text: &str, style: TextStyle, room: f32) -> String {
    let mut fitted: String = text.chars().take(200).collect();
    while canvas.text_size(&fitted, style).x > room && fitted.pop().and(fitted.pop()).is_some() {
        fitted.push('…');
    }
    fitted
}

impl Figures {
    fn new(profiler: &Profiler, budget: Duration) -> Self {
        let times: FrameTimes = profiler.frames().map(|frame| frame.time).collect();
        let percentile = |percent| format!("{} ms", millis(times.percentile(percent)));
        let missed = format!("{} of {}", times.missed(budget), profiler.frames().len());
        let headline =
            [("median", percentile(50)), ("p99", percentile(99)), ("worst", percentile(100)), ("missed", missed)];

        let recent = profiler.frames().rev().take(MEAN_OVER);
        let mean = |time: &dyn Fn(&FrameProfile) -> Option<Duration>| {
            let times: Vec<Duration> = recent.clone().filter_map(time).collect();
            times.iter().sum::<Duration>() / times.len().max(1) as u32
        };
        let heading = |name: &str| (name.to_owned(), String::new(), None);
        let mut cpu = vec![heading("CPU, ms a frame")];
        for (phase, colour) in PHASES.into_iter().zip(PHASE_COLOURS) {
            cpu.push((phase.into(), millis(mean(&|frame| Some(frame.cpu_time(phase)))), Some(Colour::hex(colour))));
        }
        let own = distinct(
            recent.clone().flat_map(|frame| &frame.cpu).map(|span| span.name).filter(|name| !PHASES.contains(name)),
        );
        cpu.extend(own.first().map(|_| heading("Within those")));
        for name in own.into_iter().take(MOST_OWN_SPANS) {
            cpu.push((name.into(), millis(mean(&|frame| Some(frame.cpu_time(name)))), None));
        }

        let mut gpu = vec![heading("GPU, ms a frame")];
        if !profiler.has_timestamps() {
            gpu.extend(["this adapter has", "no timestamp queries"].map(heading));
        } else if profiler.timing() < Timing::CpuAndGpu {
            gpu.push(heading("not timed"));
        }
        for layer in distinct(recent.clone().flat_map(|frame| frame.gpu.iter().flatten()).map(|pass| pass.name)) {
            gpu.push((layer.into(), millis(mean(&|frame| frame.gpu_time(layer))), Some(ON_GPU)));
        }
        let stats = profiler.stats();
        let counters = [
            ("draws", stats.draws.to_string()),
            ("instances", stats.instances.to_string()),
            ("chunks in view", stats.chunks.to_string()),
            ("chunks culled", stats.culled_chunks.to_string()),
            ("uploaded", bytes(stats.upload_bytes)),
            ("GPU memory", bytes(stats.gpu_bytes)),
        ];
        gpu.push(heading("Last frame"));
        gpu.extend(counters.map(|(name, figure)| (name.into(), figure, None)));
        Self { headline, columns: [cpu, gpu] }
    }
}

/// Sorted, so that rows keep their places.
fn distinct(names: impl Iterator<Item = &'static str>) -> std::collections::BTreeSet<&'static str> {
    names.collect()
}

fn millis(time: Duration) -> String {
    let millis = time.as_secs_f64() * 1e3;
    format!("{millis:.*}", if millis < 10.0 { 2 } else { 1 })
}

fn bytes(count: u64) -> String {
    match count {
        ..1024 => format!("{count} B"),
        1024..0x10_0000 => format!("{:.1} KiB", count as f64 / 1024.0),
        _ => format!("{:.1} MiB", count as f64 / f64::from(1 << 20)),
    }
}
