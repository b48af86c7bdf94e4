//! Turns the keys, the mouse and the toolbar into commands.

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Layout;
use fogline_engine::{
    Actions, Button, Canvas, Cell, Colour, Frame, Input, InputEvent, Key, Pad, Paint, Rect, Stroke, Way,
};

use super::eye::Scheme;
use super::rules::{Command, Drive, Game, Tag};
use crate::nav::BLOCKED;
use crate::ui::{self, Toolbar};

/// By their places, in the order of [`Way::ALL`]. They are no shortcuts, whatever a layout prints on them.
pub const RUNNING_KEYS: [Key; 4] = [Key::KeyA, Key::KeyD, Key::KeyW, Key::KeyS];

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Game(Game),
    /// Many desktops take Alt+click for themselves.
    Mushroom,
    Spot,
    Camera,
    Overlay,
}

impl ui::Tool for Tool {
    const ALL: &[(Self, char, &str)] = &[
        (Self::Game(Game::HideAndSeek), '1', "Hide & Seek"),
        (Self::Game(Game::Paths), '2', "Path-finding"),
        (Self::Mushroom, 'X', "Mushroom"),
        (Self::Spot, 'H', "Hiding spot"),
        (Self::Camera, 'C', "Camera"),
        (Self::Overlay, 'O', "Overlay"),
    ];
    const COLUMNS: usize = 2;
    const WIDTH: f32 = 87.0;

