//! A recorded scene, which every engine draws, and its file format.

use std::io;
use std::path::Path;

pub const SCREEN: [u32; 2] = [1920, 1080];
pub const TILE: u32 = 16;
/// The columns and rows of the sheet.
pub const SHEET_GRID: [u32; 2] = [16, 4];
/// In a layer, a cell with no tile.
pub const EMPTY: u8 = 255;
/// Enough to cover the screen, with one to spare all round.
pub const CELLS_OF_FOG: [u32; 2] = [SCREEN[0] / TILE + 3, SCREEN[1] / TILE + 4];

/// All that a scene shows, worked out beforehand, so that no engine pays for the game's rules.
#[derive(Default)]
pub struct Film {
    /// A PNG. In a film with no layers, it is stretched over the screen.
    pub sheet: Vec<u8>,
    /// The map's side, in cells.
    pub side: u32,
    /// From the back: each cell's frame, in reading order.
    pub layers: Vec<Vec<u8>>,
    pub shots: Vec<Shot>,
}

/// One frame. Lengths are in world pixels, with y down.
pub struct Shot {
    /// What is at the top left of the screen.
    pub corner: [f32; 2],
    pub zoom: f32,
    /// Each sprite's middle and its frame, in no order.
    pub places: Vec<[f32; 2]>,
    pub frames: Vec<u8>,
    /// The alphas of [`CELLS_OF_FOG`], from [`first_cell_of_fog`](Self::first_cell_of_fog) on, or none.
    pub fog: Vec<u8>,
}

impl Shot {
    pub fn first_cell_of_fog(&self) -> [i32; 2] {
        self.corner.map(|pixel| (pixel / TILE as f32).floor() as i32 - 1)
    }

    /// What is at the middle of the screen.
    pub fn centre(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.corner[axis] + SCREEN[axis] as f32 / 2.0 / self.zoom)
    }
}

impl Film {
    /// The file lasts for one run, and is only a row of parts, each after its length.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut file = Vec::new();
        let mut part = |bytes: &[u8]| file.extend((bytes.len() as u32).to_le_bytes().iter().chain(bytes));
        let floats = |floats: &[f32]| floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>();
        part(&self.sheet);
        part(&floats(&[self.side as f32, self.layers.len() as f32, self.shots.len() as f32]));
        self.layers.iter().for_each(|layer| part(layer));
        for shot in &self.shots {
            part(&floats(&[shot.corner[0], shot.corner[1], shot.zoom]));
            part(&floats(shot.places.as_flattened()));
            part(&shot.frames);
            part(&shot.fog);
        }
        std::fs::write(path, file)
    }

    pub fn load(path: &Path) -> io::Result<Self> {
        let mut file = io::BufReader::new(std::fs::File::open(path)?);
        let mut part = || {
            let mut length = [0; 4];
            io::Read::read_exact(&mut file, &mut length)?;
            let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
            io::Read::read_exact(&mut file, &mut bytes).map(|()| bytes)
        };
        let floats = |bytes: Vec<u8>| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>();
        let (sheet, counts) = (part()?, floats(part()?));
        let layers = (0..counts[1] as usize).map(|_| part()).collect::<io::Result<_>>()?;
        let shots = (0..counts[2] as usize).map(|_| {
            let (view, places) = (floats(part()?), floats(part()?).as_chunks().0.to_vec());
            Ok(Shot { corner: [view[0], view[1]], zoom: view[2], places, frames: part()?, fog: part()? })
        });
        Ok(Self { sheet, side: counts[0] as u32, layers, shots: shots.collect::<io::Result<_>>()? })
    }
}
