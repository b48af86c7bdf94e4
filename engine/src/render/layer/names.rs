//! Name hygiene for a game's WGSL, which is joined to the engine's. WGSL has no namespaces, so the game's are renamed.

use std::collections::HashSet;
use std::fmt::Write;

use fogline_shaders::Module;

const SUFFIX: &str = "_of_the_game";
/// The bindings before this one are the engine's.
const FIRST_BINDING: u32 = 3;

/// Words, numbers and single marks, each with its start. Comments are left out.
pub(super) fn tokens(text: &str) -> Vec<(usize, &str)> {
    let (mut tokens, mut at, mut open_comments) = (Vec::new(), 0, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        at += if rest.starts_with("/*") || open_comments > 0 && rest.starts_with("*/") {
            open_comments += if first == '/' { 1 } else { -1 };
            2
        } else if open_comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else {
            let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push((at, &rest[..length]));
            length
        };
    }
    tokens
}

/// `text` with a suffix on each name that it declares and that the engine's files also use, but for the `shared` ones. That
/// includes built-in functions, which it may declare anew. With a `group`, its uniforms and textures get bindings there.
/// No line moves.
pub(super) fn isolated(text: &str, engine: Module, shared: &[&str], group: Option<u32>) -> String {
    let taken: HashSet<&str> = engine.iter().flat_map(|file| tokens(file.text)).map(|(_, token)| token).collect();
    let own = tokens(text);
    let token = |index: usize| own.get(index).map_or("", |&(_, token)| token);
    let (mut clashing, mut members, mut unbound) = (HashSet::new(), HashSet::new(), HashSet::new());
    let (mut depth, mut keyword, mut has_binding) = (0, "", false);
    for index in 0..own.len() {
        match token(index) {
            "{" => depth += 1,
            "}" => depth -= 1,
            ":" if depth == 1 && keyword == "struct" => _ = members.insert(index - 1),
            _ if depth != 0 => {}
            "binding" => has_binding = true,
            word @ ("fn" | "struct" | "alias" | "const" | "override" | "var") => {
                keyword = word;
                let has_space = token(index + 1) == "<";
                let end_of_space = || (index..own.len()).find(|&end| token(end) == ">");
                let name = token(has_space.then(end_of_space).flatten().unwrap_or(index) + 1);
                if taken.contains(name) && !shared.contains(&name) && name.starts_with(char::is_alphabetic) {
                    clashing.insert(name);
                }
                if !std::mem::take(&mut has_binding) && word == "var" && (!has_space || token(index + 2) == "uniform") {
                    unbound.insert(index);
                }
            }
            _ => {}
        }
    }
    let (mut result, mut copied, mut binding) = (String::new(), 0, FIRST_BINDING);
    for (index, &(start, word)) in own.iter().enumerate() {
        result += &text[std::mem::replace(&mut copied, start + word.len())..start];
        if let Some(group) = group.filter(|_| unbound.contains(&index)) {
            _ = write!(result, "@group({group}) @binding({binding}) ");
            binding += 1;
        }
        result += word;
        let before = |steps: usize| token(index.wrapping_sub(steps));
        let is_fixed =
            matches!(before(1), "." | "@") || before(3) == "@" && matches!(before(2), "builtin" | "interpolate");
        if clashing.contains(word) && !is_fixed && !members.contains(&index) {
            result += SUFFIX;
        }
    }
    result + &text[copied..]
}

/// A name or a message, as the game's author would know it.
pub(super) fn restored(text: &str) -> String {
    text.replace(SUFFIX, "")
}
