//! Events that set tiles, and open and close maps.

use std::path::PathBuf;
use std::rc::Rc;

use fogline_map::map::{Cell, Tile};

use crate::arguments::Arguments;
use crate::context::Context;
use crate::event::{Event, Status};
use crate::formula::Formula;
use crate::level::Level;
use crate::register_event;
use crate::script::Reference;
use crate::stage::Stage;

#[derive(Clone)]
struct SetTile {
    layer: Rc<str>,
    cell: [Formula; 2],
    tile: Option<Rc<str>>,
}
register_event!(SetTile);

impl Event<Level> for SetTile {
    const NAME: &str = "set_tile";
    const ABOUT: &str = "Puts a tile in a cell, or empties it.";

    fn read(arguments: &mut Arguments) -> Self {
        Self {
            layer: arguments.required_name("layer", Reference::Layer, "the tile layer's name"),
            cell: [arguments.formula("column", "from 0"), arguments.formula("row", "from 0")],
            tile: arguments.name("tile", Reference::Tile, "the tile's property `name`; none unless given"),
        }
    }

    fn run(&mut self, context: &mut Context<Level>) -> Status {
        let cell = Cell::from(self.cell.each_ref().map(|part| context.value(part).number().floor() as i32));
        let tile = self.tile.as_ref().and_then(|name| context.scope().script.tiles.get(name).copied());
        if !context.scope().set_tile(&self.layer, cell, tile.unwrap_or(Tile::EMPTY)) {
            context.report(format_args!("cell {cell} is outside the map"));
        }
        Status::Done
    }
}

#[derive(Clone)]
struct LoadMap(Option<PathBuf>, usize);
register_event!(LoadMap);

impl Event<Stage> for LoadMap {
    const NAME: &str = "load_map";
    const ABOUT: &str = "Opens a map.";

    fn read(arguments: &mut Arguments) -> Self {
        let about = "in place of the top map; over it; or in place of all, with the variables and the dead forgotten";
        let file = arguments.map_file("file", "the top map again unless given");
        Self(file, arguments.choice("how", &["replace", "push", "restart"], about))
    }

    fn run(&mut self, context: &mut Context<Stage>) -> Status {
        // Two hits in one tick must not open it twice.
        let (from, stage) = (context.invocation.cause.level, context.scope());
        let is_overtaken = stage.top().is_some_and(|top| top.serial != from && top.ticks == 0 && top.serial > from);
        if let Some(path) = self.0.clone().or_else(|| Some(stage.top()?.map.path().into())).filter(|_| !is_overtaken)
            && let Err(fault) = [Stage::replace, Stage::push, Stage::restart][self.1](stage, path)
        {
            context.report(fault);
        }
        Status::Done
    }
}

#[derive(Clone)]
struct CloseMap;
register_event!(CloseMap);

impl Event<Stage> for CloseMap {
    const NAME: &str = "close_map";
    const ABOUT: &str = "Closes the top map, and resumes the one below. Without one, the game is over.";

    fn read(_: &mut Arguments) -> Self {
        Self
    }

    fn run(&mut self, context: &mut Context<Stage>) -> Status {
        // Two keys in one tick must not close two maps.
        if context.level().is_some() {
            context.scope().pop();
        }
        Status::Done
    }
}

#[derive(Clone)]
struct Quit;
register_event!(Quit);

impl Event<Stage> for Quit {
    const NAME: &str = "quit";
    const ABOUT: &str = "Ends the game.";

    fn read(_: &mut Arguments) -> Self {
        Self
    }

    fn run(&mut self, context: &mut Context<Stage>) -> Status {
        context.scope().quit();
        Status::Done
    }
}
