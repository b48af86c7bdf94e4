//! Turns the keys, the mouse and the toolbar into commands.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Layout;
use fogline_engine::{
    Actions, Button, Canvas, Cell, Colour, Frame, Input, InputEvent, Key, Pad, Paint, Rect, Stroke, Switch, Way,
};

use super::camera_rig::Scheme;
use super::rules::{Drive, Tag, TagCommand, Variant};
use crate::nav::BLOCKED;
use crate::ui::{self, Tool as _, Toolbar};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Run(Way),
    Use(Tool),
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Variant(Variant),
    /// Many desktops take Alt+click for themselves.
    Mushroom,
    Spot,
    Camera,
    Overlay,
}

impl ui::Tool for Tool {
    // The digits are bound by place, since some layouts need Shift to type them.
    const ALL: &[(Self, Switch, &str)] = &[
        (Self::Variant(Variant::HideAndSeek), Switch::Key(Key::Digit1), "Hide & Seek"),
        (Self::Variant(Variant::Paths), Switch::Key(Key::Digit2), "Path-finding"),
        (Self::Mushroom, Switch::Letter('X'), "Mushroom"),
        (Self::Spot, Switch::Letter('H'), "Hiding spot"),
        (Self::Camera, Switch::Letter('C'), "Camera"),
        (Self::Overlay, Switch::Letter('O'), "Overlay"),
    ];
    const COLUMNS: usize = 2;
    const WIDTH: f32 = 87.0;

    fn draw_icon(self, canvas: &mut Canvas, middle: Vec2, colour: Colour) {
        let slab = |canvas: &mut Canvas, offset: Vec2, size: Vec2, radius: f32| {
            canvas.rect(Rect::around(middle + offset, size), Paint::fill(colour).rounded(radius))
        };
        match self {
            Self::Variant(Variant::HideAndSeek) => {
                for arm in [vec2(0.0, 10.0), vec2(8.7, 5.0), vec2(8.7, -5.0)] {
                    canvas.line(middle - arm, middle + arm, 2.2, colour);
                }
            }
            Self::Variant(Variant::Paths) => ui::route_icon(canvas, middle, colour),
            Self::Mushroom => {
                slab(canvas, vec2(0.0, -4.0), vec2(22.0, 11.0), 5.5);
                slab(canvas, vec2(0.0, 5.0), vec2(7.0, 11.0), 2.0);
            }
            Self::Spot => {
                [10.0, 5.0].into_iter().for_each(|size| canvas.circle(middle, size, Paint::outline(colour, 2.2)))
            }
            Self::Camera => {
                slab(canvas, vec2(-3.0, 0.0), vec2(17.0, 14.0), 3.0);
                slab(canvas, vec2(9.0, 0.0), vec2(4.0, 10.0), 1.0);
            }
            Self::Overlay => [vec2(-5.0, -5.0), vec2(5.0, -5.0), vec2(-5.0, 5.0), vec2(5.0, 5.0)]
                .into_iter()
                .for_each(|offset| slab(canvas, offset, Vec2::splat(8.0), 1.0)),
        }
    }
}

pub struct Controls {
    scheme: Scheme,
    actions: Actions<Action>,
    toolbar: Toolbar<Tool>,
    /// What a plain click places.
    in_hand: Option<Tool>,
    /// For each [`Variant`].
    shows_overlay: [bool; 2],
    /// What the keys last said, and whether the right button is leading the player.
    keys: Drive,
    is_leading: bool,
    /// Something to tell the player.
    pub hint: Option<&'static str>,
}

impl Controls {
    pub fn new() -> Self {
        let mut actions: Actions<_> = Tool::ALL.iter().map(|&(tool, key, _)| (Action::Use(tool), key)).collect();
        actions.bind(Action::Use(Tool::Camera), [Pad::North]);
        for (way, key) in Way::ALL.into_iter().zip([Key::KeyA, Key::KeyD, Key::KeyW, Key::KeyS]) {
            actions.bind(Action::Run(way), way.switches()).bind(Action::Run(way), [key]);
        }
        let (toolbar, in_hand, keys, is_leading, hint) = Default::default();
        Self { scheme: Scheme::Follow, actions, toolbar, in_hand, shows_overlay: [false, true], keys, is_leading, hint }
    }

    pub fn binds(&self, switch: Switch) -> bool {
        self.actions.is_bound(switch)
    }

    /// With no player on the field, there is nobody to follow.
    pub fn scheme(&self, tag: &Tag) -> Scheme {
        if tag.variant == Variant::Paths { Scheme::Field } else { self.scheme }
    }

    pub fn shows_overlay(&self, tag: &Tag) -> bool {
        self.shows_overlay[tag.variant as usize]
    }

    /// Whether a click at this point of the screen would be for the field.
    pub fn is_free(&self, at: Vec2) -> bool {
        !self.toolbar.covers(at)
    }

