//! Plays a film with macroquad: only the tiles in view, from one texture, in batches as large as it allows.

use std::time::{Duration, Instant};

use macroquad::prelude::*;
use peer_scenes::{CELLS_OF_FOG, EMPTY, Film, Player, SCREEN, SHEET_GRID, Shot, TILE, TITLE, TREE, WATER};

const SIDE: f32 = TILE as f32;
/// Its indices have 16 bits.
const QUADS_IN_A_DRAW: usize = 16_000;

fn conf() -> macroquad::conf::Conf {
    let mut window = Conf { window_title: TITLE.into(), ..Default::default() };
    [window.window_width, window.window_height] = SCREEN.map(|side| side as i32);
    (window.sample_count, window.platform.swap_interval) = (0, Some(0));
    macroquad::conf::Conf {
        miniquad_conf: window,
        default_filter_mode: FilterMode::Nearest,
        draw_call_vertex_capacity: 4 * QUADS_IN_A_DRAW,
        draw_call_index_capacity: 6 * QUADS_IN_A_DRAW,
        ..Default::default()
    }
}

#[macroquad::main(conf)]
async fn main() {
    let mut player = Player::from_arguments();
    let sheet = Texture2D::from_file_with_format(&player.film.sheet, Some(ImageFormat::Png));
    sheet.set_filter(if player.film.is_filtered { FilterMode::Linear } else { FilterMode::Nearest });
    let trees = (!player.film.trees.is_empty())
        .then(|| Texture2D::from_file_with_format(&player.film.trees, Some(ImageFormat::Png)));
    let mut alphas = Image::gen_image_color(CELLS_OF_FOG[0] as u16, CELLS_OF_FOG[1] as u16, BLACK);
    let fog = Texture2D::from_image(&alphas);
    fog.set_filter(FilterMode::Linear);
    let (mut own_time, mut order) = (Duration::ZERO, Vec::new());
    loop {
        player.advance(|| own_time);
        let (start, film, shot) = (Instant::now(), &player.film, player.shot());
        let shown = UVec2::from(SCREEN).as_vec2() / shot.zoom;
        set_camera(&Camera2D { target: shot.centre().into(), zoom: 2.0 / shown, ..Default::default() });
        if film.layers.is_empty() {
            stretch(&sheet, shot.corner.into(), shown);
        }
        draw_tiles(film, shot, (&sheet, trees.as_ref()), shown);

        order.clear();
        order.extend(shot.places.iter().copied().map(Vec2::from).zip(0u32..));
        // Unstable, and by bits, which is the fastest sort that the standard library has. No y is negative.
        order.sort_unstable_by_key(|(at, _)| at.y.to_bits());
        order.iter().for_each(|&(at, index)| draw_sprite(film, shot, &sheet, at, index as usize));

        if !shot.fog.is_empty() {
            alphas.get_image_data_mut().iter_mut().zip(&shot.fog).for_each(|(texel, &alpha)| texel[3] = alpha);
            fog.update(&alphas);
            stretch(&fog, IVec2::from(shot.first_cell_of_fog()).as_vec2() * SIDE, fog.size() * SIDE);
        }
        // Its uploads and its calls to GL come after this, and are not counted as its own.
        own_time += start.elapsed();
        next_frame().await;
    }
}

fn draw_tiles(film: &Film, shot: &Shot, (sheet, trees): (&Texture2D, Option<&Texture2D>), shown: Vec2) {
    let (corner, side) = (Vec2::from(shot.corner), film.cell as f32);
    for (index, layer) in film.layers.iter().enumerate() {
        let trees = trees.filter(|_| film.is_tree_layer(index));
        let size = if trees.is_some() { TREE.into() } else { Vec2::splat(side) };
        // A tile stands on the bottom left of its cell.
        let overhang = size - side;
        let [first, end] =
            [((corner - overhang * Vec2::X) / side).floor(), ((corner + shown + overhang * Vec2::Y) / side).ceil()]
                .map(|cell| cell.as_uvec2().min(UVec2::splat(film.side)));
        for y in first.y..end.y {
            for x in first.x..end.x {
                let frame = match layer[(y * film.side + x) as usize] {
                    EMPTY => continue,
                    WATER if index == 0 => shot.water,
                    frame => frame,
                };
                let (at, source) = (uvec2(x, y).as_vec2() * side - overhang * Vec2::Y, Some(source(frame, size, size)));
                draw_texture_ex(
                    trees.unwrap_or(sheet),
                    at.x,
                    at.y,
                    WHITE,
                    DrawTextureParams { source, ..Default::default() },
                );
            }
        }
    }
}

fn draw_sprite(film: &Film, shot: &Shot, sheet: &Texture2D, at: Vec2, index: usize) {
    let side = Vec2::splat(SIDE);
    let mut look = DrawTextureParams { source: Some(source(shot.frames[index], side, side)), ..Default::default() };
    let Some(figure) = film.figures.get(index) else {
        return draw_texture_ex(sheet, at.x - SIDE / 2.0, at.y - SIDE / 2.0, WHITE, look);
    };
    let colour = |[r, g, b]: [u8; 3]| Color::from_rgba(r, g, b, 255);
    let corner = at - side * figure.scale / 2.0;
    (look.dest_size, look.rotation) = (Some(side * figure.scale), figure.rotation + shot.spin);
    draw_texture_ex(sheet, corner.x, corner.y, colour(figure.tint), look);
    if film.has_labels {
        for mark in figure.marks() {
            let (corner, source) =
                (at + Vec2::from(mark.corner), Some(source(mark.frame, side, mark.source_size.into())));
            let look = DrawTextureParams { source, dest_size: Some(mark.size.into()), ..Default::default() };
            draw_texture_ex(sheet, corner.x, corner.y, colour(mark.tint), look);
        }
    }
}

/// The top left `size` pixels of a frame.
fn source(frame: u8, frame_size: Vec2, size: Vec2) -> Rect {
    let start = uvec2(u32::from(frame) % SHEET_GRID[0], u32::from(frame) / SHEET_GRID[0]).as_vec2() * frame_size;
    Rect::new(start.x, start.y, size.x, size.y)
}

fn stretch(texture: &Texture2D, corner: Vec2, size: Vec2) {
    draw_texture_ex(
        texture,
        corner.x,
        corner.y,
        WHITE,
        DrawTextureParams { dest_size: Some(size), ..Default::default() },
    );
}
