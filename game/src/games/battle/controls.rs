//! Turns the mouse, the keys and the buttons into a battle's commands.

use fogline_engine::Switch::{Key as Place, Letter};
use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::{Button, Cell, InputEvent, Key, Stroke};

use super::rules::{Arm, BattleCommand, Knowledge, Stance};
use super::view::Board;
use crate::games::army::tools::{self, STOP};
use crate::games::army::{Gesture, Gestures, Pickable, Pointing, Selection, unit_at};
use crate::sim::{Order, Shape};
use crate::ui::{Action, Icon, Keys, Tool};

pub const ATTACK: Action = Action::new("attack", "Attack", &[Letter('a')]);
pub const HOLD: Action = Action::new("hold", "Hold", &[Letter('h')]);
pub const RALLY: Action = Action::new("rally", "Rally", &[Letter('r')]);
pub const LOOK: Action = Action::new("look", "Look at the alarm, or the selection", &[Place(Key::Space)]);
/// In the order of the arms, and then for each in turn.
pub const RAISE: [Action; 4] = [
    Action::new("raise_pikemen", "Raise pikemen", &[Letter('z')]),
    Action::new("raise_riders", "Raise riders", &[Letter('x')]),
    Action::new("raise_archers", "Raise archers", &[Letter('v')]),
    Action::new("raise_mix", "Raise a mix", &[Letter('m')]),
];

pub const FIXED_CONTROLS: [(&str, &str); 11] = [
    ("Click or drag; with Shift, add", "Select units, or a village"),
    ("Double click", "Select all of a kind"),
    ("Ctrl+A", "Select everyone"),
    ("Ctrl+1 … Ctrl+0", "Make a group"),
    ("1 … 0; twice to look at it", "Select a group"),
    ("Right click; with Shift, queue", "March there, without fighting"),
    ("Right click on an enemy", "Attack it"),
    ("Right drag", "Set the width and the facing"),
    ("Right click, with a village selected", "Set its rally point"),
    ("Middle drag; click on the minimap", "Move the camera"),
    ("Wheel", "Zoom"),
];

pub const TOOLS: [Tool; 8] = [
    Tool { action: ATTACK, icon: swords },
    Tool { action: HOLD, icon: shield },
    tools::STOP_TOOL,
    tools::SHAPE_TOOLS[0],
    tools::SHAPE_TOOLS[1],
    tools::SHAPE_TOOLS[2],
    tools::SHAPE_TOOLS[3],
    tools::SHAPE_TOOLS[4],
];

/// A click this many cells from a village's flag is for the village.
const FLAG_REACH: f32 = 1.6;

fn swords(icon: Icon) {
    for side in [-1.0, 1.0] {
        icon.line(vec2(-9.0 * side, 9.0), vec2(9.0 * side, -9.0), 2.4);
        icon.line(vec2(-8.5 * side, 2.0), vec2(-2.0 * side, 8.5), 2.0);
    }
}

fn shield(icon: Icon) {
    icon.slab(vec2(0.0, -4.0), vec2(16.0, 11.0), 1.5);
    icon.dot(vec2(0.0, 1.5), 8.0);
}

pub struct Controls {
    pub gestures: Gestures,
    pub selection: Selection,
    /// The village that is selected, in place of units.
    pub village: Option<usize>,
    pub shape: Shape,
    /// [`ATTACK`] or [`RALLY`], until the click that says where.
    pub in_hand: Option<Action>,
    /// The buttons that have been clicked since the last tick.
    pub clicked: Vec<Action>,
    /// Whether the left button last went down with a tool in hand.
    was_armed: bool,
}

/// The side's own units in sight, or else its enemies'.
pub fn pickable(board: &Board, team: Option<u8>, are_own: bool) -> impl Iterator<Item = Pickable> + Clone {
    let units = board.figures.all().filter(move |(unit, _)| (Some(unit.team) == team) == are_own);
    units.map(|(unit, feet)| Pickable { id: unit.id, kind: unit.arm.stats().kind, feet })
}

impl Controls {
    pub fn new(known: Knowledge) -> Self {
        let mut selection = Selection::default();
        selection.choose(known.own().map(|unit| unit.id), false);
        Self {
            gestures: Gestures::new(),
            selection,
            village: None,
            shape: Shape::Block,
            in_hand: None,
            clicked: Vec::new(),
            was_armed: false,
        }
    }

    /// Forgets the units and the village that the side has lost.
    pub fn follow(&mut self, known: Knowledge) {
        self.selection.retain(|id| known.unit(id).is_some());
        self.village.take_if(|index| known.villages().nth(*index).is_none_or(|village| village.levy.is_none()));
    }

    /// Whether a click on the minimap is an order, and must not move the camera.
    pub fn has_left_button(&self) -> bool {
        self.in_hand.is_some() || self.was_armed
    }

    pub fn cancel(&mut self) -> bool {
        self.gestures.cancel() || self.in_hand.take().is_some() || self.village.take().is_some()
    }

