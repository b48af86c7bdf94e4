//! Atomic file writes, checks that no output overwrites an input, and file errors.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;

#[cfg(unix)]
use fogline_map::files::Inputs;
use fogline_map::files::{self, FileError, StagedFile};
use support::folder::Folder;

fn names(folder: &Folder) -> Vec<String> {
    folder.files("").into_keys().collect()
}

#[test]
fn a_number_that_json_cannot_hold_is_an_error_and_the_old_file_stays() {
    let folder = Folder::new();
    let path = folder.path("save.json");
    files::write_json(&path, &(1.5, None::<f32>)).unwrap();
    let before = folder.text("save.json");
    let nested = BTreeMap::from([("a", vec![Some((1, f32::NAN))])]);
    assert!(files::write_json(&path, &nested).unwrap_err().cause.contains("NaN"));
    assert!(files::write_json(&path, &(0.0..f64::INFINITY)).unwrap_err().cause.contains("`end` holds inf"));
    assert_eq!((folder.text("save.json"), names(&folder).len()), (before, 1));
}

#[test]
fn a_new_version_that_cannot_take_the_old_ones_place_is_kept_beside_it() {
    let folder = Folder::new();
    let staged = StagedFile::holding(&folder.path("save.json"), b"new").unwrap();
    folder.write("save.json/in the way", "");
    assert!(staged.commit().unwrap_err().cause.contains("save.new-1.json"));
    assert_eq!((names(&folder), folder.text("save.new-1.json")), (vec!["save.new-1.json".into()], "new".into()));
}

#[test]
fn a_write_removes_what_a_killed_program_left_and_nothing_else() {
    let folder = Folder::new();
    folder.write(".fogline-dead.part", "half").write(".fogline-live.part", "half").write(".mine.part", "mine");
    let live = File::open(folder.path(".fogline-live.part")).unwrap();
    live.lock().unwrap();
    let mut own = StagedFile::create(&folder.path("slow.txt")).unwrap();
    own.write_all(&[1; 100_000]).unwrap();
    files::write_json(folder.path("a.json"), &1).unwrap();
    own.commit().unwrap();
    assert_eq!(names(&folder), [".fogline-live.part", ".mine.part", "a.json", "slow.txt"]);
}

#[test]
#[cfg(unix)]
fn an_input_is_known_under_any_of_its_names() {
    let folder = Folder::new();
    folder.write("maps/a.txt", "a");
    std::os::unix::fs::symlink("maps", folder.path("link")).unwrap();
    let (_, mut inputs) = Inputs::read_by(|| Inputs::read_by(|| files::read(folder.path("maps/a.txt")))).unwrap();
    assert!(inputs.claim_output(&folder.path("link/../link/a.txt")).unwrap_err().cause.contains("reads that file"));
    inputs.claim_output(&folder.path("maps/b.txt")).unwrap();
    assert!(inputs.claim_output(&folder.path("link/b.txt")).unwrap_err().cause.contains("two things"));
}

#[test]
fn an_error_spells_control_codes_out() {
    let error = FileError::at("a\x1b[2J\nb.tmx", 3, "\u{9b}1m \u{202e}é\r");
    assert_eq!(error.to_string(), r"a\u{1b}[2J\nb.tmx:3: \u{9b}1m \u{202e}é\u{d}");
}
