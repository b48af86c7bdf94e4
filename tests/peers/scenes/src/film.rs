//! A recorded scene, which every engine draws, and its file format.

use std::io;
use std::path::Path;

pub const SCREEN: [u32; 2] = [1920, 1080];
/// The side of a sprite, and of a cell of fog.
pub const TILE: u32 = 16;
/// The columns and rows of the sheet. Its last row has the ten digits, and then a white frame.
pub const SHEET_GRID: [u32; 2] = [16, 5];
pub const FIRST_DIGIT: u8 = 64;
pub const WHITE_FRAME: u8 = FIRST_DIGIT + 10;
/// The size of a digit, in the top left of its frame.
pub const DIGIT: [f32; 2] = [6.0, 10.0];
/// The size of a frame in the sheet of trees, which has one row.
pub const TREE: [f32; 2] = [64.0, 128.0];
/// In the first layer, the tile that is animated.
pub const WATER: u8 = 0;
pub const LIGHT_RADIUS: f32 = 6.0 * TILE as f32;
/// In a layer, a cell with no tile.
pub const EMPTY: u8 = 255;
/// Enough to cover the screen, with one to spare all round.
pub const CELLS_OF_FOG: [u32; 2] = [SCREEN[0] / TILE + 3, SCREEN[1] / TILE + 4];

/// All that a scene shows, worked out beforehand, so that no engine pays for the game's rules.
#[derive(Default)]
pub struct Film {
    /// A PNG. In a film with no layers, it is stretched over the screen.
    pub sheet: Vec<u8>,
    /// The map's side, in cells, and a cell's, in pixels.
    pub side: u32,
    pub cell: u32,
    /// Whether anything is scaled or turned, and so needs filtering.
    pub is_filtered: bool,
    /// A PNG for the one layer whose tiles are larger than their cells, or nothing, and that layer's index.
    pub trees: Vec<u8>,
    pub tree_layer: usize,
    /// For each sprite, if they are turned.
    pub figures: Vec<Figure>,
    /// Whether each of those has a health bar and a label.
    pub has_labels: bool,
    /// From the back: each cell's frame, in reading order.
    pub layers: Vec<Vec<u8>>,
    /// At night: each light's colour, with its intensity in it; and for each cell, 255 if it is a wall.
    pub lights: Vec<[f32; 3]>,
    pub walls: Vec<u8>,
    pub ambient: [f32; 3],
    pub shots: Vec<Shot>,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub rotation: f32,
    pub scale: f32,
    pub tint: [u8; 3],
    pub health: u8,
}

/// A part of the sheet, stretched over a rectangle that is given from a figure's middle.
pub struct Mark {
    pub frame: u8,
    pub source_size: [f32; 2],
    pub corner: [f32; 2],
    pub size: [f32; 2],
    pub tint: [u8; 3],
}

impl Figure {
    /// Its health bar and the digits of its label. They come from the sprites' own sheet, so that no engine changes texture.
    pub fn marks(self) -> [Mark; 3] {
        let digit = |place: f32, digit: u8| {
            let corner = [place * DIGIT[0] - 6.0, 6.0];
            Mark { frame: FIRST_DIGIT + digit, source_size: DIGIT, corner, size: DIGIT, tint: [255; 3] }
        };
        let size = [0.16 * f32::from(self.health), 2.0];
        let bar =
            Mark { frame: WHITE_FRAME, source_size: [1.0; 2], corner: [-8.0, -11.0], size, tint: [0x40, 0xd0, 0x40] };
        [bar, digit(0.0, self.health / 10), digit(1.0, self.health % 10)]
    }
}

/// One frame. Lengths are in world pixels, with y down.
pub struct Shot {
    /// What is at the top left of the screen.
    pub corner: [f32; 2],
    pub zoom: f32,
    /// The time, and the frame that the water then shows.
    pub seconds: f32,
    pub water: u8,
    /// What is added to each figure's rotation.
    pub spin: f32,
    /// Each sprite's middle and its frame, in no order.
    pub places: Vec<[f32; 2]>,
    pub frames: Vec<u8>,
    pub lights: Vec<[f32; 2]>,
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
    pub fn is_tree_layer(&self, index: usize) -> bool {
        !self.trees.is_empty() && index == self.tree_layer
    }

    /// The file lasts for one run, and is only a row of parts, each after its length.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut file = Vec::new();
        let mut part = |bytes: &[u8]| file.extend((bytes.len() as u32).to_le_bytes().iter().chain(bytes));
        let floats = |floats: &[f32]| floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>();
        part(&self.sheet);
        part(&self.trees);
        let [side, cell] = [self.side, self.cell].map(|count| count as usize);
        let counts = [
            side,
            cell,
            self.layers.len(),
            self.shots.len(),
            self.tree_layer,
            self.is_filtered.into(),
            self.has_labels.into(),
        ];
        part(&floats(&counts.map(|count| count as f32)));
        part(&floats(&self.figures.iter().flat_map(|figure| [figure.rotation, figure.scale]).collect::<Vec<_>>()));
        part(
            &self
                .figures
                .iter()
                .flat_map(|&Figure { tint: [r, g, b], health, .. }| [r, g, b, health])
                .collect::<Vec<_>>(),
        );
        part(&floats(&[&self.ambient, self.lights.as_flattened()].concat()));
        part(&self.walls);
        self.layers.iter().for_each(|layer| part(layer));
        for shot in &self.shots {
            part(&floats(&[shot.corner[0], shot.corner[1], shot.zoom, shot.seconds, shot.water.into(), shot.spin]));
            part(&floats(shot.places.as_flattened()));
            part(&floats(shot.lights.as_flattened()));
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
        let (sheet, trees, counts) = (part()?, part()?, floats(part()?));
        let [side, cell, layers, shots, tree_layer, is_filtered, has_labels] =
            std::array::from_fn(|index| counts[index] as usize);
        let (poses, colours) = (floats(part()?), part()?);
        let figure = |(&[rotation, scale], &[r, g, b, health]): (&[f32; 2], &[u8; 4])| Figure {
            rotation,
            scale,
            tint: [r, g, b],
            health,
        };
        let figures = poses.as_chunks().0.iter().zip(colours.as_chunks().0).map(figure).collect();
        let (colours, walls) = (floats(part()?), part()?);
        let (&ambient, lights) = colours.as_chunks().0.split_first().ok_or(io::ErrorKind::InvalidData)?;
        let layers = (0..layers).map(|_| part()).collect::<io::Result<_>>()?;
        let shots = (0..shots).map(|_| {
            let (view, places) = (floats(part()?), floats(part()?).as_chunks().0.to_vec());
            let lights = floats(part()?).as_chunks().0.to_vec();
            let [x, y, zoom, seconds, water, spin] = std::array::from_fn(|index| view[index]);
            Ok(Shot {
                corner: [x, y],
                zoom,
                seconds,
                water: water as u8,
                spin,
                places,
                lights,
                frames: part()?,
                fog: part()?,
            })
        });
        let (side, cell, shots) = (side as u32, cell as u32, shots.collect::<io::Result<_>>()?);
        let (is_filtered, has_labels) = (is_filtered > 0, has_labels > 0);
        Ok(Self {
            sheet,
            side,
            cell,
            is_filtered,
            trees,
            tree_layer,
            figures,
            has_labels,
            layers,
            lights: lights.into(),
            walls,
            ambient,
            shots,
        })
    }
}