    pub fn handle(
        &mut self,
        stroke: &Stroke,
        keys: &Keys,
        pointing: Pointing,
        board: &Board,
        known: Knowledge,
    ) -> Vec<BattleCommand> {
        if let Some(action) = keys.pressed_by(stroke).next().filter(|_| !stroke.ctrl) {
            return self.act(action, known);
        }
        // With a tool in hand, the left button gives its order as the right one does.
        let mut stroke = *stroke;
        if stroke.event == InputEvent::ButtonDown(Button::Left) {
            self.was_armed = self.in_hand.is_some();
        }
        if let InputEvent::ButtonDown(button @ Button::Left) | InputEvent::ButtonUp(button @ Button::Left) =
            &mut stroke.event
            && self.was_armed
        {
            *button = Button::Right;
        }
        let (cell, own) = (board.ground.cell, pickable(board, known.team(), true));
        match self.gestures.handle(&stroke, pointing) {
            None => {}
            Some(Gesture::Order(order, point)) => {
                let enemy = point.and_then(|point| unit_at(point, cell, pickable(board, known.team(), false)));
                return self.order(order, enemy.map(|enemy| enemy.id), stroke.shift, known).into_iter().collect();
            }
            Some(gesture) => {
                self.village = match gesture {
                    Gesture::Click { point, .. } if unit_at(point, cell, own.clone()).is_none() => {
                        let is_at = |square: Cell| {
                            (pointing.layout.centre(square) - Vec2::Y * cell).distance(point) < FLAG_REACH * cell
                        };
                        known.villages().position(|village| village.levy.is_some() && is_at(village.cell))
                    }
                    _ => None,
                };
                self.selection.follow(gesture, &stroke, cell, own);
            }
        }
        Vec::new()
    }

    fn order(
        &mut self,
        mut order: Order,
        enemy: Option<usize>,
        is_queued: bool,
        known: Knowledge,
    ) -> Option<BattleCommand> {
        order.to = order.to.coordinates().clamp(Default::default(), known.costs().size().as_ivec2() - 1).into();
        // With Shift the tool stays in hand, for a string of orders.
        let tool = if is_queued { self.in_hand } else { self.in_hand.take() };
        if tool == Some(RALLY) || self.village.is_some() {
            return Some(BattleCommand::Rally { village: self.village, to: Some(order.to) });
        }
        let units = self.units(known)?;
        Some(match enemy {
            Some(enemy) => BattleCommand::Hunt { units, enemy, is_queued },
            None => {
                BattleCommand::Go { units, order: order.shaped(self.shape), fights: tool == Some(ATTACK), is_queued }
            }
        })
    }

    /// The selection as a command names it, unless it is empty.
    fn units(&mut self, known: Knowledge) -> Option<Option<Vec<usize>>> {
        let is_all = self.selection.ids().len() == known.own().count();
        self.selection.is_ready().then(|| (!is_all).then(|| self.selection.ids().into()))
    }

    pub fn act(&mut self, action: Action, known: Knowledge) -> Vec<BattleCommand> {
        match action {
            ATTACK if !self.selection.is_ready() => {}
            ATTACK | RALLY => self.in_hand = Some(action).filter(|_| self.in_hand != Some(action)),
            HOLD => return self.units(known).map(BattleCommand::Hold).into_iter().collect(),
            STOP => return self.units(known).map(BattleCommand::Stop).into_iter().collect(),
            _ if let Some(index) = RAISE.iter().position(|&own| own == action) => {
                return vec![BattleCommand::Raise { village: self.village, arm: Arm::ALL.get(index).copied() }];
            }
            _ if let Some(shape) = tools::shape_of(action) => {
                self.shape = shape;
                return self.reshape(known);
            }
            _ => {}
        }
        Vec::new()
    }

    /// The selection takes its new shape at once: on its way, or where it stands.
    fn reshape(&self, known: Knowledge) -> Vec<BattleCommand> {
        let mut commands = Vec::new();
        for duty in known.duties().filter(|duty| duty.target.is_none()) {
            let ids: Vec<usize> = duty.ids.iter().copied().filter(|&id| self.selection.has(id)).collect();
            let (mut order, fights) = (duty.order.shaped(self.shape), duty.stance == Stance::Attack);
            order.files = None;
            commands.extend((!ids.is_empty()).then_some(BattleCommand::Go {
                units: Some(ids),
                order,
                fights,
                is_queued: !duty.has_begun,
            }));
        }
        let units = known.own().filter(|unit| self.selection.has(unit.id));
        if commands.is_empty() && self.selection.ids().len() > 1 {
            let middle = units.clone().map(|unit| unit.at).sum::<Vec2>() / self.selection.ids().len() as f32;
            let mut order = Order::to(Cell::containing(middle)).shaped(self.shape);
            order.facing = units.map(|unit| unit.facing).sum::<Vec2>().try_normalize();
            commands.push(BattleCommand::Go {
                units: Some(self.selection.ids().into()),
                order,
                fights: true,
                is_queued: false,
            });
        }
        commands
    }
}
