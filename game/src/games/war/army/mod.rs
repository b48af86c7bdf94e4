//! RTS controls: turns the mouse and the keys into selections and orders.

mod marks;
mod overlay;
mod tools;

use fogline_engine::glam::Vec2;
use fogline_engine::{Button, Cell, Frame, InputEvent, Stroke};

use super::{Board, Plans, War};
use crate::games::army::tools::{STOP, shape_of};
use crate::games::army::{Gesture, Gestures, Minimap, Pen, Pickable, Pointing, Selection};
use crate::nav::BLOCKED;
use crate::pan_zoom::PanZoom;
use crate::sim::{Command, Kind, Order, Shape, World};
use crate::ui::{Action, Hud, Keys, PAPER};
use tools::{OBSTACLE, OVERLAY, TOOLS};

pub use tools::{ACTIONS, FIXED_CONTROLS};

/// What the last frame showed, which is what a click is picked against.
pub struct PickContext<'a> {
    war: &'a War,
    world: &'a World,
    board: &'a Board,
    pointing: Pointing<'a>,
}

impl<'a> PickContext<'a> {
    pub fn of(war: &'a War, board: &'a Board, camera: &'a PanZoom, minimap: Minimap) -> Self {
        let pointing = Pointing { camera, minimap, layout: board.layout(), seconds: board.seconds };
        Self { war, world: war.world(), board, pointing }
    }

    /// The cell at a point of the screen, unless the minimap covers that.
    fn cell_at(&self, at: Vec2) -> Option<Cell> {
        (!self.pointing.minimap.rect.contains(at)).then(|| self.board.layout().cell_at(self.pointing.point_at(at)))
    }
}

pub struct Controls {
    gestures: Gestures,
    pub selection: Selection,
    /// The toolbar's buttons that were clicked since the last tick.
    clicked: Vec<Action>,
    shape: Shape,
    places_obstacles: bool,
    shows_overlay: bool,
}

impl Controls {
    pub fn new(world: &World) -> Self {
        let mut selection = Selection::default();
        selection.choose(0..world.units().len(), false);
        let (clicked, shape, places_obstacles, shows_overlay) = Default::default();
        Self { gestures: Gestures::new(), selection, clicked, shape, places_obstacles, shows_overlay }
    }

    /// The middle of the selection, in the world.
    pub fn focus(&self, board: &Board) -> Option<Vec2> {
        let ids = self.selection.ids();
        (!ids.is_empty()).then(|| ids.iter().map(|&id| board.position(id) / ids.len() as f32).sum())
    }

    /// The cell that a click at this point of the screen would be for.
    pub fn hovered(&self, at: Vec2, shown: &PickContext) -> Option<Cell> {
        shown.cell_at(at).filter(|_| !self.gestures.is_pressing())
    }

    /// Ends a drag, or else puts the obstacles down. Returns whether there was either.
    pub fn cancel(&mut self) -> bool {
        self.gestures.cancel() || std::mem::take(&mut self.places_obstacles)
    }

    /// Call it in each tick.
    pub fn handle_toolbar(&mut self, world: &World) -> Vec<Command> {
        std::mem::take(&mut self.clicked).into_iter().flat_map(|action| self.use_tool(action, world)).collect()
    }

    pub fn handle(&mut self, stroke: &Stroke, keys: &Keys, shown: &PickContext) -> Vec<Command> {
        let (units, is_placing) = (shown.world.units(), stroke.alt || self.places_obstacles);
        if let Some(action) = keys.pressed_by(stroke).next().filter(|_| !stroke.ctrl) {
            return self.use_tool(action, shown.world);
        } else if let (InputEvent::ButtonDown(Button::Left), Some(cell), true) =
            (stroke.event, shown.cell_at(stroke.at), is_placing)
        {
            return self.toggle_obstacle(cell, shown);
        }
        match self.gestures.handle(stroke, shown.pointing) {
            Some(Gesture::Order(order, _)) if !units.is_empty() && self.selection.is_ready() => {
                let command = if stroke.shift { Command::Queue } else { Command::Move };
                return vec![command(self.selected(shown.world), order.shaped(self.shape))];
            }
            // A lone unit always stays selected.
            Some(Gesture::Click { .. } | Gesture::Box(_)) if units.len() == 1 => {}
            Some(gesture) => {
                let pickable = |id: usize| Pickable { id, kind: units[id].kind(), feet: shown.board.position(id) };
                self.selection.follow(gesture, stroke, shown.board.cell, (0..units.len()).map(pickable));
            }
            None => {}
        }
        Vec::new()
    }

