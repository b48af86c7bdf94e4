//! Messages for the terminal, with control codes escaped.

use std::fmt::{self, Display, Write};

/// Shows text with its control codes spelt out, so that a file's name or content cannot command the terminal.
/// Line ends and tabs are kept.
///
/// ```
/// # use fogline_map as fogline_engine;
/// assert_eq!(fogline_engine::Printable("a\x1b[2J").to_string(), r"a\u{1b}[2J");
/// ```
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for letter in self.0.to_string().chars() {
            let reorders_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if reorders_text || letter.is_control() && !matches!(letter, '\n' | '\t') {
                write!(out, "{}", letter.escape_unicode())?;
            } else {
                out.write_char(letter)?;
            }
        }
        Ok(())
    }
}

/// As `eprintln!`, but [`Printable`], and with no panic where standard error is closed. In a browser it goes to the console.
#[macro_export]
macro_rules! tell {
    ($($message:tt)*) => {
        $crate::terminal::print_line(::std::format_args!($($message)*))
    };
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen(js_namespace = console)]
extern "C" {
    fn log(line: &str);
}

#[doc(hidden)]
pub fn print_line(message: fmt::Arguments) {
    cfg_select! {
        target_family = "wasm" => log(&Printable(message).to_string()),
        _ => _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{}\n", Printable(message)).as_bytes()),
    }
}
