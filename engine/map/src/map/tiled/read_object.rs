//! Builds objects from their elements, and fills in what they inherit from templates.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec2;

use super::attributes::Attributes;
use super::{Loader, Node, Result, properties};
use crate::files::paths::absolute;
use crate::map::{Object, Property, Shape, Text, Tile, Tileset, Tilesets};

pub(super) const SHAPES: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];

pub(super) struct Template {
    object: Arc<Object>,
    /// The tileset that numbers its tile: the first id, and the element that names the file.
    tileset: Option<(u32, Arc<Tileset>, Option<Node>)>,
    file_size: usize,
}

impl Loader<'_> {
    /// A template may add its tileset to `tilesets`.
    pub(super) fn read_object(&mut self, mut node: Node, tilesets: &mut Tilesets) -> Result<Object> {
        let template = node.reference.is_some().then(|| self.template_object(&node, tilesets)).transpose()?;
        let mut object = template.as_deref().cloned().unwrap_or_default();
        object.read(&node)?;
        if let Some(template) = &template {
            // To Tiled, an empty value is no override.
            for (own, inherited) in [(&mut object.name, &template.name), (&mut object.class, &template.class)] {
                *own = if own.is_empty() { inherited.clone() } else { std::mem::take(own) };
            }
            object.size = if object.size == Vec2::ZERO { template.size } else { object.size };
        }
        object.shape = shape_of(&node)?.unwrap_or(object.shape);

        let own = properties::take(&mut node)?;
        let overridden: HashSet<&str> = own.iter().map(Property::name).collect();
        object.properties.0.retain(|property| !overridden.contains(property.name()));
        object.properties.0.iter_mut().for_each(|property| property.inherited = true);
        object.properties.0.extend(own.0);
        Ok(Object { template, source: node, ..object })
    }

    /// The object of the template that `node` names, with its tile as `tilesets` number it.
    fn template_object(&mut self, node: &Node, tilesets: &mut Tilesets) -> Result<Arc<Object>> {
        let path = node.reference.clone().unwrap_or_default();
        let key = absolute(&path);
        let template = match self.state.templates.get(&key) {
            Some(template) => template.clone(),
            None => Arc::new(self.load_referenced(&path, node, "template", Self::read_template)?),
        };
        self.state.templates.insert(key, template.clone());
        self.count_cells(node, 4 * template.file_size as u64)?;
        let (Shape::Tile(tile), Some((own_first_id, tileset, link))) = (&template.object.shape, &template.tileset)
        else {
            return Ok(template.object.clone());
        };
        let count = tilesets.entries.len();
        let first_id = tilesets.add(tileset.clone()).map_err(|error| node.fault(error))?.first_id;
        if let Some(added) = tilesets.entries.get_mut(count) {
            (added.link, added.implied) = (link.clone(), true);
        }
        let shape = Shape::Tile(tile.with_id(tile.id() - own_first_id + first_id));
        Ok(Arc::new(Object { shape, ..Object::clone(&template.object) }))
    }

    fn read_template(&mut self, mut root: Node, file_size: usize) -> Result<Template> {
        let node = root.take(&["object"]).into_iter().next().ok_or_else(|| root.fault("the template has no object"))?;
        if let Some(other) = node.reference.as_ref().map(|path| path.display()) {
            return Err(node.fault(format_args!("the template refers to itself or to another template, {other}")));
        }
        let object = Object { id: 0, position: Vec2::ZERO, ..self.read_object(node, &mut Tilesets::default())? };
        let mut tileset = None;
        if let Shape::Tile(tile) = object.shape {
            let holds = |node: &Node| node.required::<u32>("firstgid").is_ok_and(|first_id| first_id <= tile.id());
            let node = root.take(&["tileset"]).into_iter().rfind(holds);
            let node = node.ok_or_else(|| {
                object.source.fault(format_args!("the template has no tileset for its tile {}", tile.id()))
            })?;
            let (first_id, (own, link)) = (node.required("firstgid")?, self.tileset(node)?);
            tileset = Some((first_id, own, link));
        }
        Ok(Template { object: Arc::new(object), tileset, file_size })
    }
}

/// `None` if the element does not say, which leaves a rectangle or the template's shape.
fn shape_of(node: &Node) -> Result<Option<Shape>> {
    if let Some(tile) = node.get("gid")?.map(Tile).filter(|&tile| tile != Tile::EMPTY) {
        return Ok(Some(Shape::Tile(tile)));
    }
    let Some(shape) = node.children.iter().find(|child| SHAPES.contains(&child.name.as_str())) else { return Ok(None) };
    Ok(Some(match shape.name.as_str() {
        "ellipse" => Shape::Ellipse,
        "capsule" => Shape::Capsule,
        "point" => Shape::Point,
        "polygon" => Shape::Polygon(shape.required("points")?),
        "polyline" => Shape::Polyline(shape.required("points")?),
        _ => {
            let mut text = Text { text: shape.text.clone(), ..Text::default() };
            text.read(shape).map(|()| Shape::Text(Box::new(text)))?
        }
    }))
}
