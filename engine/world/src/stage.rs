//! The stage: a whole game, as a stack of levels and the state that outlives them.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::Path;

use fogline_map::files::{FileError, relative_path};
use fogline_map::map::{Loader, Map, Walls};

use crate::actor::ActorId;
use crate::atmosphere::Atmosphere;
use crate::check::in_order;
use crate::collision::Collider;
use crate::event::Scope;
use crate::keys::Control;
use crate::level::Level;
use crate::messages::Messages;
use crate::queue::{Cause, Queue, Schedule};
use crate::script::{self, Links, Script};
use crate::variables::Variables;

const MOST_MAPS: usize = 64;

/// What a player does to a [`Stage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Command {
    /// A key goes down.
    Press(Control),
    /// A key comes up.
    Release(Control),
    /// The pointer comes onto an actor of the top map, or onto none.
    Point(Option<ActorId>),
}

/// What outlives a map, and so what a save needs.
#[derive(Clone, Debug, Default, PartialEq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Memory {
    /// The game's variables.
    pub variables: Variables,
    /// The object ids of the actors that stay dead, by their map's path from the first map's folder.
    pub dead: BTreeMap<String, BTreeSet<u32>>,
}

/// A scope of the user's own.
pub(crate) struct Attached {
    pub(crate) name: &'static str,
    pub(crate) value: Box<dyn Any>,
    pub(crate) queue: Queue,
}

/// A game: a stack of maps, of which the top one runs. It is deterministic: the same commands give the same states.
///
/// ```no_run
/// # mod fogline_engine { pub use fogline_map::*; pub use fogline_world::{self as world, *}; }
/// use fogline_engine::world::{Command, Control, Stage};
///
/// let mut stage = Stage::default();
/// stage.push("title.tmx")?;
/// stage.apply(Command::Press(Control::CLICK));
/// stage.tick();
/// # Ok::<(), fogline_engine::files::FileError>(())
/// ```
#[derive(Default)]
pub struct Stage {
    /// Its variables, and who stays dead.
    pub memory: Memory,
    pub(crate) loader: Loader<'static>,
    pub(crate) levels: Vec<Level>,
    pub(crate) queue: Queue,
    pub(crate) attached: Vec<Attached>,
    pub(crate) schedule: Schedule,
    pub(crate) held: BTreeSet<Control>,
    /// Since the last tick.
    pub(crate) commands: Vec<Command>,
    pub(crate) messages: Messages,
    pub(crate) walls: Walls,
    pub(crate) sounds: super::events::Sounds,
    /// The first map, from whose folder the others are named in the memory.
    home: Option<std::path::PathBuf>,
    opened: u64,
    has_quit: bool,
}

impl Stage {
    /// A stage whose maps come from this loader. They share their tilesets and pictures, which go with their last map.
    pub fn with_loader(loader: Loader<'static>) -> Self {
        Self { loader, ..Self::default() }
    }

    /// Sets which layers and classes of object are walls, in the maps that open from now on.
    pub fn set_walls(&mut self, walls: Walls) {
        self.walls = walls;
    }

    /// Adds a scope of your own, with a queue of its own. Do so before opening a map that uses it.
    pub fn attach<S: Scope>(&mut self, scope: S) {
        self.attached.retain(|own| own.name != S::NAME);
        self.attached.push(Attached { name: S::NAME, value: Box::new(scope), queue: Queue::default() });
    }

    /// A scope that has been attached.
    pub fn attached<S: Scope>(&mut self) -> Option<&mut S> {
        self.attached.iter_mut().find_map(|own| own.value.downcast_mut())
    }

    /// The open maps, from the bottom up. With none, the game is over.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The map that runs.
    pub fn top(&self) -> Option<&Level> {
        self.levels.last()
    }

    /// The map that runs, to change.
    pub fn top_mut(&mut self) -> Option<&mut Level> {
        self.levels.last_mut()
    }

    /// Opens a map over the others, which are paused. The error is its first fault: [`check`](Self::check) gives all.
    pub fn push(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.open(path.as_ref(), 0, false)
    }

    /// Opens a map that has been loaded or built already over the others, as [`push`](Self::push) does.
    pub fn push_map(&mut self, map: Map) -> Result<(), FileError> {
        self.open_map(map, 0, false)
    }

    /// Opens a map in place of the top one, which stays if that fails.
    pub fn replace(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.open(path.as_ref(), 1, false)
    }

    /// Opens a map in place of all, and forgets the memory.
    pub fn restart(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.open(path.as_ref(), usize::MAX, true)
    }

