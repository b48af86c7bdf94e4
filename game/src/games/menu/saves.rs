//! Every game's saves, the newest first. Each is read only when it comes into view.

use std::cmp::Reverse;
use std::time::SystemTime;

use fogline_engine::Sheet;
use fogline_engine::image::imageops::thumbnail;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Request;
use crate::games::preview::PREVIEW_SIZE;
use crate::games::{GAMES, Mode, Setup};
use crate::save::{self, SaveFile};

pub(super) struct ListedSave {
    pub file: SaveFile,
    /// Until it is read, the game whose folder it is in.
    pub game: Mode,
    pub date: String,
    pub summary: String,
    pub picture: Option<Sheet>,
    pub is_read: bool,
}

#[derive(Default)]
pub(super) struct Saves(Option<Vec<ListedSave>>);

impl Saves {
    /// `setup` is how the program was started.
    pub fn all(&mut self, setup: &Setup) -> &mut [ListedSave] {
        self.0.get_or_insert_with(|| {
            let mut all = Vec::new();
            for &game in GAMES {
                let Ok(folder) = setup.for_game(game).save_folder() else { continue };
                all.extend(save::list(&folder, game.save_names).into_iter().map(|file| ListedSave::new(file, game)));
            }
            all.sort_by_cached_key(|save| Reverse((save.file.saved_at, save.file.path.clone())));
            all
        })
    }

    /// Has them listed afresh.
    pub fn forget(&mut self) {
        self.0 = None;
    }
}

impl ListedSave {
    fn new(file: SaveFile, game: Mode) -> Self {
        Self { date: date(file.saved_at), file, game, summary: String::new(), picture: None, is_read: false }
    }

    pub fn read(&mut self) {
        if std::mem::replace(&mut self.is_read, true) {
            return;
        }
        let contents = self.file.read();
        self.game = GAMES.iter().find(|game| Some(game.name) == contents.game.as_deref()).unwrap_or(&self.game);
        self.summary = contents.details.summary;
        let size = PREVIEW_SIZE / 2;
        self.picture = contents.details.picture.and_then(|full| Sheet::whole(thumbnail(&*full, size.x, size.y)).ok());
    }

    pub fn resume(&mut self, setup: &Setup) -> Request {
        self.read();
        Request::Start(setup.resuming(self.game, self.file.path.clone()).into())
    }
}

/// In the player's time zone.
fn date(time: SystemTime) -> String {
    let Ok(time) = Timestamp::try_from(time) else { return "No date".into() };
    // A browser knows the offset, which spares the site a database of zones.
    #[cfg(target_family = "wasm")]
    let zone = {
        let minutes_behind = js_sys::Date::new(&(time.as_millisecond() as f64).into()).get_timezone_offset();
        jiff::tz::Offset::from_seconds(-60 * minutes_behind as i32).map_or(TimeZone::UTC, TimeZone::fixed)
    };
    #[cfg(not(target_family = "wasm"))]
    let zone = TimeZone::system();
    time.to_zoned_datetime(zone).strftime("%-d %b %Y, %H:%M").to_string()
}
