//! RTS controls: turns the mouse and the keys into selections and orders.

mod marks;
mod overlay;
mod selection;
mod tools;

use fogline_engine::glam::Vec2;
use fogline_engine::{Actions, Button, Cell, Frame, InputEvent, Key, Paint, Rect, Stroke};

use super::{Board, Markers, Minimap, Plans, War};
use crate::nav::BLOCKED;
use crate::pan_zoom::PanZoom;
use crate::sim::{Command, Order, SPACING, Shape, World};
use crate::ui::{Action, Hud, Keys, PAPER};
use selection::Selection;
use tools::{OBSTACLE, OVERLAY, STOP, TOOLS, shape_of};

pub use tools::{ACTIONS, FIXED_CONTROLS};

/// The pointer must move this many points with a button down to make a drag.
const DRAG: f32 = 10.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.35;

#[derive(Clone, Copy, PartialEq)]
enum FixedKey {
    SelectAll,
    /// Selects a control group, or with Ctrl makes it.
    Group(usize),
}

fn fixed_keys() -> Actions<FixedKey> {
    let mut keys = Actions::default();
    for (group, key) in selection::GROUP_KEYS.into_iter().enumerate() {
        keys.bind(FixedKey::Group(group), [key]);
    }
    // By its place too, for layouts with no Latin letters.
    keys.bind(FixedKey::SelectAll, ['a']).bind(FixedKey::SelectAll, [Key::KeyA]);
    keys
}

/// What the last frame showed, which is what a click is picked against.
pub struct PickContext<'a> {
    war: &'a War,
    world: &'a World,
    board: &'a Board,
    camera: &'a PanZoom,
    minimap: Minimap,
}

impl<'a> PickContext<'a> {
    pub fn of(war: &'a War, board: &'a Board, camera: &'a PanZoom, minimap: Minimap) -> Self {
        Self { war, world: war.world(), board, camera, minimap }
    }

    /// Converts a point of the screen to the world, through the minimap if it is on that.
    fn point_at(&self, at: Vec2) -> Vec2 {
        if self.minimap.rect.contains(at) { self.minimap.to_world(at) } else { self.camera.to_world(at) }
    }
}

/// A mouse button that is down. It remembers a point of the world too, which may scroll during a drag.
#[derive(Clone, Copy)]
struct Press {
    button: Button,
    on_screen: Vec2,
    in_world: Vec2,
}

pub struct Controls {
    fixed_keys: Actions<FixedKey>,
    selection: Selection,
    /// The toolbar's buttons that were clicked since the last tick.
    clicked: Vec<Action>,
    /// Of the last frame.
    scale: f32,
    shape: Shape,
    places_obstacles: bool,
    shows_overlay: bool,
    press: Option<Press>,
    /// The last click or key, and its time.
    last_press: Option<(InputEvent, Vec2, f64)>,
    /// Something to tell the player.
    pub hint: Option<String>,
    /// Whether the camera should go to the selection.
    pub wants_focus: bool,
}

impl Controls {
    pub fn new(world: &World) -> Self {
        Self {
            fixed_keys: fixed_keys(),
            selection: Selection::of_all(world.units().len()),
            clicked: Vec::new(),
            scale: 1.0,
            shape: Shape::Block,
            places_obstacles: false,
            shows_overlay: false,
            press: None,
            last_press: None,
            hint: None,
            wants_focus: false,
        }
    }

    /// The middle of the selection, in the world.
    pub fn focus(&self, board: &Board) -> Option<Vec2> {
        let ids = self.selection.ids();
        (!ids.is_empty()).then(|| ids.iter().map(|&id| board.position(id) / ids.len() as f32).sum())
    }

    /// The cell that a click at this point of the screen would be for.
    pub fn hovered(&self, at: Vec2, shown: &PickContext) -> Option<Cell> {
        let is_free = !shown.minimap.rect.contains(at) && self.press.is_none();
        is_free.then(|| shown.board.layout().cell_at(shown.point_at(at)))
    }

    /// Ends a drag, or else puts the obstacles down. Returns whether there was either.
    pub fn cancel(&mut self) -> bool {
        self.press.take().is_some() || std::mem::take(&mut self.places_obstacles)
    }

    /// Call it in each tick.
    pub fn handle_toolbar(&mut self, world: &World) -> Vec<Command> {
        std::mem::take(&mut self.clicked).into_iter().flat_map(|action| self.use_tool(action, world)).collect()
    }

    pub fn handle(&mut self, stroke: &Stroke, keys: &Keys, shown: &PickContext) -> Vec<Command> {
        let (at, in_world) = (stroke.at, shown.point_at(stroke.at));
        let cell = shown.board.layout().cell_at(in_world);
        match stroke.event {
            InputEvent::ButtonDown(Button::Right) if shown.minimap.rect.contains(at) => {
                return self.command(Order::to(cell).shaped(self.shape), stroke.shift, shown.world);
            }
            InputEvent::ButtonDown(_) if shown.minimap.rect.contains(at) => {}
            InputEvent::ButtonDown(Button::Left) if stroke.alt || self.places_obstacles => {
                return self.toggle_obstacle(cell, shown);
            }
            // A second button cancels the drag.
            InputEvent::ButtonDown(button @ (Button::Left | Button::Right)) => {
                self.press = self.press.xor(Some(Press { button, on_screen: at, in_world }));
            }
            InputEvent::ButtonUp(button) => match self.press.take_if(|press| press.button == button) {
                Some(press) if button == Button::Right => {
                    return self.command(self.order(press, at, shown), stroke.shift, shown.world);
                }
                Some(press) => self.select(press, stroke, shown),
                None => {}
            },
            InputEvent::FocusLost => self.press = None,
            _ => return self.handle_key(stroke, keys, shown),
        }
        Vec::new()
    }

