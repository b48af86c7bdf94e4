//! Saves a game when the process ends under the event loop.
//!
//! When the X server goes, as at a logout, Xlib calls `exit` from inside the loop, or winit panics. Either way the main
//! thread's thread-locals are dropped, which is the only hook that needs no `unsafe`.

use std::cell::RefCell;
use std::rc::Rc;

use fogline_engine::{Frame, Game, Input};

thread_local! {
    static GUARD: RefCell<Option<Guard>> = const { RefCell::new(None) };
}

struct Guard(Box<dyn FnMut()>);

impl Drop for Guard {
    fn drop(&mut self) {
        self.0();
    }
}

struct State<G> {
    game: G,
    /// False after its exit, and during each call, so that a game which has panicked half way through one is not saved.
    is_savable: bool,
}

/// A game whose [`Game::on_exit`] is called even if `run` never gets to it.
pub struct Guarded<G>(Rc<RefCell<State<G>>>);

impl<G: Game + 'static> Guarded<G> {
    pub fn new(game: G) -> Self {
        let state = Rc::new(RefCell::new(State { game, is_savable: true }));
        let mut other = Self(state.clone());
        GUARD.set(Some(Guard(Box::new(move || other.on_exit()))));
        Self(state)
    }

    /// Lets go of a game that has ended in good order, so that it is not dropped among the thread-locals.
    pub fn release(self) {
        GUARD.take();
    }

    pub fn with<T>(&self, call: impl FnOnce(&mut G) -> T) -> T {
        let mut state = self.0.borrow_mut();
        let was_savable = std::mem::take(&mut state.is_savable);
        let outcome = call(&mut state.game);
        state.is_savable = was_savable;
        outcome
    }
}

impl<G: Game + 'static> Game for Guarded<G> {
    fn tick(&mut self, input: &Input) {
        self.with(|game| game.tick(input));
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.with(|game| game.draw(frame));
    }

    fn on_exit(&mut self) {
        if let Ok(mut state) = self.0.try_borrow_mut()
            && std::mem::take(&mut state.is_savable)
        {
            state.game.on_exit();
        }
    }
}
