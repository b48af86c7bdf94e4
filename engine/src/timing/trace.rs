//! Frames in Chrome's trace format.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fogline_map::files::{FileError, StagedFile};
use fogline_map::spans::{SUBMIT, Timed};
use serde_json::{Value, json};
use web_time::Instant;

use super::{FrameProfile, Latency, Stats};

/// Viewers cannot open much more.
const MOST_BYTES: usize = 256 << 20;
const FRAMES: u32 = 1;
const CPU: u32 = 2;
const GPU: u32 = 3;
const INPUT: u32 = 4;

/// A file of frames in the Chrome trace format, which [Perfetto](https://ui.perfetto.dev) opens.
///
/// It is written as it grows, and takes its name at [`finish`](Self::finish). It stops growing at 256 MiB.
pub struct Trace {
    path: PathBuf,
    file: StagedFile,
    written: Result<usize, std::io::Error>,
    start: Instant,
    /// Where the last event of each of three tracks ends. Events on a track may not overlap in part.
    frames_end: Duration,
    gpu_end: Duration,
    input_end: Duration,
}

impl Trace {
    /// What to tell the user of one that [is full](Self::is_full).
    pub const FULL: &str = "the profile reached its limit of 256 MiB, and lacks the later frames";

    /// Starts a trace of frames that are drawn on `adapter`.
    pub fn create(path: impl AsRef<Path>, adapter: &str) -> Result<Self, FileError> {
        let (path, start) = (path.as_ref(), Instant::now());
        let (frames_end, gpu_end, input_end) = Default::default();
        let mut trace = Self {
            path: path.into(),
            file: StagedFile::create(path)?,
            written: Ok(0),
            start,
            frames_end,
            gpu_end,
            input_end,
        };
        let named = |what: &str, track: u32, name: &str| json!({"ph": "M", "name": what, "pid": 1, "tid": track, "args": {"name": name}});
        trace.write(&format!(
            "{{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n{}",
            named("process_name", FRAMES, adapter)
        ));
        for (track, name) in [(FRAMES, "frames"), (CPU, "CPU"), (GPU, "GPU"), (INPUT, "input latency")] {
            trace.event(&named("thread_name", track, name));
        }
        Ok(trace)
    }

    /// Adds a frame, under a name such as `frame`. A failure to write is reported by [`finish`](Self::finish).
    pub fn add(&mut self, name: &str, frame: &FrameProfile) {
        if self.is_full() {
            return;
        }
        let origin = self.start;
        let times = |span: &Timed| [span.start, span.end()].map(|at| at.saturating_duration_since(origin));
        let whole = after(times(&Timed::new("", frame.start, frame.time)), &mut self.frames_end);
        let mut event = span_event(name, FRAMES, whole);
        event["args"] = json!({"number": frame.number});
        self.event(&event);
        frame.cpu.iter().for_each(|span| self.event(&span_event(span.name, CPU, times(span))));
        for (layer, pass) in frame.passes() {
            let mut event = span_event(layer, GPU, after(times(pass), &mut self.gpu_end));
            event["cat"] = pass.name.into();
            self.event(&event);
        }
        for event in &frame.events {
            let at = micros(event.at.saturating_duration_since(origin));
            self.event(&json!({"ph": "i", "name": event.what, "pid": 1, "tid": CPU, "ts": at}));
        }
        self.add_latency(frame);
        let Stats {
            draws,
            instances,
            chunks,
            culled_chunks,
            upload_bytes,
            gpu_bytes,
            pipelines_compiled,
            texts_shaped,
        } = frame.stats;
        let counters = json!({
            "draws": draws, "instances": instances, "chunks": chunks, "culled_chunks": culled_chunks,
            "upload_bytes": upload_bytes, "gpu_bytes": gpu_bytes, "pipelines_compiled": pipelines_compiled,
            "texts_shaped": texts_shaped,
        });
        self.event(&json!({"ph": "C", "name": "frame", "pid": 1, "ts": micros(whole[0]), "args": counters}));
    }

    /// A span up to the frame's submission, which the present call follows at once.
    fn add_latency(&mut self, frame: &FrameProfile) {
        let Latency { drawn, ticked, unread } = frame.latency;
        let Some(longest) = drawn.max(ticked) else { return };
        let submitted = frame.cpu.iter().rfind(|span| span.name == SUBMIT).map_or(frame.start, Timed::end);
        let end = submitted.saturating_duration_since(self.start);
        let times = after([end.saturating_sub(longest), end], &mut self.input_end);
        let mut event = span_event("input to present", INPUT, times);
        let [drawn, ticked, unread] = [drawn, ticked, Some(unread)].map(|time| Some(micros(time?) / 1e3));
        event["args"] = json!({"drawn_ms": drawn, "ticked_ms": ticked, "unread_at_most_ms": unread});
        self.event(&event);
    }

    /// Whether it has reached its limit, and leaves out further frames.
    pub fn is_full(&self) -> bool {
        self.written.as_ref().is_ok_and(|&bytes| bytes >= MOST_BYTES)
    }

    /// Ends the file, and puts it in place.
    pub fn finish(mut self) -> Result<(), FileError> {
        self.write("\n]}\n");
        self.written.map_err(|error| FileError::unwritable(self.path, error))?;
        self.file.commit()
    }

    fn event(&mut self, event: &Value) {
        self.write(&format!(",\n{event}"));
    }

    fn write(&mut self, text: &str) {
        if let Ok(bytes) = self.written {
            self.written = self.file.write_all(text.as_bytes()).map(|()| bytes + text.len());
        }
    }
}

/// Cuts a span down so that it starts after the last one on its track.
fn after([start, end]: [Duration; 2], last_end: &mut Duration) -> [Duration; 2] {
    let start = start.max(*last_end);
    *last_end = end.max(start);
    [start, *last_end]
}

fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

fn span_event(name: &str, track: u32, [start, end]: [Duration; 2]) -> Value {
    json!({"ph": "X", "name": name, "pid": 1, "tid": track, "ts": micros(start), "dur": micros(end - start)})
}
