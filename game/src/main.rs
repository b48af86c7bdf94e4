//! The `fogline` program.

fn main() -> std::process::ExitCode {
    fogline::cli::main()
}