    fn handle_key(&mut self, stroke: &Stroke, keys: &Keys, shown: &PickContext) -> Vec<Command> {
        if let Some(action) = keys.pressed_by(stroke).next().filter(|_| !stroke.ctrl) {
            return self.use_tool(action, shown.world);
        }
        let key = self.fixed_keys.pressed_by(stroke).next();
        match key {
            Some(FixedKey::SelectAll) if stroke.ctrl => self.selection.choose_all(),
            Some(FixedKey::Group(group)) => {
                self.hint = self.selection.use_group(group, stroke);
                self.wants_focus |= !stroke.ctrl && self.is_double_press(stroke, shown);
            }
            _ => {}
        }
        Vec::new()
    }

    fn is_double_press(&mut self, stroke: &Stroke, shown: &PickContext) -> bool {
        let last = self.last_press.replace((stroke.event, stroke.at, shown.board.seconds));
        last.is_some_and(|(event, at, seconds)| {
            event == stroke.event
                && !self.is_drag(at, stroke.at)
                && shown.board.seconds - seconds < DOUBLE_CLICK_SECONDS
        })
    }

    fn is_drag(&self, from: Vec2, to: Vec2) -> bool {
        from.distance(to) > DRAG * self.scale
    }

    fn select(&mut self, press: Press, stroke: &Stroke, shown: &PickContext) {
        if self.is_drag(press.on_screen, stroke.at) {
            let area = between(press.in_world, shown.camera.to_world(stroke.at));
            return self.selection.choose_within(area, stroke.shift, shown);
        }
        let is_double = self.is_double_press(stroke, shown);
        self.selection.choose_at(press.in_world, stroke.shift, is_double, shown);
    }

    /// A drag lays the formation along its line, facing to the left of it: from left to right, it faces up.
    fn order(&self, press: Press, pointer: Vec2, shown: &PickContext) -> Order {
        let layout = shown.board.layout();
        if !self.is_drag(press.on_screen, pointer) {
            return Order::to(layout.cell_at(press.in_world)).shaped(self.shape);
        }
        let ends = [press.in_world, shown.camera.to_world(pointer)];
        let line = layout.to_ground(ends[1]) - layout.to_ground(ends[0]);
        let mut order = Order::to(layout.cell_at(ends[0].midpoint(ends[1]))).shaped(self.shape);
        order.facing = (-line.perp()).try_normalize();
        // A short drag only turns it.
        order.files = Some((line.length() / SPACING).round() as u32 + 1).filter(|&files| files > 2);
        order
    }

    fn command(&mut self, order: Order, is_queued: bool, world: &World) -> Vec<Command> {
        if self.selection.ids().is_empty() {
            self.hint =
                (!world.units().is_empty()).then(|| "Select some units first: drag a box, or press Ctrl+A.".into());
            return Vec::new();
        }
        vec![if is_queued { Command::Queue } else { Command::Move }(self.selection.for_command(), order)]
    }

    fn use_tool(&mut self, action: Action, world: &World) -> Vec<Command> {
        match action {
            OBSTACLE => self.places_obstacles ^= true,
            OVERLAY => self.shows_overlay ^= true,
            STOP if !self.selection.ids().is_empty() => return vec![Command::Stop(self.selection.for_command())],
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
            (false, Some(&BLOCKED)) => self.hint = Some("Obstacles go on open ground.".into()),
            (false, Some(_)) => return vec![Command::Unblock(cell)],
            (false, None) => {}
        }
        Vec::new()
    }

    /// Draws the marks that lie under the figures' feet.
    pub fn draw_on_ground(&self, frame: &mut Frame, shown: &PickContext, markers: &Markers, plans: &Plans) {
        let (pen, pointer) = (marks::Pen::new(markers), frame.input().pointer());
        if self.shows_overlay {
            overlay::draw(frame, &pen, shown.world, plans);
        }
        marks::orders(frame, &pen, shown.world, plans);
        if shown.world.units().len() > 1 {
            marks::selected(frame, &pen, self.selection.ids());
        }
        if let Some((press, pointer)) = self.drag(Button::Right, pointer) {
            marks::preview(frame, &pen, shown.war, self.order(press, pointer, shown), self.selection.ids().len());
        }
    }

    /// Draws the selection box, the toolbar and the overlay's legend, in the interface's view.
    pub fn draw_hud(&mut self, frame: &mut Frame, hud: &mut Hud, keys: &Keys, shown: &PickContext) {
        self.scale = frame.scale();
        if let Some((press, pointer)) = self.drag(Button::Left, frame.input().pointer()) {
            let corner = shown.camera.view().to_screen(press.in_world, frame.size());
            let rect = between(corner / frame.scale(), pointer / frame.scale());
            frame.rect(rect, PAPER.faded(0.1));
            frame.rect(rect, Paint::outline(PAPER, 1.5));
        }
        let is_on = |action| match action {
            OBSTACLE => self.places_obstacles,
            OVERLAY => self.shows_overlay,
            _ => shape_of(action) == Some(self.shape),
        };
        if shown.world.units().len() > 1 {
            let clicked = hud.toolbar(frame, &self.selection.describe(shown.world), &TOOLS, keys, is_on);
            self.clicked.extend(clicked);
        }
        if self.shows_overlay {
            overlay::legend(frame, hud);
        }
    }

    fn drag(&self, button: Button, pointer: Option<Vec2>) -> Option<(Press, Vec2)> {
        let (press, pointer) = self.press.zip(pointer)?;
        (press.button == button && self.is_drag(press.on_screen, pointer)).then_some((press, pointer))
    }
}

fn between(a: Vec2, b: Vec2) -> Rect {
    Rect { min: a.min(b), max: a.max(b) }
}
