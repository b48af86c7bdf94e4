//! The viewer's list of layers, with a checkbox for each, and the tile that each has under the pointer.

use std::collections::HashMap;

use fogline_engine::egui::{self, RichText, Ui};
use fogline_engine::map::{Content, LayerInMap, Tile};
use fogline_engine::{Cell, Map};

use crate::maps::Maps;

/// In points, for each group that a layer is in.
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
    /// The frontmost first, as in the editor.
    rows: Vec<Row>,
    /// What the user has switched, which holds over what the files say.
    switched: HashMap<LayerKey, bool>,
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

    /// Returns whether a layer has been switched. [`apply`](Self::apply) then switches it in the maps.
    pub fn show(&mut self, ui: &mut Ui, pointed_at: Option<(&Map, Cell)>) -> bool {
        let tiles = pointed_at.map(|(map, cell)| tiles_at(map, cell)).unwrap_or_default();
        let mut is_switched = false;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        for row in &self.rows {
            let sides = egui::Sides::new().shrink_left();
            let name = |ui: &mut Ui| {
                ui.add_space(INDENT * row.depth.min(8) as f32);
                let name = RichText::new(format!("{} {}", row.symbol, row.key.0.lines().next().unwrap_or("(no name)")));
                let mut visible = row.visible;
                ui.checkbox(&mut visible, if row.shows { name } else { name.weak() }).changed()
            };
            let tile = |ui: &mut Ui| tiles.get(&row.key).map(|tile| ui.weak(tile));
            if sides.show(ui, name, tile).0 {
                self.switched.insert(row.key.clone(), !row.visible);
                is_switched = true;
            }
        }
        is_switched
    }
}

/// Names the tile that each layer has in a cell.
fn tiles_at(map: &Map, cell: Cell) -> HashMap<LayerKey, String> {
    let name = |(key, placed): (LayerKey, LayerInMap)| {
        let tile = placed.layer.tiles().map_or(Tile::EMPTY, |tiles| tiles.get(cell));
        let (tileset, id) = map.tileset_of(tile)?;
        let flipped = if tile.0 == tile.id() { "" } else { "⇄ " };
        Some((key, format!("{flipped}{id} of {:.16}", tileset.name)))
    };
    keys(map).into_iter().zip(map.all_layers()).filter_map(name).collect()
}
