//! Custom properties, to and from their elements.

use super::attributes::Attribute;
use super::node::quoted;
use super::{Node, Result};
use crate::map::{Properties, Property, Value};

/// Takes the properties out of their owner's element.
pub(super) fn take(owner: &mut Node) -> Result<Properties> {
    let lists = owner.children.iter_mut().filter(|child| child.name == "properties");
    let keeping_source = |node: Node| read(&node).map(|property| Property { source: Some(Box::new(node)), ..property });
    lists.flat_map(|list| list.take(&["property"])).map(keeping_source).collect::<Result<_>>().map(Properties)
}

fn read(node: &Node) -> Result<Property> {
    fn parse<T: Attribute + Default>(node: &Node, text: &str) -> Result<T> {
        let name = quoted(node.attribute("name").unwrap_or_default());
        let fault = || node.fault(format_args!("the property {name} is {}, not {}", quoted(text), T::wanted()));
        if text.is_empty() { Ok(T::default()) } else { T::parse(text).ok_or_else(fault) }
    }
    let all = |parent: &Node, name: &str| parent.children_named(name).map(read).collect::<Result<Vec<_>>>();
    // Text of several lines is the element's content.
    let text = node.attribute("value").unwrap_or(&node.text);
    let value = match node.attribute("type").unwrap_or_default() {
        "int" => Value::Int(parse(node, text)?),
        "float" => Value::Float(parse(node, text)?),
        "bool" => Value::Bool(parse(node, text)?),
        "color" => Value::Colour(parse(node, text)?),
        "object" => Value::Object(parse(node, text)?),
        "file" => Value::File(node.reference.clone().unwrap_or_default()),
        "class" => {
            Value::Class(Properties(node.child("properties").map_or(Ok(Vec::new()), |list| all(list, "property"))?))
        }
        "list" => Value::List(all(node, "item")?),
        _ => Value::String(text.into()),
    };
    let [name, custom_type] = ["name", "propertytype"].map(|key| node.attribute(key).unwrap_or_default().to_owned());
    Ok(Property { custom_type, ..Property::new(name, value) })
}

/// Puts properties back. Those of a template are left to it, unless the owner is `detached` from that.
pub(super) fn put(owner: &mut Node, properties: &Properties, detached: bool) {
    let own = properties.iter().filter(|property| detached || !property.inherited);
    let node_of =
        |property: &Property| property.source.as_deref().cloned().unwrap_or_else(|| write(property, "property"));
    let mut nodes = own.map(node_of).peekable();
    if owner.child("properties").is_none() && nodes.peek().is_some() {
        owner.children.insert(0, Node::new("properties", owner.line));
    }
    for list in owner.children.iter_mut().filter(|child| child.name == "properties") {
        list.refill(&["property"], nodes.by_ref());
    }
}

fn write(property: &Property, element: &str) -> Node {
    let mut node = Node::new(element, 0);
    let (kind, text) = match &property.value {
        Value::String(text) => ("", Some(text.clone())),
        Value::Int(number) => ("int", Some(number.show())),
        Value::Float(number) => ("float", Some(number.show())),
        Value::Bool(truth) => ("bool", Some(truth.to_string())),
        Value::Colour(colour) => ("color", Some(colour.show())),
        Value::Object(id) => ("object", Some(id.show())),
        Value::File(path) => {
            node.reference = Some(path.clone()).filter(|path| !path.as_os_str().is_empty());
            ("file", node.reference.is_none().then(String::new))
        }
        Value::Class(members) => {
            put(&mut node, members, true);
            ("class", None)
        }
        Value::List(items) => {
            node.children.extend(items.iter().map(|item| write(item, "item")));
            ("list", None)
        }
    };
    for (name, value) in [("name", property.name()), ("type", kind), ("propertytype", property.custom_type())] {
        node.set_unless(name, &value.to_owned(), &String::new());
    }
    if let Some(text) = text {
        node.attributes.push("value", &text);
    }
    node
}
