//! Running a `Stage` and pressing its keys.

use fogline_world::{Actor, Command, Control, Stage};

pub fn run(stage: &mut Stage, ticks: u32) {
    (0..ticks).for_each(|_| stage.tick());
}

pub fn key(stage: &mut Stage, name: &str, is_down: bool) {
    stage.apply(if is_down { Command::Press } else { Command::Release }(Control::named(name).unwrap()));
}

pub fn tap(stage: &mut Stage, name: &str) {
    [true, false].into_iter().for_each(|is_down| key(stage, name, is_down));
    stage.tick();
}

pub fn variable(stage: &Stage, name: &str) -> String {
    stage.memory.variables.get(name).map_or(String::new(), ToString::to_string)
}

pub fn first(stage: &mut Stage) -> &mut Actor {
    stage.top_mut().unwrap().actors_mut().next().unwrap()
}
