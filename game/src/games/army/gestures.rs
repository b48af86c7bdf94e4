//! RTS gestures: turns presses, drags and double clicks into what they mean for an army.

use fogline_engine::glam::Vec2;
use fogline_engine::map::Layout;
use fogline_engine::{Actions, Button, Frame, InputEvent, Key, Paint, Rect, Stroke};

use super::Minimap;
use crate::pan_zoom::PanZoom;
use crate::sim::{Order, SPACING};
use crate::ui::{Hint, PAPER};

/// The pointer must move this many points with a button down to make a drag.
const DRAG: f32 = 10.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.35;
/// A finger that rests this long becomes the right button.
const LONG_PRESS_SECONDS: f32 = 0.35;
/// In points. The ring that shows a long press has to be wider than a fingertip.
const LONG_PRESS_RING: f32 = 34.0;

pub const LONG_PRESS_HINT: Hint = Hint::Touch("Long press", "move");
pub const PINCH_HINT: Hint = Hint::Touch("Two fingers", "scroll, zoom");
pub const TOUCH_HINTS: [Hint; 4] =
    [Hint::Touch("Drag", "select"), LONG_PRESS_HINT, Hint::Touch("Long press, drag", "face"), PINCH_HINT];

pub const GROUP_KEYS: [Key; 10] = {
    use Key::*;
    [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// What the last frame showed, which is what a click is picked against.
#[derive(Clone, Copy)]
pub struct Pointing<'a> {
    pub camera: &'a PanZoom,
    pub minimap: Minimap,
    pub layout: &'a Layout,
    pub seconds: f64,
}

impl Pointing<'_> {
    /// Converts a point of the screen to the world, through the minimap if it is on that.
    pub fn point_at(&self, at: Vec2) -> Vec2 {
        if self.minimap.rect.contains(at) { self.minimap.to_world(at) } else { self.camera.to_world(at) }
    }
}

