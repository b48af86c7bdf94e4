//! The order of the layers, where no crate boundary holds it.

use std::path::{Path, PathBuf};
use std::process::Command;

use support::folder::repository;
use support::program::succeeded;

/// Each crate's modules from the bottom up. A module may import those before it.
const LAYERS: [(&str, &str); 2] = [
    ("engine/src", "logger web gpu timing render input ui tools app bench profile"),
    ("game/src", "nav sim json_lines procgen maps ui pan_zoom save viewer games events bench cli"),
];

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn a_module_imports_only_those_below_it_and_never_through_the_root() {
    let mut faults = Vec::new();
    for (folder, order) in LAYERS {
        let rank = |name: &str| order.split(' ').position(|module| module == name);
        let folder = repository().join(folder);
        for file in files_under(&folder) {
            let path = file.strip_prefix(&folder).unwrap().with_extension("");
            let parts: Vec<_> = path.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
            if let ["lib" | "main" | "play"] = parts[..] {
                continue;
            }
            let own = rank(parts[0]).unwrap_or_else(|| panic!("give `{}` a place in LAYERS", parts[0]));
            let text = std::fs::read_to_string(&file).unwrap();
            for (line, number) in text.lines().take_while(|&line| line != "mod tests {").zip(1..) {
                let code = line.split("//").next().unwrap().replace(&"super::".repeat(parts.len()), "crate::");
                let mut imports = code.split("crate::").skip(1);
                let name =
                    |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect::<String>();
                if imports.any(|rest| rank(&name(rest)).is_none_or(|other| other > own)) {
                    faults.push(format!("{}:{number}: {line}", file.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "these import upwards, or through the crate's root:\n{}", faults.join("\n"));
}

#[test]
fn maps_events_routes_and_movement_need_no_gpu_and_no_window() {
    let needs = |package: &str, name: &str| {
        let arguments = format!("tree --locked --edges normal --prefix none --package {package}");
        let tree = Command::new(env!("CARGO")).args(arguments.split(' ')).current_dir(repository()).output();
        succeeded(tree.unwrap()).lines().any(|line| line.split(' ').next() == Some(name))
    };
    for name in ["wgpu", "winit"] {
        assert!(needs("fogline", name));
        for package in ["fogline-map", "fogline-world --all-features", "fogline --no-default-features"] {
            assert!(!needs(package, name), "{package} depends on {name}");
        }
    }
}
