//! The soak test: random input to every game, to find panics and memory leaks.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::{Button, Driver, Gpu, InputEvent, Key, Offscreen, Pad, Picture, Speaker, Way, picture};
use serde::Serialize;

use crate::games::{GAMES, Setup, Shell};
use crate::procgen::noise::Noise;
use crate::save::scene::Sources;
use crate::sim::Random;

/// The map and the window's size change this often.
const TICKS_PER_GAME: u64 = 1000;
const TICKS_PER_FRAME: u64 = 25;
const PARTS: usize = 5;
/// With fewer, the first parts have not met the largest maps.
const GAMES_TO_JUDGE: u64 = 500;
/// The most that the last part may take over the higher of the first two: this share, and these bytes.
const MOST_GROWTH: (f64, f64) = (0.1, 4e6);

/// All that a game binds, but for those that quit and that save.
const KEYS: [(Key, Option<char>); 24] = [
    (Key::ArrowLeft, None),
    (Key::ArrowRight, None),
    (Key::ArrowUp, None),
    (Key::ArrowDown, None),
    (Key::Space, Some(' ')),
    (Key::Enter, None),
    (Key::ShiftLeft, None),
    (Key::ControlLeft, None),
    (Key::AltLeft, None),
    (Key::F1, None),
    (Key::F2, None),
    (Key::Digit1, Some('1')),
    (Key::Digit2, Some('2')),
    (Key::KeyA, Some('a')),
    (Key::KeyB, Some('b')),
    (Key::KeyC, Some('c')),
    (Key::KeyD, Some('d')),
    (Key::KeyH, Some('h')),
    (Key::KeyL, Some('l')),
    (Key::KeyO, Some('o')),
    (Key::KeyS, Some('s')),
    (Key::KeyW, Some('w')),
    (Key::KeyX, Some('x')),
    (Key::KeyP, Some('p')),
];

#[derive(Serialize)]
pub(crate) struct SoakReport {
    adapter: String,
    ticks: u64,
    games: u64,
    /// For each fifth of the run: the lowest of what the process held after a game, and of the most that the renderer
    /// held in one.
    memory_bytes: Vec<u64>,
    gpu_bytes: Vec<u64>,
}

/// `progress` is told the share that is done.
pub(crate) fn soak(gpu: &Gpu, ticks: u64, mut progress: impl FnMut(f32)) -> Result<SoakReport> {
    let (folder, games) = (tempfile::tempdir()?, ticks.div_ceil(TICKS_PER_GAME));
    let (mut random, mut screen, mut samples) = (Random::new(1), Offscreen::new(gpu), Vec::new());
    for game in 0..games {
        progress(game as f32 / games as f32);
        let setup = setup(game, folder.path(), &mut random)?;
        let (mut shell, mut driver) = (Shell::new(setup, Speaker::silent)?, Driver::default());
        let (mut size, mut gpu_bytes) = (window_size(&mut random), 0);
        let resized_at = u64::from(random.below(TICKS_PER_GAME as u32));
        driver.scale = *random.pick(&[1.0, 1.0, 1.25, 2.0]);
        for tick in 0..TICKS_PER_GAME {
            if tick == resized_at {
                size = window_size(&mut random);
            }
            if tick % TICKS_PER_FRAME == 0 {
                // Too short to hold a tick of its own.
                let stats = screen.draw(size, |canvas| driver.frame(&mut shell, Duration::from_micros(400), canvas))?;
                gpu_bytes = stats.gpu_bytes.max(gpu_bytes);
                gpu.wait()?;
            }
            input(&mut random, size).into_iter().for_each(|event| driver.send(event));
            driver.tick(&mut shell);
        }
        shell.abandon()?;
        samples.push([memory_in_use()?, gpu_bytes]);
    }
    // A leak raises the lowest point. What the allocator keeps for a while after a large map does not.
    let lowest = |part: &[[u64; 2]], kind: usize| part.iter().map(|sample| sample[kind]).min().unwrap_or(0);
    let parts = samples.chunks(samples.len().div_ceil(PARTS));
    let [memory_bytes, gpu_bytes] = [0, 1].map(|kind| parts.clone().map(|part| lowest(part, kind)).collect());
    let (adapter, ticks) = (gpu.describe(), games * TICKS_PER_GAME);
    Ok(SoakReport { adapter, ticks, games, memory_bytes, gpu_bytes })
}

/// The process's resident memory, less what it has freed.
fn memory_in_use() -> Result<u64> {
    // glibc keeps the freed pages below any block that is still in use: over 100 MB after a large map, which would hide a leak.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it takes no pointer, and may be called at any time")]
    unsafe {
        libc::malloc_trim(0);
    }
    let memory = memory_stats::memory_stats().map(|memory| memory.physical_mem as u64).filter(|&bytes| bytes > 0);
    memory.context("soak: this process's memory cannot be read, so its growth cannot be judged")
}

