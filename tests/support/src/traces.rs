//! Reads Chrome traces as a viewer would.

use std::collections::BTreeMap;

use serde_json::Value;

/// The names of each track's spans, in order. It checks that spans on a track nest, since a viewer drops those that do not.
pub fn spans(text: &str) -> BTreeMap<String, Vec<String>> {
    let trace: Value = serde_json::from_str(text).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let nanoseconds = |micros: &Value| (micros.as_f64().unwrap() * 1e3).round() as u64;
    let tracks = events.iter().filter(|event| event["name"] == "thread_name").map(|track| {
        let (mut names, mut open_ends, mut last_start) = (Vec::new(), Vec::<u64>::new(), 0);
        for span in events.iter().filter(|event| event["ph"] == "X" && event["tid"] == track["tid"]) {
            let start = nanoseconds(&span["ts"]);
            let end = start + nanoseconds(&span["dur"]);
            open_ends.retain(|&open_end| open_end > start);
            assert!(start >= last_start && open_ends.iter().all(|&open_end| end <= open_end), "{span}");
            open_ends.push(end);
            last_start = start;
            names.push(span["name"].as_str().unwrap().into());
        }
        (track["args"]["name"].as_str().unwrap().into(), names)
    });
    tracks.collect()
}
