# Sourced by the other scripts, after they have set $root: gets Rust for other platforms, and tools, into target/tools.

tools=$root/target/tools
CONDA_RUST=1.96.0

# Takes a folder's name, a file that shows the packages are in it, and those packages of conda-forge. Puts its programs on the PATH.
from_conda() {
    local folder=$tools/$1 proof=$2 verb=create
    shift 2
    if [[ ! -e $folder/$proof ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "error: this needs micromamba, to install $* from conda-forge. See https://mamba.readthedocs.io" >&2
            exit 1
        fi
        echo "Installing from conda-forge into $folder: $*" >&2
        [[ ! -d $folder/conda-meta ]] || verb=install
        micromamba "$verb" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    fi
    PATH=$folder/bin:$PATH
}

# Has `cargo` build for this target: through rustup where that works, and otherwise with conda-forge's toolchain.
need_target() {
    [[ ! -d $(rustc --print target-libdir --target "$1") ]] || return 0
    if [[ -d $tools/rust ]] || ! rustup target add "$1" >&2; then
        from_conda rust "lib/rustlib/$1" "rust=$CONDA_RUST" "rust-std-$1=$CONDA_RUST"
        # Cargo sets these for a program that it runs, and they would bring its own toolchain back.
        unset CARGO RUSTUP_TOOLCHAIN LD_LIBRARY_PATH
    fi
}

# Puts this version of wasm-bindgen on the PATH. It has to be that of the crate.
need_wasm_bindgen() {
    PATH=$tools/wasm-bindgen-$1/bin:$PATH
    [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $1" ]] || return 0
    # With no optimisation it builds in half the time, and the tool runs for only seconds.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install wasm-bindgen-cli --version "$1" --bin wasm-bindgen \
        --root "$tools/wasm-bindgen-$1" >&2
}
