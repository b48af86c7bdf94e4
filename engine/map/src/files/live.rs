//! Hot reload for any value that is made from files.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use web_time::Instant;

use super::{Inputs, Watch};
use crate::error::Error;

/// A value that is loaded again whenever one of its files is saved: a picture, a map, a font, a shader, or all of a game's art.
///
/// It follows every file that the engine reads for it, such as a map's tilesets and their pictures, and any that you read with
/// [`files::read`](super::read). It derefs to the value.
///
/// ```no_run
/// # use fogline_map as fogline_engine;
/// use fogline_engine::{Live, Map};
///
/// let mut map = Live::load(|| Ok(Map::load("forest.tmx")?))?;
/// // In each frame:
/// if map.refresh() {
///     println!("It now has {} layers", map.layers.len());
/// }
/// # Ok::<(), fogline_engine::Error>(())
/// ```
#[doc(alias("hot reload", "asset"))]
pub struct Live<T> {
    value: T,
    load: Box<dyn FnMut() -> Result<T, Error>>,
    files: Vec<PathBuf>,
    watch: Watch,
    last_look: Instant,
    fault: Option<Error>,
}

impl<T> Live<T> {
    /// Calls `load` now, and again after each save.
    pub fn load(mut load: impl FnMut() -> Result<T, Error> + 'static) -> Result<Self, Error> {
        let (value, inputs) = Inputs::read_by(&mut load)?;
        let (files, mut watch): (Vec<_>, _) = (inputs.read.into_iter().collect(), Watch::default());
        watch.set_files(&files);
        Ok(Self { value, load: Box::new(load), files, watch, last_look: Instant::now(), fault: None })
    }

    /// Loads it again if a file has been saved, and says whether the value is new. Call it in each frame: it looks at the
    /// files only every [`Watch::INTERVAL`]. After a fault, which is logged, the last good value stays.
    pub fn refresh(&mut self) -> bool {
        if self.last_look.elapsed() < Watch::INTERVAL {
            return false;
        }
        self.last_look = Instant::now();
        if !self.watch.look() {
            return false;
        }
        let Ok((loaded, inputs)) = Inputs::read_by(|| Ok::<_, std::convert::Infallible>((self.load)()));
        match loaded {
            Ok(value) => (self.value, self.files, self.fault) = (value, Vec::new(), None),
            Err(fault) => {
                log::error!("{fault}");
                self.fault = Some(fault);
            }
        }
        // A load that failed has not reached all the files, so the earlier ones stay.
        self.files.extend(inputs.read);
        self.watch.set_files(&self.files);
        self.fault.is_none()
    }

    /// Why the last save could not be loaded, to show on the screen.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }
}

impl<T> Deref for Live<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Live<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
