//! The viewer's panel of layers, with a checkbox for each. All lengths are in points.

use std::collections::HashMap;

use fogline_engine::glam::{Vec2, vec2};
use fogline_engine::map::Content;
use fogline_engine::{Button, Canvas, Frame, Map, Paint, Rect, TextStyle};

use crate::maps::Maps;
use crate::ui::{self, BLUE, HELP_HEIGHT, MARGIN, PAPER};

const ROW: f32 = 22.0;
const WIDTH: f32 = 210.0;
const PADDING: f32 = 8.0;
const INDENT: f32 = 14.0;

/// A layer's name, and how many of that name come before it. It outlives a reload, and in a world it is shared.
type LayerKey = (String, usize);

struct Row {
    key: LayerKey,
    depth: usize,
    symbol: &'static str,
    visible: bool,
    /// Whether its groups are visible too.
    shows: bool,
}

#[derive(Default)]
pub struct LayerList {
    pub is_hidden: bool,
    /// The frontmost first, as in the editor.
    rows: Vec<Row>,
    /// What the user has switched, which holds over what the files say.
    switched: HashMap<LayerKey, bool>,
    scroll: f32,
    rect: Rect,
}

fn keys(map: &Map) -> Vec<LayerKey> {
    let mut counts = HashMap::<&str, usize>::new();
    let names = map.all_layers().map(|placed| placed.layer.name.as_str());
    names.map(|name| (name.into(), *counts.entry(name).and_modify(|count| *count += 1).or_default())).collect()
}

impl LayerList {
    /// Sets the switches on these maps, and lists their layers.
    pub fn apply(&mut self, maps: &mut Maps) {
        self.rows.clear();
        for (map, _) in &mut maps.placed {
            let keys = keys(map);
            let mut switches = keys.iter().map(|key| self.switched.get(key));
            map.for_each_layer(|layer| layer.visible = switches.next().flatten().copied().unwrap_or(layer.visible));
            // Each layer goes above the earlier ones of its group, and a group stays above its members.
            let mut tops = vec![0];
            for (key, placed) in keys.into_iter().zip(map.all_layers()) {
                tops.truncate(placed.depth + 1);
                let symbol = match placed.layer.content {
                    Content::Tiles(_) => "▦",
                    Content::Objects(_) => "◆",
                    Content::Picture(_) => "▣",
                    Content::Group(_) => "▾",
                };
                let place = self.rows.iter().position(|row| row.key == key).unwrap_or_else(|| {
                    let row =
                        Row { key, depth: placed.depth, symbol, visible: placed.layer.visible, shows: placed.visible };
                    self.rows.insert(tops[placed.depth], row);
                    tops[placed.depth]
                });
                tops.push(place + 1);
            }
        }
    }

    pub fn covers(&self, point: Vec2) -> bool {
        !self.is_hidden && self.rect.contains(point)
    }

    fn row_at(&self, point: Vec2) -> Option<usize> {
        let place = (point.y - self.rect.min.y - PADDING + self.scroll) / ROW;
        (self.covers(point) && place >= 0.0).then_some(place as usize).filter(|&row| row < self.rows.len())
    }

    pub fn update(&mut self, frame: &Frame, maps: &mut Maps) {
        let (input, screen) = (frame.input(), frame.size().as_vec2() / frame.scale());
        let full_height = self.rows.len() as f32 * ROW + 2.0 * PADDING;
        let height =
            if self.rows.is_empty() { 0.0 } else { full_height.min(screen.y - HELP_HEIGHT - 2.0 * MARGIN).max(0.0) };
        self.rect = Rect::new(vec2(screen.x - MARGIN - WIDTH, MARGIN), vec2(WIDTH, height));
        let is_pointed_at = input.pointer().is_some_and(|at| self.covers(at / frame.scale()));
        self.scroll =
            (self.scroll - 2.0 * ROW * input.wheel() * f32::from(is_pointed_at)).clamp(0.0, full_height - height);
        for click in input.clicks().iter().filter(|click| click.button == Button::Left) {
            if let Some(row) = self.row_at(click.at / frame.scale()) {
                self.switched.insert(self.rows[row].key.clone(), !self.rows[row].visible);
                self.apply(maps);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, pointer: Option<Vec2>) {
        if self.is_hidden || self.rows.is_empty() {
            return;
        }
        ui::panel(canvas, self.rect, 1.0);
        let (scale, inside) = (canvas.view().zoom, self.rect.grown(-4.0));
        canvas.set_clip(Some(Rect { min: inside.min * scale, max: inside.max * scale }));
        let start = |index: usize, row: &Row| {
            let indent = PADDING + 4.0 + INDENT * row.depth.min(8) as f32;
            self.rect.min + vec2(indent, PADDING + (index as f32 + 0.5) * ROW - self.scroll)
        };
        let opacity = |row: &Row| if row.shows { 1.0 } else { 0.45 };
        for (index, row) in self.rows.iter().enumerate() {
            if pointer.and_then(|at| self.row_at(at)) == Some(index) {
                let band = Rect::around(vec2(inside.centre().x, start(index, row).y), vec2(inside.size().x, ROW));
                canvas.rect(band, Paint::fill(PAPER.faded(0.1)).rounded(4.0));
            }
            let paint =
                if row.visible { Paint::fill(BLUE.faded(opacity(row))) } else { Paint::outline(PAPER.faded(0.5), 1.2) };
            canvas.rect(Rect::around(start(index, row) + vec2(6.0, 0.0), Vec2::splat(13.0)), paint.rounded(3.0));
        }
        for (index, row) in self.rows.iter().enumerate() {
            let (at, style) = (start(index, row), |colour| TextStyle::new(13.0, colour).anchor(vec2(0.0, 0.5)));
            canvas.text(if row.visible { "✓" } else { "" }, at + vec2(1.0, 0.0), style(ui::INK).bold());
            canvas.text(row.symbol, at + vec2(20.0, 0.0), style(PAPER.faded(0.5 * opacity(row))));
            let name = row.key.0.lines().next().unwrap_or("(no name)");
            canvas.text(name, at + vec2(37.0, 0.0), style(PAPER.faded(opacity(row))));
        }
        canvas.set_clip(None);
    }
}
