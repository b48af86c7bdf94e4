use fogline_engine::wgpu::naga;

use crate::support::program::repository;

#[test]
fn every_module_is_valid_with_no_optional_capability() {
    for (name, source) in fogline_shaders::ALL {
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        validator.validate(&module).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    }
}

#[test]
fn every_shader_file_is_in_a_module() {
    let files = std::fs::read_dir(repository().join("shaders")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "wgsl")).collect();
    assert!(files.len() >= fogline_shaders::ALL.len());
    for path in files {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(fogline_shaders::ALL.iter().any(|(_, source)| source.contains(&text)), "{}", path.display());
    }
}
