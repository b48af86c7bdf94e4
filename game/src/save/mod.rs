//! The games' files: scenes (saved games) and scenarios (scripts and recordings). It knows no particular game.

mod best_times;
mod details;
mod folders;
mod listing;
mod recorder;
mod saver;
mod scenario;
pub mod scene;
mod slot;
mod writing;

pub use best_times::BestTimes;
pub use details::Details;
pub use folders::own_folder;
pub use listing::{SaveFile, Standing, document, game_named_in, list};
pub use recorder::{Recorder, StartFile};
pub use saver::{Job, Outcome, SaveReason, Saver, Snapshot};
pub use scenario::{Player, Replay, Scenario, Step, Team, Troop, Verb, changed_rule_warning, in_cells, outside};
pub use slot::{Fingerprint, Format, Slot, keep_earlier};
