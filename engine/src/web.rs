//! What only a browser has. On a desktop these do nothing, so a game needs no `cfg`.
//!
//! A game that ends in [`launch`](crate::launch) and reads and writes through [`files`](crate::files) runs in a browser as it is.

use serde_json::{Value, json};

/// Whether the program is built for a browser.
pub const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// Hands the player a file, as a download.
pub fn download(name: &str, bytes: &[u8]) {
    post_bytes("download", json!([name]), bytes);
}

/// Opens the browser's file chooser. What is chosen comes as [dropped files](crate::Frame::dropped_files). Browsers allow it only
/// just after a click or a key.
pub fn choose_files() {
    post("chooseFiles", json!([]));
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen(js_namespace = fogline)]
extern "C" {
    #[wasm_bindgen(js_name = post)]
    fn post_to_page(name: &str, arguments: &str, bytes: &[u8]);
}

/// Calls one of the commands in `web/page.js`.
pub(crate) fn post(name: &str, arguments: Value) {
    post_bytes(name, arguments, &[]);
}

/// Calls a command of the page with `bytes` after its other arguments.
pub(crate) fn post_bytes(name: &str, arguments: Value, bytes: &[u8]) {
    cfg_select! {
        target_family = "wasm" => post_to_page(name, &arguments.to_string(), bytes),
        _ => _ = (name, arguments, bytes),
    }
}