    /// `cell` is the one under the pointer.
    pub fn handle(&mut self, stroke: &Stroke, cell: Cell, tag: &Tag) -> Option<TagCommand> {
        let cell = Some(cell).filter(|cell| cell.is_within(tag.costs().size()));
        match stroke.event {
            InputEvent::ButtonDown(button) if self.toolbar.covers(stroke.at) => {
                self.use_tool(self.toolbar.tool_at(stroke.at).filter(|_| button == Button::Left)?, tag)
            }
            InputEvent::ButtonDown(Button::Left) if stroke.alt => self.toggle(Tool::Mushroom, cell?, tag),
            InputEvent::ButtonDown(Button::Left) if stroke.shift => self.toggle(Tool::Spot, cell?, tag),
            InputEvent::ButtonDown(Button::Left) if let Some(tool) = self.in_hand => self.toggle(tool, cell?, tag),
            InputEvent::ButtonDown(Button::Left | Button::Right) if tag.variant == Variant::Paths => {
                cell.map(TagCommand::Target)
            }
            InputEvent::ButtonDown(Button::Right) => {
                self.is_leading = true;
                cell.map(|cell| TagCommand::Drive(Drive::To(cell)))
            }
            InputEvent::ButtonDown(Button::Left) => {
                self.hint = Some("Run with WASD or the cursor keys, or with the right button.");
                None
            }
            InputEvent::Typed(_) if stroke.ctrl => None,
            _ => {
                let Action::Use(tool) = self.actions.pressed_by(stroke).next()? else { return None };
                self.use_tool(tool, tag)
            }
        }
    }

    /// The command for the held keys or button, if it has changed. `cell` is the one under the pointer.
    pub fn drive(&mut self, input: &Input, cell: Option<Cell>, layout: &Layout, tag: &Tag) -> Option<TagCommand> {
        let amount = |way| self.actions.amount(input, Action::Run(way));
        let way = match self.scheme {
            // Not normalised, so that turning does not slow the run.
            Scheme::Chase => vec2(amount(Way::Right) - amount(Way::Left), amount(Way::Down) - amount(Way::Up)),
            _ => self.actions.direction(input, Way::ALL.map(Action::Run)),
        };
        let keys = match self.scheme {
            _ if way == Vec2::ZERO || tag.variant == Variant::Paths => Drive::Stand,
            Scheme::Chase => Drive::Steer(way),
            _ => Drive::Walk((layout.to_ground(64.0 * way) - layout.to_ground(Vec2::ZERO)).normalize()),
        };
        let now = tag.player.as_ref()?;
        self.is_leading &= input.held(Button::Right) && tag.variant == Variant::HideAndSeek;
        if std::mem::replace(&mut self.keys, keys) != keys {
            return Some(TagCommand::Drive(keys));
        }
        let last = Cell::from(tag.costs().size() - 1).coordinates();
        let cell = Cell::from(cell.filter(|_| self.is_leading)?.coordinates().clamp(Default::default(), last));
        (now.drive != Drive::To(cell) && now.walker.cell() != cell).then_some(TagCommand::Drive(Drive::To(cell)))
    }

    fn use_tool(&mut self, tool: Tool, tag: &Tag) -> Option<TagCommand> {
        match tool {
            Tool::Variant(variant) => {
                self.in_hand = None;
                return (variant != tag.variant).then_some(TagCommand::Switch(variant));
            }
            Tool::Mushroom | Tool::Spot => self.in_hand = Some(tool).filter(|&tool| self.in_hand != Some(tool)),
            Tool::Overlay => self.shows_overlay[tag.variant as usize] ^= true,
            Tool::Camera if tag.variant == Variant::Paths => self.hint = Some("The other cameras are for Hide & Seek."),
            Tool::Camera => {
                self.scheme = self.scheme.next();
                self.hint = (self.scheme == Scheme::Chase).then_some("Up runs forward. Left and right turn.");
            }
        }
        None
    }

    fn toggle(&mut self, tool: Tool, cell: Cell, tag: &Tag) -> Option<TagCommand> {
        self.hint = Some(match (tool, tag.costs().is_open(cell)) {
            (Tool::Spot, _) if tag.variant == Variant::Paths => "Hiding spots are for Hide & Seek.",
            (Tool::Spot, _) if tag.spots.contains_key(&cell) => return Some(TagCommand::Unspot(cell)),
            (Tool::Spot, true) => return Some(TagCommand::Spot(cell)),
            (Tool::Spot, false) => "A hiding spot needs open ground.",
            (_, true) => return Some(TagCommand::Block(cell)),
            _ if tag.ground().terrain()[cell] == BLOCKED => "Mushrooms grow on open ground.",
            _ => return Some(TagCommand::Unblock(cell)),
        });
        None
    }

    /// Draws the toolbar in the interface's view, and returns its height in points.
    pub fn draw(&mut self, frame: &mut Frame, tag: &Tag) -> f32 {
        self.toolbar = Toolbar::new(frame, frame.size().x as f32, true);
        let is_on = |tool| match tool {
            Tool::Variant(variant) => variant == tag.variant,
            Tool::Overlay => self.shows_overlay(tag),
            _ => self.in_hand == Some(tool),
        };
        self.toolbar.draw(frame, &format!("Camera: {}", self.scheme(tag).name()), is_on);
        self.toolbar.height()
    }
}