/// Points and areas are in the world.
pub enum Gesture {
    Click {
        point: Vec2,
        is_double: bool,
    },
    Box(Rect),
    /// With the right button. Unless it was a drag or on the minimap, it has the point too.
    Order(Order, Option<Vec2>),
    SelectAll,
    Group {
        number: usize,
        is_double: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum FixedKey {
    SelectAll,
    Group(usize),
}

/// A mouse button that is down. It remembers a point of the world too, which may scroll during a drag.
#[derive(Clone, Copy)]
struct Press {
    button: Button,
    on_screen: Vec2,
    in_world: Vec2,
    /// How long a finger has rested there, until it drags.
    rest: Option<f32>,
}

impl Press {
    fn is_long(self) -> bool {
        self.rest.is_some_and(|seconds| seconds >= LONG_PRESS_SECONDS)
    }

    fn acts_as(self) -> Button {
        if self.is_long() { Button::Right } else { self.button }
    }
}

pub struct Gestures {
    keys: Actions<FixedKey>,
    press: Option<Press>,
    /// The last click or key, and its time.
    last_press: Option<(InputEvent, Vec2, f64)>,
    /// The screen's pixels for each point.
    scale: f32,
}

impl Gestures {
    pub fn new() -> Self {
        let mut keys: Actions<_> = (0..).map(FixedKey::Group).zip(GROUP_KEYS).collect();
        // By its place too, for layouts with no Latin letters.
        keys.bind(FixedKey::SelectAll, ['a']).bind(FixedKey::SelectAll, [Key::KeyA]);
        Self { keys, press: None, last_press: None, scale: 1.0 }
    }

    pub fn is_pressing(&self) -> bool {
        self.press.is_some()
    }

    /// Ends a drag, and returns whether there was one.
    pub fn cancel(&mut self) -> bool {
        self.press.take().is_some()
    }

    pub fn handle(&mut self, stroke: &Stroke, pointing: Pointing) -> Option<Gesture> {
        let (at, in_world) = (stroke.at, pointing.point_at(stroke.at));
        match stroke.event {
            InputEvent::ButtonDown(button) if pointing.minimap.rect.contains(at) => {
                (button == Button::Right).then(|| Gesture::Order(Order::to(pointing.layout.cell_at(in_world)), None))
            }
            InputEvent::ButtonDown(button @ (Button::Left | Button::Right)) => {
                // A second button cancels the drag.
                self.press = self.press.xor(Some(Press { button, on_screen: at, in_world, rest: Some(0.0) }));
                None
            }
            InputEvent::ButtonUp(button) => {
                let press = self.press.take_if(|press| press.button == button)?;
                Some(match (press.acts_as(), self.is_drag(press.on_screen, at)) {
                    (Button::Right, true) => Gesture::Order(along(press, at, pointing), None),
                    (Button::Right, false) => {
                        Gesture::Order(Order::to(pointing.layout.cell_at(press.in_world)), Some(press.in_world))
                    }
                    (_, true) => Gesture::Box(between(press.in_world, pointing.camera.to_world(at))),
                    (_, false) => Gesture::Click { point: press.in_world, is_double: self.is_double(stroke, pointing) },
                })
            }
            InputEvent::FocusLost => self.press.take().and(None),
            _ => match self.keys.pressed_by(stroke).last()? {
                FixedKey::SelectAll => stroke.ctrl.then_some(Gesture::SelectAll),
                FixedKey::Group(number) => {
                    Some(Gesture::Group { number, is_double: !stroke.ctrl && self.is_double(stroke, pointing) })
                }
            },
        }
    }

    fn is_double(&mut self, stroke: &Stroke, pointing: Pointing) -> bool {
        let last = self.last_press.replace((stroke.event, stroke.at, pointing.seconds));
        last.is_some_and(|(event, at, seconds)| {
            event == stroke.event && !self.is_drag(at, stroke.at) && pointing.seconds - seconds < DOUBLE_CLICK_SECONDS
        })
    }

    fn is_drag(&self, from: Vec2, to: Vec2) -> bool {
        from.distance(to) > DRAG * self.scale
    }

    fn drag(&self, button: Button, pointer: Option<Vec2>) -> Option<(Press, Vec2)> {
        let (press, pointer) = self.press.zip(pointer)?;
        (press.acts_as() == button && self.is_drag(press.on_screen, pointer)).then_some((press, pointer))
    }

    /// The order that the player would give by letting go now.
    pub fn dragged_order(&self, pointer: Option<Vec2>, pointing: Pointing) -> Option<Order> {
        self.drag(Button::Right, pointer).map(|(press, pointer)| along(press, pointer, pointing))
    }

    /// Times a long press. A second finger is for the camera, and ends the gesture.
    fn follow_fingers(&mut self, frame: &Frame) {
        let Some(mut press) = self.press else { return };
        match frame.input().touches() {
            [] => {}
            [_] if press.is_long() => {}
            [finger] if self.is_drag(press.on_screen, finger.at) => press.rest = None,
            // The frame that it came down in may have been a slow one.
            [finger] => press.rest = press.rest.map(|rest| if finger.is_new { 0.0 } else { rest + frame.seconds() }),
            _ => return self.press = None,
        }
        self.press = Some(press);
    }

    /// Draws the selection box and the ring of a long press, in the interface's view. Call it in each frame.
    pub fn draw(&mut self, frame: &mut Frame, camera: &PanZoom) {
        self.scale = frame.scale();
        self.follow_fingers(frame);
        if let Some(press) = self.press.filter(|press| press.is_long()) {
            frame.circle(press.on_screen / self.scale, LONG_PRESS_RING, Paint::outline(PAPER, 3.0));
        }
        if let Some((press, pointer)) = self.drag(Button::Left, frame.input().pointer()) {
            let rect =
                between(camera.view().to_screen(press.in_world, frame.size()) / self.scale, pointer / self.scale);
            frame.rect(rect, PAPER.faded(0.1));
            frame.rect(rect, Paint::outline(PAPER, 1.5));
        }
    }
}

/// A drag lays the formation along its line, facing to the left of it: from left to right, it faces up.
fn along(press: Press, pointer: Vec2, Pointing { layout, camera, .. }: Pointing) -> Order {
    let ends = [press.in_world, camera.to_world(pointer)];
    let line = layout.to_ground(ends[1]) - layout.to_ground(ends[0]);
    let mut order = Order::to(layout.cell_at(ends[0].midpoint(ends[1])));
    order.facing = (-line.perp()).try_normalize();
    // A short drag only turns it.
    order.files = Some((line.length() / SPACING).round() as u32 + 1).filter(|&files| files > 2);
    order
}

fn between(a: Vec2, b: Vec2) -> Rect {
    Rect { min: a.min(b), max: a.max(b) }
}
