//! Pan and zoom controls for a camera over a map: the cursor keys, edge scrolling, dragging, the wheel and pinching.

use fogline_engine::glam::{UVec2, Vec2};
use fogline_engine::{Button, Camera, Frame, Rect, Touch, View};
use serde::{Deserialize, Serialize};

/// Points a second.
const SCROLL_SPEED: f32 = 900.0;
/// Half-lives, in seconds.
const SCROLL_LAG: f32 = 1.0 / 22.0;
const ZOOM_LAG: f32 = 1.0 / 24.0;
const FOLLOW_LAG: f32 = 1.0 / 7.0;
/// Four notches of the wheel double the zoom.
const NOTCHES_PER_DOUBLING: f32 = 4.0;
/// How near the edge the pointer scrolls, in points. A window's edge does not stop the pointer, so it has to be wider.
const SCREEN_EDGE: f32 = 3.0;
const WINDOW_EDGE: f32 = 10.0;

/// When the pointer at an edge scrolls the map.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EdgeScrolling {
    /// Not at all.
    Never,
    /// Only at the screen's edges.
    #[default]
    InFullScreen,
    /// At a window's edges too.
    Always,
}

/// A camera, and the state of the controls that move it.
pub struct PanZoom {
    /// The buttons that drag the map.
    pub drag_buttons: &'static [Button],
    /// When the pointer scrolls.
    pub edge_scrolling: EdgeScrolling,
    camera: Camera,
    /// The point that it has glided towards in this frame.
    followed: Option<Vec2>,
    scale: f32,
    closest_zoom: f32,
    /// In screen pixels a second.
    velocity: Vec2,
    wanted_zoom: f32,
    /// The point of the screen that a zoom holds still, and the point of the world under it.
    zoom_pin: Option<(Vec2, Vec2)>,
    /// The point of the world that a drag holds under the pointer.
    grip: Option<Vec2>,
    pinch: Option<Pinch>,
}

/// Two fingers that hold the map.
#[derive(Clone, Copy)]
struct Pinch {
    fingers: [u64; 2],
    /// The point of the world that stays midway between them.
    grip: Vec2,
    /// How far apart they are in the world.
    spread: f32,
}

impl PanZoom {
    /// A camera over the part of the world that a map covers. Its zooms are for a scale of 1, and follow the window's.
    pub fn new(map: Rect, view: View, closest_zoom: f32) -> Self {
        Self {
            camera: Camera::new(view, Some(map)),
            drag_buttons: &[Button::Middle],
            edge_scrolling: EdgeScrolling::default(),
            followed: None,
            scale: 1.0,
            closest_zoom,
            velocity: Vec2::ZERO,
            wanted_zoom: view.zoom,
            zoom_pin: None,
            grip: None,
            pinch: None,
        }
    }

    /// The view that was last drawn.
    pub fn view(&self) -> View {
        self.followed.map_or(self.camera.view, |point| self.camera.view_following(point))
    }

    /// The point of the world that the player saw at `at` in the last frame.
    pub fn to_world(&self, at: Vec2) -> Vec2 {
        self.camera.to_world(at)
    }

    /// Centres on a point of the world, as nearly as the map's edges allow.
    pub fn look_at(&mut self, point: Vec2) {
        self.zoom_pin = None;
        self.camera.look_at(point);
    }

    /// Keeps the view, over a map whose size has changed.
    pub fn set_map(&mut self, map: Rect) {
        self.camera.bounds = Some(map);
    }

    /// Glides towards a point of the world.
    pub fn follow(&mut self, point: Vec2, seconds: f32) {
        (self.zoom_pin, self.followed) = (None, Some(point));
        self.camera.glide_to(point, Vec2::splat(FOLLOW_LAG), seconds);
    }

    /// Follows the window and the player's input, with the cursor keys for scrolling. Returns whether the player scrolled.
    pub fn update(&mut self, frame: &Frame) -> bool {
        self.update_with(frame, frame.input().arrows())
    }

    /// Updates it for a game with its own keys for scrolling, which point in the direction `keys`.
    pub fn update_with(&mut self, frame: &Frame, keys: Vec2) -> bool {
        self.followed = None;
        let (input, seconds) = (frame.input(), frame.seconds());
        self.fit_window(frame.size(), frame.scale());

        let pressed_at =
            input.clicks().iter().rfind(|click| self.drag_buttons.contains(&click.button)).map(|click| click.at);
        self.grip = pressed_at.map(|at| self.to_world(at)).or(self.grip);
        let pointer = input.pointer().unwrap_or(self.camera.screen.as_vec2() / 2.0);
        self.zoom(input.wheel(), pointer, seconds);

        let direction = (keys + self.edge_direction(frame)).normalize_or_zero();
        self.scroll(direction, seconds);

        self.follow_pinch(input.touches());
        let dragged = self.grip.is_some() || self.pinch.is_some();
        if let Some(grip) = self.grip {
            // A scroll that was dying away must not go on once the map is let go.
            (self.camera.view, self.velocity) =
                (View::pinning(grip, pointer, self.camera.view.zoom, self.camera.screen), Vec2::ZERO);
        }
        self.grip.take_if(|_| !self.drag_buttons.iter().any(|&button| input.held(button)));
        self.camera.look_at(self.camera.view.centre);
        dragged || direction != Vec2::ZERO
    }

