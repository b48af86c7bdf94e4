//! The profiler, its traces, and the frame rate cap.

use std::time::{Duration, Instant};

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::profile::{Timing, Trace, span};
use fogline_engine::{Canvas, Colour, Error, FogLayer, Gpu, Lattice, Offscreen, Pacer, Sprite, TileLayer, Vision};
use support::drawing::screen;
use support::folder::Folder;
use support::pictures::*;
use support::traces;

const SIZE: UVec2 = uvec2(640, 480);
/// Those of the scene's first frame. The first fills the tiles' pages, and the second works out the fog's alphas.
const PASSES: [&str; 6] = ["tiles", "fog", "tiles", "sprites", "fog", "sprites"];

/// Draws tiles, a sprite, fog and a shape.
fn small_scene() -> impl Fn(&mut Canvas) {
    let sheet = swatches(8, &[RED, GREEN]);
    let layer = TileLayer::from_fn(&sheet, uvec2(320, 320), |_| Some(0)).unwrap();
    let fog = FogLayer::new(&Vision::new(Lattice::Square, uvec2(4, 4)), UVec2::splat(8)).unwrap();
    move |canvas| {
        let _span = span("a \"quoted\" name");
        canvas.tiles(&layer);
        canvas.sprite(&sheet, Sprite::new(1, Vec2::splat(50.0)));
        canvas.fog(&fog);
        canvas.circle(Vec2::splat(80.0), 9.0, Colour::WHITE);
    }
}

/// Draws ten frames and collects their GPU times. The device is its own, or another test's poll could take the results.
fn timed(gpu: Result<Gpu, Error>, timing: Timing) -> Offscreen {
    let (mut screen, scene) = (Offscreen::new(&gpu.unwrap()), small_scene());
    screen.renderer().profiler().set_timing(timing);
    for _ in 0..10 {
        screen.draw(SIZE, &scene).unwrap();
        screen.renderer().gpu().wait().unwrap();
    }
    screen.renderer().profiler().collect();
    screen
}

#[test]
fn each_frame_has_its_phases_the_games_spans_and_a_time_for_each_layer() {
    let mut screen = timed(Gpu::headless(), Timing::CpuAndGpu);
    let profiler = screen.renderer().profiler();
    assert!(profiler.has_timestamps(), "this test needs an adapter with timestamp queries");
    assert_eq!(profiler.frames().map(|frame| frame.number).collect::<Vec<_>>(), Vec::from_iter(0..10));
    for frame in profiler.frames() {
        let passes = frame.gpu.as_ref().unwrap();
        assert_eq!(passes.iter().map(|pass| pass.name).collect::<Vec<_>>(), PASSES[usize::from(frame.number > 0)..]);
        assert!(frame.gpu_time("tiles") > Some(Duration::ZERO));
        let phases = ["batching", "upload", "submit"].map(|phase| frame.cpu_time(phase));
        assert!(!phases.contains(&Duration::ZERO) && phases.iter().sum::<Duration>() <= frame.time, "{frame:?}");
        assert!(frame.cpu.iter().any(|span| span.name.contains("quoted")));
    }
    let stats = profiler.stats();
    assert_eq!((stats.draws, stats.chunks, stats.culled_chunks), (5, 3 * 2, 100 - 6));
    assert!(stats.gpu_bytes > 320 * 320 * 4, "{stats:?}");
}

#[test]
fn switched_off_it_keeps_only_counters_and_timing_changes_no_picture() {
    let [mut off, mut on_cpu, mut on_both] =
        [Timing::Off, Timing::Cpu, Timing::CpuAndGpu].map(|timing| timed(Gpu::headless(), timing));
    assert_eq!(off.renderer().profiler().frames().len(), 0);
    assert!(on_cpu.renderer().profiler().frames().all(|frame| frame.gpu.is_none()));
    assert_eq!(off.renderer().profiler().stats(), on_both.renderer().profiler().stats());
    let scene = small_scene();
    assert_eq!(off.picture(SIZE, &scene).unwrap(), on_both.picture(SIZE, &scene).unwrap());
}

