//! Validation of the WGSL, and hot reloading of shaders.

use std::error::Error;

use fogline_engine::glam::uvec2;
use fogline_engine::{Offscreen, TileLayer};
use support::drawing::screen;
use support::folder::{Folder, repository};
use support::pictures::*;

#[test]
fn every_module_is_valid_with_no_optional_capability() {
    for files in fogline_shaders::ALL {
        let (name, source) = (files[files.len() - 1].name, &files.iter().map(|file| file.text).collect::<String>());
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        validator.validate(&module).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    }
}

/// Translates one entry point, whose overrides have been resolved, for WebGL2, Direct3D 12 and Metal.
fn translate(
    module: &naga::Module,
    info: &naga::valid::ModuleInfo,
    entry: &naga::EntryPoint,
) -> Result<(), Box<dyn Error>> {
    use naga::back::{glsl, hlsl, msl};

    let (mut text, only) = (String::new(), Some((entry.stage, entry.name.clone())));
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    assert!(text.starts_with("#version 300 es") && !text.contains("textureGather"));

    let (options, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions { entry_point: only.clone() });
    let mut text = String::new();
    let mut names = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None)?.entry_point_names;
    assert!(text.contains(&names.remove(0)?));

    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let pipeline = msl::PipelineOptions { entry_point: only, ..Default::default() };
    let (text, mut written) = msl::write_string(module, info, &options, &pipeline)?;
    assert!(text.contains(&written.entry_point_names.remove(0)?));
    Ok(())
}

#[test]
fn every_variant_of_every_entry_point_translates_to_glsl_es_hlsl_and_msl() {
    let shade = "fn shade(pixel: Pixel) -> vec4f { return vec4f(pixel.inside, pixel.time, 1.0) * pixel.values; }";
    let complete = fogline_shaders::ALL.iter().map(|files| (*files, ""));
    let mut variants = 0;
    for (files, own) in complete.chain([(fogline_shaders::EFFECT, shade), (fogline_shaders::MATERIAL, shade)]) {
        let (name, source) = (files[files.len() - 1].name, files.iter().map(|file| file.text).chain([own]));
        let module = naga::front::wgsl::parse_str(&source.collect::<String>()).unwrap();
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        let info = validator.validate(&module).unwrap();
        let flags: Vec<_> = module.overrides.iter().filter_map(|(_, flag)| flag.name.clone()).collect();
        for (entry, bits) in
            module.entry_points.iter().flat_map(|entry| (0..1 << flags.len()).map(move |bits| (entry, bits)))
        {
            let values =
                flags.iter().enumerate().map(|(index, flag)| (flag.clone(), f64::from(bits >> index & 1))).collect();
            let only = Some((entry.stage, &*entry.name));
            let (module, info) =
                naga::back::pipeline_constants::process_overrides(&module, &info, only, &values).unwrap();
            translate(&module, &info, entry)
                .unwrap_or_else(|error| panic!("{name}: {} with {values:?}: {error}", entry.name));
            variants += 1;
        }
    }
    assert!(variants > 500, "{variants}");
}

#[test]
fn every_shader_file_is_in_a_module() {
    let files = std::fs::read_dir(repository().join("shaders")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "wgsl")).collect();
    assert!(files.len() >= fogline_shaders::ALL.len());
    for path in files {
        let modules = fogline_shaders::ALL.iter().copied().chain([fogline_shaders::EFFECT, fogline_shaders::MATERIAL]);
        assert!(modules.flatten().any(|file| path.ends_with(file.name)), "{path:?}");
    }
}

#[test]
fn a_folder_replaces_the_shaders_and_a_broken_one_leaves_the_last_good_one() {
    let (folder, mut screen) = (Folder::new(), screen());
    // What is kept from earlier frames must not outlast the shader that drew it.
    let layer = TileLayer::from_fn(&swatches(8, &[RED]), uvec2(2, 2), |_| Some(0)).unwrap();
    let colour = |screen: &mut Offscreen| {
        let pictures = [(); 8].map(|()| screen.picture(uvec2(8, 8), |canvas| canvas.tiles(&layer)).unwrap());
        assert_eq!(pictures[0], pictures[7]);
        pictures[0][(4, 4)].0
    };
    assert_eq!(colour(&mut screen), RED);

    let built_in = std::fs::read_to_string(repository().join("shaders/tiles.wgsl")).unwrap();
    let sample = "textureLoad(atlas, vec2i(texel), i32(in.place.z), i32(layer.level)) * in.tint";
    let line = 1 + built_in.lines().position(|line| line.contains(sample)).unwrap();
    let mut load = |name: &str, text: String| {
        folder.write(name, text);
        screen.renderer().load_shaders(folder.path(""));
        (colour(&mut screen), screen.renderer().shader_fault().map(ToString::to_string))
    };
    // As an editor on Windows saves it.
    let swapped = format!("\u{feff}{}", built_in.replace(sample, &format!("({sample}).bgra")).replace('\n', "\r\n"));
    assert_eq!(load("tiles.wgsl", swapped.clone()), (BLUE, None));
    for (broken, words) in [
        (built_in.replace(sample, "sampel(in.point)"), [&format!("tiles.wgsl:{line}:")[..], "sampel"]),
        (built_in.replace(sample, "1.0"), [&format!("tiles.wgsl:{line}:"), "vec4"]),
        (built_in.replace("fn exact_fragment", "fn other"), ["tiles.wgsl", "exact_fragment"]),
        (String::new(), ["tiles.wgsl", "empty"]),
    ] {
        let (colour, fault) = load("tiles.wgsl", broken);
        assert!(colour == BLUE && words.iter().all(|word| fault.as_ref().unwrap().contains(word)), "{fault:?}");
    }
    assert_eq!(load("tiles.wgsl", built_in), (RED, None));
    let (colour, fault) = load("atlas.wgsl", "\n\nconst = 1;".into());
    assert!(colour == RED && fault.as_ref().unwrap().contains("atlas.wgsl:3:"), "{fault:?}");
}
