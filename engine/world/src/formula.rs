//! An expression language: a tokenizer, a recursive descent parser and a tree-walking evaluator. It is our own so that
//! every name in a formula can be checked at load.

use std::rc::Rc;

use fogline_map::suggest::unknown;

use crate::variables::{Datum, Variable};

/// This also bounds how deep a formula nests.
const MOST_TOKENS: usize = 256;
/// Joined text is cut off at this many characters.
const LONGEST_TEXT: usize = 4096;

/// By precedence, from the loosest to the tightest. `not` comes between `and` and the comparisons.
const OPERATORS: [&[&str]; 5] = [&["or"], &["and"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: usize = 2;
const FUNCTIONS: [(&str, usize); 6] = [("abs", 1), ("sign", 1), ("floor", 1), ("min", 2), ("max", 2), ("if", 3)];

/// An expression such as `health > 0 and other.name == "hero"`, for [`Context::value`](super::Context::value).
#[derive(Clone, Debug)]
pub struct Formula(Rc<Node>);

#[derive(Debug)]
enum Node {
    Constant(Datum),
    Read(Variable),
    Apply(&'static str, Vec<Node>),
}

impl From<Datum> for Formula {
    fn from(datum: Datum) -> Self {
        Self(Rc::new(Node::Constant(datum)))
    }
}

impl Formula {
    pub(crate) const CUT: &str = "its text is past the limit of 4096 characters, and the rest is cut off";

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let tokens = tokenize(text)?;
        let mut rest = &tokens[..];
        let node = expression(&mut rest, 0)?;
        match rest.first() {
            None => Ok(Self(Rc::new(node))),
            Some(&"=") => Err("use == to compare".into()),
            Some(token) => Err(format!("{token} is out of place")),
        }
    }

    /// Text in which each `{formula}` stands for its value, and `{{` for a brace.
    pub(crate) fn parse_text(mut text: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
        while let Some((before, after)) = text.split_once('{') {
            let (inside, rest) = match after.strip_prefix('{') {
                Some(rest) => ("'{'", rest),
                None => after.split_once('}').ok_or("a { has no }. Write {{ for the brace itself")?,
            };
            let formula = Rc::into_inner(Self::parse(inside)?.0);
            parts.extend([Node::Constant(before.into())].into_iter().chain(formula));
            text = rest;
        }
        parts.push(Node::Constant(text.into()));
        Ok(Self(Rc::new(Node::Apply("text", parts))))
    }

    pub(crate) fn variables(&self) -> Vec<&Variable> {
        let (mut found, mut waiting) = (Vec::new(), vec![&*self.0]);
        while let Some(node) = waiting.pop() {
            match node {
                Node::Constant(_) => {}
                Node::Read(variable) => found.push(variable),
                Node::Apply(_, parts) => waiting.extend(parts.iter().rev()),
            }
        }
        found
    }

    /// `on_cut` is called if text is cut off.
    pub(crate) fn value(&self, read: &impl Fn(&Variable) -> Datum, on_cut: &dyn Fn()) -> Datum {
        self.0.value(read, on_cut)
    }
}

impl Node {
    fn value(&self, read: &impl Fn(&Variable) -> Datum, on_cut: &dyn Fn()) -> Datum {
        let (name, parts) = match self {
            Self::Constant(datum) => return datum.clone(),
            Self::Read(variable) => return read(variable),
            Self::Apply(name, parts) => (*name, parts),
        };
        let part = |index: usize| parts[index].value(read, on_cut);
        match (name, parts.len()) {
            ("text", _) => joined((0..parts.len()).map(part), on_cut),
            ("if", _) => part(if part(0).is_true() { 1 } else { 2 }),
            ("and", _) => (part(0).is_true() && part(1).is_true()).into(),
            ("or", _) => (part(0).is_true() || part(1).is_true()).into(),
            ("not", _) => (!part(0).is_true()).into(),
            ("-", 1) => (-part(0).number()).into(),
            ("abs", _) => part(0).number().abs().into(),
            ("floor", _) => part(0).number().floor().into(),
            ("sign", _) => (part(0).number() / part(0).number().abs()).into(),
            _ => binary(name, part(0), part(1), on_cut),
        }
    }
}

fn joined(parts: impl Iterator<Item = Datum>, on_cut: &dyn Fn()) -> Datum {
    let text: String = parts.map(|part| part.to_string()).collect();
    let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) else { return text.as_str().into() };
    on_cut();
    text[..end].into()
}

fn binary(operator: &str, left: Datum, right: Datum, on_cut: &dyn Fn()) -> Datum {
    let (a, b) = (left.number(), right.number());
    let has_text = matches!(left, Datum::Text(_)) || matches!(right, Datum::Text(_));
    match operator {
        "==" | "!=" => (if has_text { left == right } else { a == b } == (operator == "==")).into(),
        "+" if has_text => joined([left, right].into_iter(), on_cut),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "+" => (a + b).into(),
        "-" => (a - b).into(),
        "*" => (a * b).into(),
        "/" if b != 0.0 => (a / b).into(),
        "%" => a.rem_euclid(b).into(),
        "min" => a.min(b).into(),
        "max" => a.max(b).into(),
        _ => Datum::default(),
    }
}

fn tokenize(text: &str) -> Result<Vec<&str>, String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim());
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).ok_or("a quotation mark has no partner")? + 2,
            '=' | '!' | '<' | '>' if rest[1..].starts_with('=') => 2,
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if tokens.len() == MOST_TOKENS {
            return Err(format!("it is past the limit of {MOST_TOKENS} words and signs"));
        }
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn take(rest: &mut &[&str], wanted: &[&'static str]) -> Option<&'static str> {
    let found = wanted.iter().copied().find(|token| rest.first() == Some(token))?;
    *rest = &rest[1..];
    Some(found)
}

fn expression(rest: &mut &[&str], level: usize) -> Result<Node, String> {
    let Some(operators) = OPERATORS.get(level) else { return operand(rest) };
    if level == COMPARISONS && take(rest, &["not"]).is_some() {
        return Ok(Node::Apply("not", vec![expression(rest, level)?]));
    }
    let mut node = expression(rest, level + 1)?;
    while let Some(operator) = take(rest, operators) {
        node = Node::Apply(operator, vec![node, expression(rest, level + 1)?]);
    }
    Ok(node)
}

fn operand(rest: &mut &[&str]) -> Result<Node, String> {
    let closed = |rest: &mut &[&str], node| take(rest, &[")"]).map(|_| node).ok_or_else(|| "a ( has no )".to_owned());
    let token = *rest.split_off_first().ok_or("it ends too soon")?;
    Ok(match token {
        "-" => Node::Apply("-", vec![operand(rest)?]),
        "(" => expression(rest, 0).and_then(|node| closed(rest, node))?,
        "true" | "false" => Node::Constant((token == "true").into()),
        _ if token.starts_with(['"', '\'']) => Node::Constant(token[1..token.len() - 1].into()),
        _ if token.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            Node::Constant(token.parse::<f64>().map_err(|_| format!("{token} is not a number"))?.into())
        }
        _ if !token.starts_with(|first: char| first.is_alphabetic() || first == '_')
            || matches!(token, "and" | "or" | "not") =>
        {
            return Err(format!("{token} is out of place"));
        }
        _ if take(rest, &["("]).is_some() => {
            let function = FUNCTIONS.into_iter().find(|(name, _)| *name == token);
            let (name, count) = function.ok_or_else(|| unknown("function", token, FUNCTIONS.map(|(name, _)| name)))?;
            let mut parts = vec![expression(rest, 0)?];
            while take(rest, &[","]).is_some() {
                parts.push(expression(rest, 0)?);
            }
            if parts.len() != count {
                return Err(format!("{name} takes {count}, not {}", parts.len()));
            }
            closed(rest, Node::Apply(name, parts))?
        }
        _ => Node::Read(Variable::parse(token)?),
    })
}
