//! Where the player's files are.

use std::path::PathBuf;

use fogline_engine::web::IN_BROWSER;

/// The program's folder inside one of the user's, such as `dirs::data_dir`. A browser has one for everything.
pub fn own_folder(users: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    if IN_BROWSER { Some("/storage".into()) } else { Some(users()?.join("fogline")) }
}
