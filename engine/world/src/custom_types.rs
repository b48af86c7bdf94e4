//! Exports the registered events as Tiled's custom types (`propertytypes.json`).

use serde_json::{Value, json};

use crate::arguments::{Arguments, Field, FieldKind};
use crate::atmosphere::{EMITTER, LIGHT, fields_of_classes};
use crate::event::event_types;
use crate::script::{ActorOptions, Callbacks, Common, Settings};

/// The JSON that Tiled's Custom Types Editor imports: a class for each type of event, and for actors, maps, lights and emitters.
pub fn custom_types() -> String {
    let common = Arguments::fields_of(Common::read);
    let actor = Arguments::fields_of(|arguments| (Callbacks::of_actor(arguments), ActorOptions::read(arguments)));
    let map = Arguments::fields_of(|arguments| (Callbacks::of_map(arguments), Settings::read(arguments)));
    let [light, emitter, maps_light] = fields_of_classes();
    let events = event_types().into_iter().map(|kind| (kind.name, [kind.fields(), common.clone()].concat()));
    let mut types = Vec::new();
    for (class, fields) in [("actor", actor), ("level", [map, maps_light].concat()), (LIGHT, light), (EMITTER, emitter)]
        .into_iter()
        .chain(events)
    {
        let members: Vec<Value> = fields.iter().map(|field| member(class, field, &mut types)).collect();
        let (colour, uses): (_, &[_]) = match class {
            "actor" => ("#ff3b72dc", &["object", "tile"]),
            "level" => ("#ffa0a0a4", &["map"]),
            LIGHT | EMITTER => ("#ffff9a3c", &["object", "tile"]),
            _ => ("#ffedcb55", &["object", "tile"]),
        };
        types.push(json!({"type": "class", "name": class, "members": members, "useAs": uses, "color": colour, "drawFill": true}));
    }
    for (id, kind) in (1u32..).zip(&mut types) {
        kind["id"] = id.into();
    }
    format!("{:#}\n", Value::from(types))
}

/// A choice adds its enum to `types`.
fn member(class: &str, field: &Field, types: &mut Vec<Value>) -> Value {
    let kind = match field.kind {
        FieldKind::Number => "float",
        FieldKind::Flag => "bool",
        FieldKind::Colour => "color",
        FieldKind::File => "file",
        _ => "string",
    };
    let mut member = json!({"name": field.name, "type": kind, "value": field.default});
    if let FieldKind::Choice(words) = field.kind {
        let name = format!("{class}_{}", field.name);
        member["propertyType"] = name.as_str().into();
        types.push(
            json!({"type": "enum", "name": name, "storageType": "string", "values": words, "valuesAsFlags": false}),
        );
    }
    member
}
