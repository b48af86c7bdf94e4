mod events;
mod faults;
mod hitboxes;
mod limits;
mod sounds;
mod stack;
mod walls;

use fogline_engine::map::Loader;
use fogline_engine::world::{Actor, Command, Control, Stage};

/// From `a=1|b=x`. All are text, as numbers and flags may be too.
pub fn properties(pairs: &str) -> String {
    let one = |(name, value): (&str, &str)| {
        let kind = if value.parse::<f64>().is_ok() { "float" } else { "string" };
        let value = value.replace('"', "&quot;").replace('<', "&lt;");
        format!("<property name=\"{name}\" type=\"{kind}\" value=\"{value}\"/>")
    };
    format!(
        "<properties>{}</properties>",
        pairs.split('|').filter_map(|pair| pair.split_once('=')).map(one).collect::<String>()
    )
}

/// A map with a line for each object, from line 2 on. Each is given as `class name properties`.
pub fn script(own: &str, objects: &[&str]) -> String {
    let object = |(id, text): (usize, &&str)| {
        let [class, name, pairs] = *[text.splitn(3, ' ').collect(), vec![""]].concat().first_chunk().unwrap();
        format!(
            "\n<object id=\"{id}\" type=\"{class}\" name=\"{name}\" width=\"8\" height=\"8\">{}</object>",
            properties(pairs)
        )
    };
    let objects: String = (1..).zip(objects).map(object).collect();
    format!(
        r#"<map width="4" height="4" tilewidth="8" tileheight="8">{}<objectgroup>{objects}</objectgroup></map>"#,
        properties(own)
    )
}

#[track_caller]
pub fn open(text: &str) -> Stage {
    let mut stage = Stage::default();
    stage.attach(events::Weather::default());
    stage.push_map(Loader::default().map_from("test.tmx", text).unwrap()).unwrap();
    stage
}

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
