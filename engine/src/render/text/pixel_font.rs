//! Turns a sheet of letters into a TrueType font in memory, so that it is shaped, wrapped and shown in egui as any other.

use std::collections::BTreeMap;

use fogline_map::picture::Sheet;

/// Font units for each pixel.
const UNIT: i32 = 32;
const MOST_SIDE: u32 = 128;

/// A run of ink in one row: its row, its first column, and the one past its last.
type Run = [i32; 3];

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

fn longs(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_be_bytes()).collect()
}

/// A frame's ink, moved against its left edge.
fn ink(sheet: &Sheet, frame: u32, background: Option<[u8; 4]>) -> Vec<Run> {
    let ((start, size), mut runs) = (sheet.bounds(frame), Vec::<Run>::new());
    for (y, x) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (y, x))) {
        let pixel = sheet.picture()[(start.x + x, start.y + y)].0;
        let (x, y) = (x as i32, y as i32);
        match runs.last_mut() {
            _ if pixel[3] < 128 || background == Some(pixel) => {}
            Some([row, _, end]) if (*row, *end) == (y, x) => *end += 1,
            _ => runs.push([y, x, x + 1]),
        }
    }
    let left = runs.iter().map(|run| run[1]).min().unwrap_or(0);
    runs.into_iter().map(|[row, start, end]| [row, start - left, end - left]).collect()
}

/// An entry of the `glyf` table, with a rectangle for each run.
fn outline(runs: &[Run], baseline: i32) -> Vec<u8> {
    let corners = runs.iter().flat_map(|&[row, start, end]| {
        let top = baseline - row;
        [[start, top - 1], [start, top], [end, top], [end, top - 1]].map(|corner| corner.map(|own| own * UNIT))
    });
    let corners: Vec<[i32; 2]> = corners.collect();
    let Some(low) = corners.iter().copied().reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]) else { return Vec::new() };
    let high = corners.iter().fold(low, |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
    let ends: Vec<i32> = (0..runs.len() as i32).map(|run| 4 * run + 3).collect();
    let steps = |axis: usize| {
        let mut last = 0;
        words(
            &corners.iter().map(|corner| corner[axis] - std::mem::replace(&mut last, corner[axis])).collect::<Vec<_>>(),
        )
    };
    let header = words(&[runs.len() as i32, low[0], low[1], high[0], high[1]]);
    // No instructions, and then a flag for each point that says it is on the curve.
    [header, words(&ends), words(&[0]), vec![1; corners.len()], steps(0), steps(1)].concat()
}

pub(super) fn truetype(sheet: &Sheet, letters: &str) -> Result<Vec<u8>, String> {
    let (size, count, most) = (sheet.frame_size(), letters.chars().count(), sheet.frame_count().min(60_000));
    if size.max_element() > MOST_SIDE {
        return Err(format!("has frames of {}×{} pixels, and the limit is {MOST_SIDE} a side", size.x, size.y));
    } else if count > most as usize {
        return Err(format!("lists {count} letters, but its sheet gives only {most}"));
    }
    let is_opaque = (0..sheet.frame_count()).all(|frame| sheet.is_opaque(frame));
    let background = is_opaque.then(|| sheet.picture()[(0, 0)].0);
    let mut inks: BTreeMap<char, Vec<Run>> = BTreeMap::new();
    for (letter, frame) in letters.chars().zip(0..) {
        inks.entry(letter).or_insert_with(|| ink(sheet, frame, background));
    }
    inks.entry(' ').or_default();
    let (width, height) = (size.x as i32, size.y as i32);
    // Letters with no descender show where the baseline is.
    let baseline = "HEIx0".chars().find_map(|letter| Some(inks.get(&letter)?.last()?[0] + 1)).unwrap_or(height);
    let (last_column, last_row) = ((width - 2).max(0), baseline - 1);
    let sides = (1..last_row).flat_map(|row| [[row, 0, 1], [row, last_column, last_column + 1]]);
    let missing: Vec<Run> = sides.chain([0, last_row].map(|row| [row, 0, last_column + 1])).collect();

    let (mut glyf, mut loca, mut hmtx) = (Vec::new(), vec![0], Vec::new());
    for runs in [&missing].into_iter().chain(inks.values()) {
        glyf.extend(outline(runs, baseline));
        loca.push(glyf.len());
        hmtx.extend([runs.iter().map(|run| run[2] + 1).max().unwrap_or((width + 1) / 2) * UNIT, 0]);
    }
    let groups: Vec<usize> =
        inks.keys().zip(1..).flat_map(|(&letter, glyph)| [letter as usize, letter as usize, glyph]).collect();
    let (glyphs, ascent, descent) = (inks.len() as i32 + 1, baseline * UNIT, (baseline - height) * UNIT);
    // One Unicode table, of format 12.
    let cmap =
        [words(&[0, 1, 0, 4, 0, 12, 12, 0]), longs(&[16 + 4 * groups.len(), 0, inks.len()]), longs(&groups)].concat();
    // Its version, magic number and size, two empty dates, its box, and then long offsets in `loca`.
    let head = [
        &[1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, height * UNIT][..],
        &[0; 8],
        &[0, descent, width * UNIT, ascent, 0, 0, 2, 1, 0],
    ];
    // A pixel between lines.
    let hhea = [&[1, 0, ascent, descent, UNIT, (width + 1) * UNIT][..], &[0; 11], &[glyphs]];
    Ok(joined(&[
        (b"cmap", cmap),
        (b"glyf", glyf),
        (b"head", words(&head.concat())),
        (b"hhea", words(&hhea.concat())),
        (b"hmtx", words(&hmtx)),
        (b"loca", longs(&loca)),
        (b"maxp", words(&[0, 0x5000, glyphs])),
        (b"name", words(&[0, 0, 6])),
    ]))
}

/// A font file of tables, which are in the order of their tags. Nothing reads the checksums.
fn joined(tables: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let (mut directory, mut data) = (words(&[1, 0, tables.len() as i32, 0, 0, 0]), Vec::new());
    for (tag, table) in tables {
        directory.extend(*tag);
        directory.extend(longs(&[0, 12 + 16 * tables.len() + data.len(), table.len()]));
        data.extend(table);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    [directory, data].concat()
}
