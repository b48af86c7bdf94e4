//! Turns the keys, the mouse and the toolbar into commands.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Layout;
use fogline_engine::{Button, Cell, Frame, Input, InputEvent, Stroke, Way};

use super::camera_rig::Scheme;
use super::rules::{Drive, Tag, TagCommand, Variant};
use super::tools::{CAMERA, HIDE_AND_SEEK, MUSHROOM, OVERLAY, PATHS, RUN, SPOT, TOOLS};
use crate::nav::BLOCKED;
use crate::ui::{Action, Hud, Keys};

pub struct Controls {
    scheme: Scheme,
    /// The toolbar's button that was clicked since the last tick.
    clicked: Option<Action>,
    /// What a plain click places.
    in_hand: Option<Action>,
    /// For each [`Variant`].
    shows_overlay: [bool; 2],
    /// What the keys last said, and whether the right button is leading the player.
    keys: Drive,
    is_leading: bool,
    /// Something to tell the player.
    pub hint: Option<&'static str>,
}

impl Controls {
    pub fn new(tag: &Tag) -> Self {
        let (clicked, in_hand, is_leading, hint) = Default::default();
        // A key that was down when the game was saved is let go in the first tick.
        let drive = tag.player.as_ref().map(|player| player.drive);
        let keys = drive.filter(|drive| !matches!(drive, Drive::To(_))).unwrap_or_default();
        Self { scheme: Scheme::Follow, clicked, in_hand, shows_overlay: [false, true], keys, is_leading, hint }
    }

    /// With no player on the field, there is nobody to follow.
    pub fn scheme(&self, tag: &Tag) -> Scheme {
        if tag.variant == Variant::Paths { Scheme::Field } else { self.scheme }
    }

    pub fn shows_overlay(&self, tag: &Tag) -> bool {
        self.shows_overlay[tag.variant as usize]
    }

    /// Puts down the tool in hand, and returns whether there was one.
    pub fn cancel(&mut self) -> bool {
        self.in_hand.take().is_some()
    }

    /// Call it in each tick.
    pub fn handle_toolbar(&mut self, tag: &Tag) -> Option<TagCommand> {
        let action = self.clicked.take()?;
        self.use_tool(action, tag)
    }

    /// `cell` is the one under the pointer. A finger leads the player as the right button does.
    pub fn handle(
        &mut self,
        stroke: &Stroke,
        is_finger: bool,
        keys: &Keys,
        cell: Cell,
        tag: &Tag,
    ) -> Option<TagCommand> {
        let cell = Some(cell).filter(|cell| cell.is_within(tag.costs().size()));
        match stroke.event {
            InputEvent::ButtonDown(Button::Left) if stroke.alt => self.toggle(MUSHROOM, cell?, tag),
            InputEvent::ButtonDown(Button::Left) if stroke.shift => self.toggle(SPOT, cell?, tag),
            InputEvent::ButtonDown(Button::Left) if let Some(tool) = self.in_hand => self.toggle(tool, cell?, tag),
            InputEvent::ButtonDown(Button::Left | Button::Right) if tag.variant == Variant::Paths => {
                cell.map(TagCommand::Target)
            }
            InputEvent::ButtonDown(button) if is_finger || button == Button::Right => {
                self.is_leading = true;
                cell.map(|cell| TagCommand::Drive(Drive::To(cell)))
            }
            InputEvent::ButtonDown(Button::Left) => {
                self.hint = Some("Run with the keys, or with the right button.");
                None
            }
            InputEvent::Typed(_) if stroke.ctrl => None,
            _ => self.use_tool(keys.pressed_by(stroke).next()?, tag),
        }
    }

    /// The command for the held keys or button, if it has changed. `cell` is the one under the pointer.
    pub fn drive(
        &mut self,
        input: &Input,
        keys: &Keys,
        cell: Option<Cell>,
        layout: &Layout,
        tag: &Tag,
    ) -> Option<TagCommand> {
        let amount = |way: Way| keys.amount(input, RUN[way as usize]);
        let way = match self.scheme {
            // Not normalised, so that turning does not slow the run.
            Scheme::Chase => vec2(amount(Way::Right) - amount(Way::Left), amount(Way::Down) - amount(Way::Up)),
            _ => keys.direction(input, RUN),
        };
        let keys = match self.scheme {
            _ if way == Vec2::ZERO || tag.variant == Variant::Paths => Drive::Stand,
            Scheme::Chase => Drive::Steer(way),
            _ => Drive::Walk((layout.to_ground(64.0 * way) - layout.to_ground(Vec2::ZERO)).normalize()),
        };
        let now = tag.player.as_ref()?;
        self.is_leading &=
            (input.held(Button::Right) || input.touches().len() == 1) && tag.variant == Variant::HideAndSeek;
        if std::mem::replace(&mut self.keys, keys) != keys {
            return Some(TagCommand::Drive(keys));
        }
        let last = Cell::from(tag.costs().size() - 1).coordinates();
        let cell = Cell::from(cell.filter(|_| self.is_leading)?.coordinates().clamp(Default::default(), last));
        (now.drive != Drive::To(cell) && now.walker.cell() != cell).then_some(TagCommand::Drive(Drive::To(cell)))
    }

    fn use_tool(&mut self, action: Action, tag: &Tag) -> Option<TagCommand> {
        match action {
            _ if let Some(variant) = variant_of(action) => {
                self.in_hand = None;
                return (variant != tag.variant).then_some(TagCommand::Switch(variant));
            }
            MUSHROOM | SPOT => self.in_hand = Some(action).filter(|&tool| self.in_hand != Some(tool)),
            OVERLAY => self.shows_overlay[tag.variant as usize] ^= true,
            CAMERA if tag.variant == Variant::Paths => self.hint = Some("The other cameras are for Hide & Seek."),
            CAMERA => {
                self.scheme = self.scheme.next();
                self.hint = (self.scheme == Scheme::Chase).then_some("Up runs forward. Left and right turn.");
            }
            _ => {}
        }
        None
    }

    fn toggle(&mut self, tool: Action, cell: Cell, tag: &Tag) -> Option<TagCommand> {
        self.hint = Some(match (tool, tag.costs().is_open(cell)) {
            (SPOT, _) if tag.variant == Variant::Paths => "Hiding spots are for Hide & Seek.",
            (SPOT, _) if tag.spots.contains_key(&cell) => return Some(TagCommand::Unspot(cell)),
            (SPOT, true) => return Some(TagCommand::Spot(cell)),
            (SPOT, false) => "A hiding spot needs open ground.",
            (_, true) => return Some(TagCommand::Block(cell)),
            _ if tag.ground().terrain()[cell] == BLOCKED => "Mushrooms grow on open ground.",
            _ => return Some(TagCommand::Unblock(cell)),
        });
        None
    }

    pub fn show_toolbar(&mut self, frame: &mut Frame, hud: &mut Hud, keys: &Keys, tag: &Tag) {
        let is_on = |action| match action {
            OVERLAY => self.shows_overlay(tag),
            _ => variant_of(action) == Some(tag.variant) || self.in_hand == Some(action),
        };
        let clicked =
            hud.toolbar_in_columns(frame, &format!("Camera: {}", self.scheme(tag).name()), &TOOLS, 2, keys, is_on);
        self.clicked = clicked.or(self.clicked);
    }
}

fn variant_of(action: Action) -> Option<Variant> {
    match action {
        HIDE_AND_SEEK => Some(Variant::HideAndSeek),
        PATHS => Some(Variant::Paths),
        _ => None,
    }
}