    fn open(&mut self, path: &Path, closing: usize, forgets: bool) -> Result<(), FileError> {
        // Before the old one closes, so that what they share is not read again.
        let map = self.loader.map_in_any_case(path)?;
        self.open_map(map, closing, forgets)
    }

    fn open_map(&mut self, mut map: Map, closing: usize, forgets: bool) -> Result<(), FileError> {
        let (script, links) = self.read_script(&mut map);
        if let Some(fault) = in_order(links.faults).into_iter().next() {
            return Err(fault);
        } else if closing == 0 && self.levels.len() == MOST_MAPS {
            return Err(FileError::new(map.path(), format_args!("the stack is at its limit of {MOST_MAPS} maps")));
        }
        let collider = Collider::new(&map, &self.walls)?;
        self.levels.truncate(self.levels.len().saturating_sub(closing));
        if forgets {
            self.memory = Memory::default();
        }
        self.opened += 1;
        self.home.get_or_insert_with(|| map.path().into());
        // A bad light must not keep a map from being played, since another game may mean something else by its names.
        let (atmosphere, faults) = Atmosphere::with_faults(&map);
        for fault in faults.into_iter().filter(|_| links.has_logic) {
            self.messages.tell_once(fault);
        }
        let mut level = Level::new(self.opened, (map, atmosphere), script, collider);
        let (script, dead) = (level.script.clone(), self.memory.dead.get(&self.key_of(&level)));
        for prefab in script.prefabs.iter().filter(|prefab| !prefab.options.is_template) {
            if !prefab.options.stays_dead || dead.is_none_or(|dead| !dead.contains(&prefab.id)) {
                level.add(prefab);
            }
        }
        let actors: Vec<_> = level.actors.iter().map(|actor| (actor.id, actor.prefab.clone())).collect();
        self.levels.push(level);
        self.trigger(&script.callbacks.spawn, Cause::of(self.opened, None));
        for (id, prefab) in actors {
            self.trigger(&prefab.callbacks.spawn, Cause::of(self.opened, Some(id)));
        }
        self.run_pending();
        Ok(())
    }

    /// Takes a map's logic out of it, and loads its sounds.
    pub(crate) fn read_script(&mut self, map: &mut Map) -> (Script, Links) {
        let attached: Vec<_> = self.attached.iter().map(|own| own.name).collect();
        let (script, mut links) = script::read(map, &attached, &self.walls);
        let unreadable = self.load_sounds(std::mem::take(&mut links.sounds), script.settings.music.as_ref());
        // In a map that was made for another game, `music` may mean anything.
        if links.has_logic {
            links.faults.extend(unreadable);
        }
        (script, links)
    }

    /// Sets which map the [`Memory`] counts paths from. Without it, that is the first to open.
    pub fn set_home(&mut self, path: impl AsRef<Path>) {
        self.home = Some(path.as_ref().into());
    }

    pub(crate) fn key_of(&self, level: &Level) -> String {
        relative_path(level.map.path(), self.home.as_deref().unwrap_or(level.map.path()))
    }

    /// Closes the top map, and resumes the one below.
    pub fn pop(&mut self) {
        self.levels.pop();
        if let Some((serial, script)) = self.top().map(|level| (level.serial, level.script.clone())) {
            self.trigger(&script.callbacks.resume, Cause::of(serial, None));
            self.run_pending();
        }
    }

    /// Closes all the maps.
    pub fn quit(&mut self) {
        self.levels.clear();
        self.has_quit = true;
    }

    /// Whether it was ended by [`quit`](Self::quit), and not by closing its last map.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Keeps a command for the next tick.
    pub fn apply(&mut self, command: Command) {
        let is_news = match command {
            Command::Press(control) => self.held.insert(control),
            Command::Release(control) => self.held.remove(&control),
            Command::Point(_) => true,
        };
        self.commands.extend(is_news.then_some(command));
    }

    /// The keys that are down.
    pub fn held(&self) -> impl Iterator<Item = Control> {
        self.held.iter().copied()
    }

    /// What has gone wrong in play since the last call, such as events that had to be stopped.
    pub fn take_messages(&mut self) -> Vec<FileError> {
        self.messages.take()
    }
}

/// A state hash. It covers the whole state, but for what events and attached scopes keep in their own fields.
impl Hash for Stage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.memory, &self.levels, &self.queue, &self.held).hash(state);
        self.attached.iter().for_each(|own| own.queue.hash(state));
    }
}
