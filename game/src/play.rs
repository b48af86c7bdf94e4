//! `fogline-play`: the program for a shortcut or a page. On Windows it opens no console, and in a browser it is the site.

// Windows decides by the program, and not by its arguments, whether there is a console and whether a shell waits for it.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    fogline::cli::main_without_console()
}
