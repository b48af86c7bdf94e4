//! Plays a film with macroquad: only the tiles in view, from one texture, in batches as large as it allows.

use std::time::{Duration, Instant};

use macroquad::prelude::*;
use peer_scenes::{CELLS_OF_FOG, EMPTY, Film, Player, SCREEN, SHEET_GRID, Shot, TILE, TITLE};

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
        draw_tiles(film, shot, &sheet, shown);

        order.clear();
        order.extend(shot.places.iter().copied().map(Vec2::from).zip(shot.frames.iter().copied()));
        // Unstable, and by bits, which is the fastest sort that the standard library has. No y is negative.
        order.sort_unstable_by_key(|(at, _)| at.y.to_bits());
        order.iter().for_each(|&(at, frame)| draw_frame(&sheet, frame, at - SIDE / 2.0));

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

fn draw_tiles(film: &Film, shot: &Shot, sheet: &Texture2D, shown: Vec2) {
    let corner = Vec2::from(shot.corner);
    let [first, end] = [(corner / SIDE).floor(), ((corner + shown) / SIDE).ceil()]
        .map(|cell| cell.as_uvec2().min(UVec2::splat(film.side)));
    for layer in &film.layers {
        for y in first.y..end.y {
            for x in first.x..end.x {
                let frame = layer[(y * film.side + x) as usize];
                if frame != EMPTY {
                    draw_frame(sheet, frame, uvec2(x, y).as_vec2() * SIDE);
                }
            }
        }
    }
}

fn draw_frame(sheet: &Texture2D, frame: u8, corner: Vec2) {
    let start = uvec2(u32::from(frame) % SHEET_GRID[0], u32::from(frame) / SHEET_GRID[0]).as_vec2() * SIDE;
    let source = Some(Rect::new(start.x, start.y, SIDE, SIDE));
    draw_texture_ex(sheet, corner.x, corner.y, WHITE, DrawTextureParams { source, ..Default::default() });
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