    fn draw_icon(self, canvas: &mut Canvas, middle: Vec2, colour: Colour) {
        let slab = |canvas: &mut Canvas, offset: Vec2, size: Vec2, radius: f32| {
            canvas.rect(Rect::around(middle + offset, size), Paint::fill(colour).rounded(radius))
        };
        match self {
            Self::Game(Game::HideAndSeek) => [vec2(0.0, 10.0), vec2(8.7, 5.0), vec2(8.7, -5.0)]
                .into_iter()
                .for_each(|arm| canvas.line(middle - arm, middle + arm, 2.2, colour)),
            Self::Game(Game::Paths) => ui::route_icon(canvas, middle, colour),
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
    ways: Actions<Way>,
    toolbar: Toolbar<Tool>,
    /// What a plain click places.
    in_hand: Option<Tool>,
    /// For each game.
    shows_overlay: [bool; 2],
    /// What the keys last said, and whether the right button is leading the player.
    keys: Drive,
    is_leading: bool,
    /// Something to tell the player.
    pub hint: Option<&'static str>,
}

impl Default for Controls {
    fn default() -> Self {
        let (toolbar, in_hand, keys, is_leading, hint) = Default::default();
        let mut ways = Actions::default();
        for (way, key) in Way::ALL.into_iter().zip(RUNNING_KEYS) {
            ways.bind(way, way.switches()).bind(way, [key]);
        }
        Self { scheme: Scheme::Follow, ways, toolbar, in_hand, shows_overlay: [false, true], keys, is_leading, hint }
    }
}

impl Controls {
    /// With no player on the field, there is nobody to follow.
    pub fn scheme(&self, tag: &Tag) -> Scheme {
        if tag.game == Game::Paths { Scheme::Field } else { self.scheme }
    }

    pub fn shows_overlay(&self, tag: &Tag) -> bool {
        self.shows_overlay[tag.game as usize]
    }

    /// Whether a click at this point of the screen would be for the field.
    pub fn is_free(&self, at: Vec2) -> bool {
        !self.toolbar.covers(at)
    }

    /// `cell` is the one under the pointer.
    pub fn handle(&mut self, stroke: &Stroke, cell: Cell, tag: &Tag) -> Option<Command> {
        let cell = Some(cell).filter(|cell| cell.is_within(tag.costs().size()));
        match stroke.event {
            InputEvent::ButtonDown(button) if self.toolbar.covers(stroke.at) => {
                self.use_tool(self.toolbar.tool_at(stroke.at).filter(|_| button == Button::Left)?, tag)
            }
            InputEvent::ButtonDown(Button::Left) if stroke.alt => self.toggle(Tool::Mushroom, cell?, tag),
            InputEvent::ButtonDown(Button::Left) if stroke.shift => self.toggle(Tool::Spot, cell?, tag),
            InputEvent::ButtonDown(Button::Left) if let Some(tool) = self.in_hand => self.toggle(tool, cell?, tag),
            InputEvent::ButtonDown(Button::Left | Button::Right) if tag.game == Game::Paths => {
                cell.map(Command::Target)
            }
            InputEvent::ButtonDown(Button::Right) => {
                self.is_leading = true;
                cell.map(|cell| Command::Drive(Drive::To(cell)))
            }
            InputEvent::ButtonDown(Button::Left) => {
                self.hint = Some("Run with WASD or the cursor keys, or with the right button.");
                None
            }
            // By their places, since some layouts need Shift for a digit.
            InputEvent::KeyDown(Key::Digit1) => self.use_tool(Tool::Game(Game::HideAndSeek), tag),
            InputEvent::KeyDown(Key::Digit2) => self.use_tool(Tool::Game(Game::Paths), tag),
            InputEvent::PadMoved(Pad::North, 1.0) => self.use_tool(Tool::Camera, tag),
            InputEvent::Typed(_) if !stroke.ctrl && !stroke.key.is_some_and(|key| RUNNING_KEYS.contains(&key)) => {
                self.use_tool(ui::Tool::with_key(stroke.shortcut().filter(char::is_ascii_alphabetic)?)?, tag)
            }
            _ => None,
        }
    }

    /// What the keys or the button that are held say, if that is new. `cell` is the one under the pointer.
    pub fn drive(&mut self, input: &Input, cell: Option<Cell>, layout: &Layout, tag: &Tag) -> Option<Command> {
        let way = match self.scheme {
            // Running and turning do not take from each other.
            Scheme::Chase => [[Way::Left, Way::Right], [Way::Up, Way::Down]]
                .map(|ways| ways.map(|way| self.ways.amount(input, way)))
                .map(|[less, more]| more - less)
                .into(),
            _ => self.ways.direction(input, Way::ALL),
        };
        let keys = match self.scheme {
            _ if way == Vec2::ZERO || tag.game == Game::Paths => Drive::Stand,
            Scheme::Chase => Drive::Steer(way),
            _ => Drive::Walk((layout.to_ground(64.0 * way) - layout.to_ground(Vec2::ZERO)).normalize()),
        };
        let now = tag.player.as_ref()?;
        self.is_leading &= input.held(Button::Right) && tag.game == Game::HideAndSeek;
        if std::mem::replace(&mut self.keys, keys) != keys {
            return Some(Command::Drive(keys));
        }
        let last = Cell::from(tag.costs().size() - 1).coordinates();
        let cell = Cell::from(cell.filter(|_| self.is_leading)?.coordinates().clamp(Default::default(), last));
        (now.drive != Drive::To(cell) && now.walker.cell() != cell).then_some(Command::Drive(Drive::To(cell)))
    }

    fn use_tool(&mut self, tool: Tool, tag: &Tag) -> Option<Command> {
        match tool {
            Tool::Game(game) => {
                self.in_hand = None;
                return (game != tag.game).then_some(Command::Switch(game));
            }
            Tool::Mushroom | Tool::Spot => self.in_hand = Some(tool).filter(|&tool| self.in_hand != Some(tool)),
            Tool::Overlay => self.shows_overlay[tag.game as usize] ^= true,
            Tool::Camera if tag.game == Game::Paths => self.hint = Some("The other cameras are for Hide & Seek."),
            Tool::Camera => {
                self.scheme = self.scheme.next();
                self.hint = (self.scheme == Scheme::Chase).then_some("Up runs forward. Left and right turn.");
            }
        }
        None
    }

    fn toggle(&mut self, tool: Tool, cell: Cell, tag: &Tag) -> Option<Command> {
        self.hint = Some(match (tool, tag.costs().is_open(cell)) {
            (Tool::Spot, _) if tag.game == Game::Paths => "Hiding spots are for Hide & Seek.",
            (Tool::Spot, _) if tag.spots.contains_key(&cell) => return Some(Command::Unspot(cell)),
            (Tool::Spot, true) => return Some(Command::Spot(cell)),
            (Tool::Spot, false) => "A hiding spot needs open ground.",
            (_, true) => return Some(Command::Block(cell)),
            _ if tag.ground().terrain()[cell] == BLOCKED => "Mushrooms grow on open ground.",
            _ => return Some(Command::Unblock(cell)),
        });
        None
    }

    /// The canvas has the interface's view. Gives how many points of the window's bottom it takes.
    pub fn draw(&mut self, frame: &mut Frame, tag: &Tag) -> f32 {
        self.toolbar = Toolbar::new(frame, frame.size().x as f32, true);
        let is_on = |tool| match tool {
            Tool::Game(game) => game == tag.game,
            Tool::Overlay => self.shows_overlay(tag),
            _ => self.in_hand == Some(tool),
        };
        self.toolbar.draw(frame, &format!("Camera: {}", self.scheme(tag).name()), is_on);
        self.toolbar.height()
    }
}