#[test]
fn without_timestamps_frames_are_still_timed_and_only_the_last_240_kept() {
    let mut screen = timed(Gpu::noop(), Timing::CpuAndGpu);
    (0..300).for_each(|_| _ = screen.draw(SIZE, |_| {}).unwrap());
    let profiler = screen.renderer().profiler();
    assert!(!profiler.has_timestamps() && profiler.frames().all(|frame| frame.gpu.is_none()));
    assert_eq!((profiler.frames().len(), profiler.frames().last().unwrap().number), (240, 309));
}

#[test]
fn gpu_memory_is_given_back_when_a_layer_is_dropped() {
    let (mut screen, sheet) = (screen(), swatches(8, &[RED]));
    let layer = TileLayer::from_fn(&sheet, uvec2(512, 512), |_| Some(0)).unwrap();
    let with = screen.draw(SIZE, |canvas| canvas.tiles(&layer)).unwrap().gpu_bytes;
    drop(layer);
    let without = (0..125).map(|_| screen.draw(SIZE, |_| {}).unwrap().gpu_bytes).last().unwrap();
    assert!(with - without >= 512 * 512 * 4);
}

#[test]
fn latency_runs_from_the_oldest_event_to_the_present_call_and_a_wait_belongs_to_the_frame_before_it() {
    let mut screen = timed(Gpu::noop(), Timing::Cpu);
    let mut frame = |has_input: bool, has_tick: bool| {
        let before = Instant::now();
        if has_input {
            screen.renderer().profiler().note_input(Duration::from_millis(3));
            screen.renderer().profiler().note_input(Duration::ZERO);
        }
        drop(has_tick.then(|| span("ticks")));
        screen.draw(SIZE, |_| {}).unwrap();
        let profiler = screen.renderer().profiler();
        profiler.note_present();
        let at_most = before.elapsed();
        drop(span("waiting"));
        profiler.end_wait();
        let frame = profiler.frames().last().unwrap();
        let wait = frame.cpu.last().unwrap();
        assert!(wait.name == "waiting" && wait.end() == frame.start + frame.time);
        assert!(frame.latency.drawn.is_none_or(|time| (frame.cpu_time("submit")..=at_most).contains(&time)));
        frame.latency
    };
    let [first, second, third] = [frame(true, false), frame(false, true), frame(false, true)];
    assert!(first.drawn.is_some() && first.ticked.is_none() && first.unread == Duration::from_millis(3));
    assert!(second.drawn.is_none() && second.ticked > first.drawn);
    assert_eq!(third, Default::default());
}

#[test]
fn a_trace_is_whole_json_with_nested_spans_and_appears_only_when_it_is_finished() {
    let (folder, mut screen) = (Folder::new(), timed(Gpu::headless(), Timing::CpuAndGpu));
    let mut trace = Trace::create(folder.path("trace.json"), "an adapter").unwrap();
    screen.renderer().profiler().frames().for_each(|frame| trace.add("frame", frame));
    assert!(!folder.path("trace.json").exists());
    trace.finish().unwrap();
    let spans = traces::spans(&folder.text("trace.json"));
    assert_eq!(spans["frames"], ["frame"; 10]);
    assert_eq!(spans["GPU"], [&PASSES[..1], &PASSES[1..].repeat(10)].concat());
    assert_eq!(spans["CPU"].iter().filter(|name| *name == "a \"quoted\" name").count(), 10);
}

#[test]
fn a_cap_holds_its_rate_when_waking_late_and_does_not_race_after_a_stall() {
    let (start, mut pacer) = (Instant::now(), Pacer::new(125.try_into().unwrap()));
    let mut now = start;
    let mut frame = |work_ms: u64| {
        now = pacer.wait_until(now).map_or(now, |due| due + Duration::from_millis(1));
        pacer.start_frame(now);
        let started = (now - start).as_millis();
        now += Duration::from_millis(work_ms);
        started
    };
    assert_eq!([2, 2, 2, 100, 2, 2, 2].map(&mut frame), [0, 9, 17, 25, 125, 134, 142]);
}
