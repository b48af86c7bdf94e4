//! The CPU time of Bevy's own threads, without those of the driver.

use std::ffi::OsString;
use std::fs;
use std::sync::OnceLock;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::{Render, RenderApp};

/// It has no name to tell it from a driver's thread by.
static RENDER_THREAD: OnceLock<OsString> = OnceLock::new();
const POOLS: [&str; 3] = ["Compute Task", "Async Compute", "IO Task"];

pub fn plugin(app: &mut App) {
    // A system that takes the whole world runs on its schedule's own thread.
    app.sub_app_mut(RenderApp).add_systems(Render, |_: &mut World| {
        RENDER_THREAD.get_or_init(|| fs::read_link("/proc/thread-self").unwrap().file_name().unwrap().into());
    });
}

pub fn so_far() -> Duration {
    let main_thread = OsString::from(std::process::id().to_string());
    let time_of = |thread: fs::DirEntry| {
        let (id, name) = (thread.file_name(), fs::read_to_string(thread.path().join("comm")).ok()?);
        let is_own =
            id == main_thread || RENDER_THREAD.get() == Some(&id) || POOLS.iter().any(|pool| name.starts_with(pool));
        let nanoseconds = fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse().ok()?;
        is_own.then(|| Duration::from_nanos(nanoseconds))
    };
    fs::read_dir("/proc/self/task").unwrap().flatten().filter_map(time_of).sum()
}