/// Painting a built-in island takes long, so most games are on a small random heightmap.
fn setup(game: u64, folder: &Path, random: &mut Random) -> Result<Setup> {
    let (round, index) = (game as usize / GAMES.len(), game as usize % GAMES.len());
    let mode = GAMES[GAMES.len() - 1 - index];
    let takes = |key| (mode.refusal)(key).is_none();
    let mut sources = Sources { seed: random.bits(), ..Sources::default() };
    if takes("terrain") && round % 10 != 9 {
        let (noise, size) = (Noise::new(random), uvec2(24 + random.below(72), 24 + random.below(72)) * 8);
        let heights = Picture::from_fn(size.x, size.y, |x, y| match noise.layered(uvec2(x, y).as_vec2() / 48.0, 2) {
            0.7.. => [255, 0, 0, 255].into(),
            height => [(360.0 * height) as u8; 4].into(),
        });
        picture::save_png(&heights, sources.terrain.insert(folder.join("heights.png")))?;
        sources.tile_size = Some(8);
    }
    let units = takes("army").then(|| 1 + random.below(40) as usize);
    Ok(Setup { mode, sources, units, save_dir: Some(folder.into()), ..Setup::default() })
}

fn window_size(random: &mut Random) -> UVec2 {
    let most = *random.pick(&[40, 700, 700, 1300]);
    uvec2(1 + random.below(most), 1 + random.below(most * 3 / 4))
}

fn input(random: &mut Random, size: UVec2) -> Vec<InputEvent> {
    let (button, way) = (*random.pick(&[Button::Left, Button::Right, Button::Middle]), *random.pick(&Way::ALL));
    // The pause menu, which is last, would otherwise take half the time.
    let count = KEYS.len() - usize::from(random.below(12) > 0);
    let (key, letter) = *random.pick(&KEYS[..count]);
    vec![match random.below(100) {
        0..8 => return [InputEvent::KeyDown(key)].into_iter().chain(letter.map(InputEvent::Typed)).collect(),
        8..30 => InputEvent::KeyUp(key),
        30..42 => InputEvent::PointerMoved(size.as_vec2() * (Vec2::splat(0.5) + random.offset(0.6))),
        42..47 => InputEvent::ButtonDown(button),
        47..57 => InputEvent::ButtonUp(button),
        57..59 => InputEvent::Wheel(random.between(-4.0, 4.0)),
        59..62 => InputEvent::PadMoved(*random.pick(&[Pad::South, Pad::LeftStick(way)]), random.between(-1.0, 1.0)),
        62 => *random.pick(&[InputEvent::FocusLost, InputEvent::PointerLeft, InputEvent::PadLost]),
        63..68 => InputEvent::FocusGained,
        _ => return Vec::new(),
    }]
}

impl SoakReport {
    pub(crate) fn write_table(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Self { adapter, ticks, games, .. } = self;
        writeln!(
            out,
            "{adapter}. {ticks} ticks in {games} games, with no panic. The lowest in each fifth of the run:"
        )?;
        self.series().into_iter().try_for_each(|(name, bytes)| {
            let figures: String = bytes.iter().map(|&bytes| format!("{:8.1}", bytes as f64 / 1e6)).collect();
            writeln!(out, "{name:>10}, MB {figures}")
        })
    }

    fn series(&self) -> [(&str, &[u64]); 2] {
        [("memory", &self.memory_bytes), ("GPU memory", &self.gpu_bytes)]
    }

    pub(crate) fn require_flat(&self) -> Result<()> {
        let (games, ticks) = (self.games, GAMES_TO_JUDGE * TICKS_PER_GAME);
        if games < GAMES_TO_JUDGE {
            bail!("soak: {games} games are too few to judge the growth of memory; give --ticks {ticks} or more");
        }
        for (name, bytes) in self.series() {
            // The middle of the run is left out, or steady growth would hide behind it.
            let (Some(&early), Some(&last)) = (bytes.iter().take(2).max(), bytes.last()) else { continue };
            let limit = early as f64 * (1.0 + MOST_GROWTH.0) + MOST_GROWTH.1;
            ensure!(last as f64 <= limit, "soak: the {name} grew from {early} to {last} bytes");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_growth_fails_and_noise_does_not() {
        let of = |megabytes: [u64; 5]| {
            let (memory_bytes, gpu_bytes) = (megabytes.map(|size| size << 20).into(), vec![1; 5]);
            SoakReport { adapter: String::new(), ticks: 0, games: GAMES_TO_JUDGE, memory_bytes, gpu_bytes }
                .require_flat()
        };
        assert!(of([200, 212, 204, 215, 209]).is_ok());
        assert!(of([200, 210, 220, 230, 240]).is_err());
    }
}
