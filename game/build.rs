//! Rebuilds the program when the built-in quest changes.

fn main() {
    // `include_dir` does not tell cargo what it has read.
    println!("cargo::rerun-if-changed=assets/quest");
}