    /// `None` for all, which keeps a recording short.
    fn selected(&self, world: &World) -> Option<Vec<usize>> {
        (self.selection.ids().len() < world.units().len()).then(|| self.selection.ids().into())
    }

    fn use_tool(&mut self, action: Action, world: &World) -> Vec<Command> {
        match action {
            OBSTACLE => self.places_obstacles ^= true,
            OVERLAY => self.shows_overlay ^= true,
            STOP if !self.selection.ids().is_empty() => return vec![Command::Stop(self.selected(world))],
            _ if let Some(shape) = shape_of(action) => {
                self.shape = shape;
                return self.reshape(world);
            }
            _ => {}
        }
        Vec::new()
    }

    /// The selection takes its new shape at once: on its way, or where it stands.
    fn reshape(&self, world: &World) -> Vec<Command> {
        let (ids, lattice) = (self.selection.ids(), world.costs().lattice());
        let mut orders = world.orders();
        for (own, order) in &mut orders {
            own.retain(|id| ids.binary_search(id).is_ok());
            (order.shape, order.files) = (self.shape, None);
        }
        orders.retain(|(own, _)| !own.is_empty());
        if ids.len() < 2 {
            return Vec::new();
        } else if orders.is_empty() {
            let units = ids.iter().map(|&id| &world.units()[id]);
            let middle: Vec2 = units.clone().map(|unit| unit.position() / ids.len() as f32).sum();
            let mut order =
                Order::to(world.costs().nearest_open(middle).unwrap_or(lattice.ground_cell(middle))).shaped(self.shape);
            order.facing = units.map(|unit| unit.facing()).sum::<Vec2>().try_normalize();
            orders.push((ids.to_vec(), order));
        }
        let mut is_sent = vec![false; world.units().len()];
        let again = |(own, order): (Vec<usize>, Order)| {
            let is_first = own.iter().filter(|&&id| std::mem::replace(&mut is_sent[id], true)).count() == 0;
            (if is_first { Command::Move } else { Command::Queue })(Some(own), order)
        };
        orders.into_iter().map(again).collect()
    }

    fn toggle_obstacle(&mut self, cell: Cell, shown: &PickContext) -> Vec<Command> {
        let world = shown.world;
        match (world.costs().is_open(cell), world.ground().terrain().get(cell)) {
            (true, _) => return vec![Command::Block(cell)],
            // It changes nothing, and is answered as on open ground, so that clicks cannot map the fog.
            (false, Some(&BLOCKED)) if !shown.board.shows(shown.war, cell) => return vec![Command::Block(cell)],
            (false, Some(&BLOCKED)) => self.selection.hint = Some("Obstacles go on open ground.".into()),
            (false, Some(_)) => return vec![Command::Unblock(cell)],
            (false, None) => {}
        }
        Vec::new()
    }

    /// Draws the marks that lie under the figures' feet.
    pub fn draw_on_ground(&self, frame: &mut Frame, shown: &PickContext, pen: &Pen, plans: &Plans) {
        let (PickContext { war, world, board, .. }, ids) = (shown, self.selection.ids());
        if self.shows_overlay {
            overlay::draw(frame, pen, board, world, plans);
        }
        marks::orders(frame, pen, board, world, plans);
        if world.units().len() > 1 {
            pen.selected(frame, ids.iter().map(|&id| board.position(id)), PAPER.faded(0.85));
        }
        if let Some(order) = self.gestures.dragged_order(frame.input().pointer(), shown.pointing) {
            let is_known = |radius| {
                let mut around = world.costs().lattice().disc(order.to, radius);
                board.shows_all(war) || around.all(|cell| !cell.is_within(world.costs().size()) || war.has_seen(cell))
            };
            pen.preview(frame, world.costs(), order.shaped(self.shape), ids.len(), is_known);
        }
    }

    /// Draws the selection box, the toolbar and the overlay's legend, in the interface's view.
    pub fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, keys: &Keys, shown: &PickContext) {
        self.gestures.draw(frame, shown.pointing.camera);
        let is_on = |action| match action {
            OBSTACLE => self.places_obstacles,
            OVERLAY => self.shows_overlay,
            _ => shape_of(action) == Some(self.shape),
        };
        if shown.world.units().len() > 1 {
            let ids = self.selection.ids();
            let riders = ids.iter().filter(|&&id| shown.world.units()[id].kind() == Kind::Rider).count();
            let title = Selection::describe([(riders, "rider", "riders"), (ids.len() - riders, "pikeman", "pikemen")]);
            let clicked = hud.toolbar(frame, &title, &TOOLS, keys, is_on);
            self.clicked.extend(clicked);
        }
        if self.shows_overlay {
            overlay::legend(frame, hud);
        }
    }
}
