//! Pads a shader's uniforms to multiples of 16 bytes, which WebGL2 demands, so that nobody has to in their WGSL.

use std::fmt::Write;

use wgpu::naga::{self, AddressSpace, Expression};

use super::names::tokens;

/// Wraps each such uniform in a struct of that size, with no line moved. Text that does not parse is left for the compiler.
pub(super) fn padded(mut text: String) -> String {
    let Ok(module) = naga::front::wgsl::parse_str(&text) else { return text };
    let (mut edits, mut wrappers) = (Vec::new(), String::new());
    for (handle, variable) in module.global_variables.iter().filter(|(_, own)| own.space == AddressSpace::Uniform) {
        let size = module.types[variable.ty].inner.size(module.to_ctx());
        let declaration = module.global_variables.get_span(handle).to_range().filter(|_| size % 16 != 0);
        let Some(start) = declaration.map(|range| range.start) else { continue };
        let marks = tokens(&text[start..]);
        let find = |mark| marks.iter().find(|(_, own)| *own == mark).map(|(at, _)| start + at);
        let (Some(colon), Some(end)) = (find(":"), find(";")) else { continue };
        let (wrapper, kind) = (format!("padded_uniform_{}", handle.index()), &text[colon + 1..end]);
        _ = writeln!(wrappers, "struct {wrapper} {{ @size({}) value: {kind} }}", size.next_multiple_of(16));
        edits.push((colon + 1..end, wrapper + &"\n".repeat(kind.matches('\n').count())));

        // The parser knows where the name means the uniform, and where a local hides it.
        let entries = module.entry_points.iter().map(|entry| &entry.function);
        for function in module.functions.iter().map(|(_, function)| function).chain(entries) {
            let uses = function.expressions.iter().filter(|(_, used)| **used == Expression::GlobalVariable(handle));
            let places = uses.filter_map(|(used, _)| function.expressions.get_span(used).to_range());
            edits.extend(places.map(|name| (name.end..name.end, ".value".into())));
        }
    }
    edits.sort_by_key(|(place, _)| place.start);
    for (place, new) in edits.into_iter().rev() {
        text.replace_range(place, &new);
    }
    text + "\n" + &wrappers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_uniform_becomes_a_multiple_of_16_bytes_and_means_the_same() {
        let own = "struct Look { gain: f32, tint: vec2f, more: f32 }
            @group(0) @binding(0) var<uniform> gain /* a: b; */ : // c
                f32;
            @group(0) @binding(1) var<uniform> look: Look;
            @group(0) @binding(2) var<uniform> ember: vec3<f32>;
            fn twice(gain: f32) -> f32 { let look = Look(gain, vec2f(), 1.0); return look.gain * 2.0; }
            @fragment fn main() -> @location(0) vec4f { let at = &ember; return vec4f(*at * (gain), twice(look.gain) + ember[1]); }";
        let built_in = fogline_shaders::ALL.iter().map(|files| files.iter().map(|file| file.text).collect());
        for text in built_in.chain([own.to_owned()]) {
            let text = padded(text);
            let module =
                naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
                .validate(&module)
                .unwrap();
            for (_, variable) in module.global_variables.iter().filter(|(_, own)| own.space == AddressSpace::Uniform) {
                assert_eq!(module.types[variable.ty].inner.size(module.to_ctx()) % 16, 0, "{variable:?}");
            }
        }
        let text = padded(own.into());
        assert!(text.lines().nth(5) == own.lines().nth(5) && text.contains("twice(look.value.gain)"), "{text}");
    }
}