    fn follow_pinch(&mut self, touches: &[Touch]) {
        let [first, second, ..] = touches else { return self.pinch = None };
        let (fingers, middle) = ([first.id, second.id], first.at.midpoint(second.at));
        let pixels_apart = first.at.distance(second.at).max(1.0);
        let begun = Pinch { fingers, grip: self.to_world(middle), spread: pixels_apart / self.camera.view.zoom };
        let pinch = *self.pinch.insert(self.pinch.filter(|pinch| pinch.fingers == fingers).unwrap_or(begun));
        self.wanted_zoom = self.allowed(pixels_apart / pinch.spread);
        self.camera.view = View::pinning(pinch.grip, middle, self.wanted_zoom, self.camera.screen);
        // The first finger is also a mouse, which may have been dragging.
        (self.grip, self.zoom_pin, self.velocity) = (None, None, Vec2::ZERO);
    }

    fn fit_window(&mut self, screen: UVec2, scale: f32) {
        let growth = scale / std::mem::replace(&mut self.scale, scale);
        self.zoom_pin.take_if(|_| screen != self.camera.screen);
        self.camera.screen = screen;
        self.camera.view.zoom = self.allowed(self.camera.view.zoom * growth);
        self.wanted_zoom = self.allowed(self.wanted_zoom * growth);
    }

    /// Limits a zoom. It goes no farther out than the whole map, unless that would enlarge the map.
    fn allowed(&self, zoom: f32) -> f32 {
        let whole_map = (self.camera.screen.as_vec2() / self.camera.bounds.map_or(Vec2::ONE, Rect::size))
            .min_element()
            .min(self.scale);
        zoom.min(self.closest_zoom * self.scale).max(whole_map)
    }

    fn zoom(&mut self, notches: f32, pointer: Vec2, seconds: f32) {
        if notches != 0.0 {
            let level = self.wanted_zoom.log2() * NOTCHES_PER_DOUBLING + notches;
            // A wheel lands on fixed levels, among them the powers of two, which are the sharpest. A touchpad is free.
            let level = if notches.fract() == 0.0 { level.round() } else { level };
            self.wanted_zoom = self.allowed((level / NOTCHES_PER_DOUBLING).exp2());
            // Pinning anew at each notch would add up the rounding to whole pixels.
            self.zoom_pin.take_if(|(at, _)| *at != pointer);
            self.zoom_pin = self.zoom_pin.or(Some((pointer, self.to_world(pointer))));
        }
        self.camera.zoom_to(self.wanted_zoom, ZOOM_LAG, seconds);
        if let Some((at, world)) = self.zoom_pin {
            self.camera.view = View::pinning(world, at, self.camera.view.zoom, self.camera.screen);
        }
        self.zoom_pin.take_if(|_| self.camera.view.zoom == self.wanted_zoom);
    }

    fn scroll(&mut self, direction: Vec2, seconds: f32) {
        let wanted = direction * SCROLL_SPEED * self.scale;
        let gap = self.velocity - wanted;
        let left = Camera::decay(SCROLL_LAG, seconds);
        // The exact integral of the easing, so that the distance is the same at any frame rate.
        let moved =
            (wanted * seconds + gap * (1.0 - left) * SCROLL_LAG / std::f32::consts::LN_2) / self.camera.view.zoom;
        self.velocity = if gap.length() * left < 1.0 { wanted } else { wanted + gap * left };
        self.camera.view.centre += moved;
        if let Some((_, world)) = &mut self.zoom_pin {
            *world += moved;
        }
    }

    fn edge_direction(&self, frame: &Frame) -> Vec2 {
        let (pointer, edge) = match (frame.input().pointer(), self.edge_scrolling) {
            (Some(at), EdgeScrolling::InFullScreen | EdgeScrolling::Always) if frame.is_fullscreen() => {
                (at, SCREEN_EDGE)
            }
            (Some(at), EdgeScrolling::Always) if frame.input().has_focus() => (at, WINDOW_EDGE),
            _ => return Vec2::ZERO,
        };
        let edge = Vec2::splat(edge * self.scale);
        Vec2::from(pointer.cmpge(self.camera.screen.as_vec2() - edge)) - Vec2::from(pointer.cmplt(edge))
    }
}
