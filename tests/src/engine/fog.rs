use fogline::sim::Random;
use fogline_engine::glam::{UVec2, uvec2};
use fogline_engine::{Cell, Colour, FogLayer, Grid, Offscreen, Picture, Visibility, Vision};

use crate::support::pictures::*;

/// Odd, so that a pixel lies on each cell's centre.
const CELL: u32 = 9;

fn over_white(screen: &mut Offscreen, fog: &FogLayer, size: UVec2) -> Picture {
    let picture = screen.picture(size * CELL, |canvas| {
        canvas.set_background(Colour::WHITE);
        canvas.fog(fog);
    });
    picture.unwrap()
}

fn alpha_at(picture: &Picture, cell: Cell) -> u8 {
    255 - picture[(cell.x as u32 * CELL + CELL / 2, cell.y as u32 * CELL + CELL / 2)][0]
}

#[test]
fn walking_viewers_equal_a_full_recount_in_the_counts_and_on_the_screen() {
    let (size, mut random, mut screen) = (uvec2(50, 37), Random::new(1), screen());
    let mut vision = Vision::new(size);
    let mut fog = FogLayer::new(&vision, UVec2::splat(CELL)).unwrap();
    // Three start on one cell, and one sees whole chunks.
    let mut viewers = [(3, [5, 5]), (3, [5, 5]), (3, [5, 5]), (3, [49, 0]), (15, [24, 24])]
        .map(|(radius, cell)| (radius, Cell::from(cell)));
    viewers.iter().for_each(|&(radius, cell)| vision.add_viewer(cell.disc(radius)));
    let mut seen = Grid::filled(size, false);
    for step in 0..200 {
        let recount = Grid::from_fn(size, |cell| {
            let sees = |&(radius, at): &(u16, Cell)| {
                at.coordinates().distance_squared(cell.coordinates()) <= i32::from(radius).pow(2)
            };
            let visible = viewers.iter().any(sees);
            seen[cell] |= visible;
            [Visibility::Unseen, Visibility::Explored, Visibility::Visible]
                [usize::from(seen[cell]) + usize::from(visible)]
        });
        assert_eq!(Grid::from_fn(size, |cell| vision.get(cell)), recount, "step {step}");
        fog.follow(&vision);
        vision.forget_changes();
        if step % 25 == 0 {
            fog.advance(0.25);
            let picture = over_white(&mut screen, &fog, size);
            for cell in Cell::all(size) {
                assert!(
                    alpha_at(&picture, cell).abs_diff([255, 128, 0][recount[cell] as usize]) <= 1,
                    "{cell}, step {step}"
                );
            }
        }
        for (radius, at) in &mut viewers {
            let to = at.offset(random.below(3) as i32 - 1, random.below(3) as i32 - 1);
            vision.move_viewer(std::mem::replace(at, to), to, *radius);
        }
    }
}

#[test]
fn edges_are_soft_also_where_they_reach_into_a_clear_chunk() {
    let size = uvec2(32, 1);
    let mut vision = Vision::new(size);
    vision.add_viewer((0..16).map(|x| Cell::new(x, 0)));
    let picture = over_white(&mut screen(), &FogLayer::new(&vision, UVec2::splat(CELL)).unwrap(), size);
    let ramp: Vec<u8> = (0..=CELL).map(|step| picture[(15 * CELL + CELL / 2 + step, 4)][0]).collect();
    assert_eq!((ramp[0], ramp[CELL as usize]), (255, 0));
    assert!(ramp.windows(2).all(|pair| pair[0] > pair[1] && pair[0] - pair[1] < 50), "{ramp:?}");
}

#[test]
fn a_change_fades_for_a_quarter_of_a_second_and_turns_back_without_a_jump() {
    let (size, cell, mut screen) = (uvec2(3, 3), Cell::new(1, 1), screen());
    let mut fog = FogLayer::new(&Vision::new(size), UVec2::splat(CELL)).unwrap();
    for (change, seconds, alpha) in [
        (Visibility::Visible, 0.0, 255),
        (Visibility::Visible, 0.125, 128),
        (Visibility::Visible, 0.0625, 64),
        (Visibility::Explored, 0.0, 64),
        (Visibility::Explored, 0.125, 96),
        (Visibility::Explored, 0.125, 128),
        (Visibility::Explored, 9.0, 128),
    ] {
        fog.set(cell, change);
        fog.advance(seconds);
        let found = alpha_at(&over_white(&mut screen, &fog, size), cell);
        assert!(found.abs_diff(alpha) <= 1, "{found}, not {alpha}");
    }
}
