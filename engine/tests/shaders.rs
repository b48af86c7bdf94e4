//! Validation of the WGSL, and hot reloading of shaders.

use fogline_engine::glam::uvec2;
use fogline_engine::wgpu::naga;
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

#[test]
fn every_entry_point_translates_to_webgl2s_language() {
    use naga::back::{glsl, pipeline_constants::process_overrides};

    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    for files in fogline_shaders::ALL {
        let module = naga::front::wgsl::parse_str(&files.iter().map(|file| file.text).collect::<String>()).unwrap();
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
            .validate(&module)
            .unwrap();
        for entry in &module.entry_points {
            let (module, info) =
                process_overrides(&module, &info, Some((entry.stage, &entry.name)), &Default::default()).unwrap();
            let pipeline =
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
            let mut text = String::new();
            let written = glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .and_then(|mut writer| writer.write());
            assert!(written.is_ok() && !text.contains("textureGather"), "{}: {:?}", entry.name, written.err());
        }
    }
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
