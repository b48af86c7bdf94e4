//! Drawing fog of war: soft edges, fades and incremental updates.

use fogline_engine::glam::{UVec2, Vec2, uvec2};
use fogline_engine::map::{Area, Layout};
use fogline_engine::{
    Canvas, Cell, Colour, FogLayer, Grid, Lattice, Map, Offscreen, Picture, View, Visibility, Vision,
};
use support::Random;
use support::drawing::screen;
use support::maps::orientations;
use support::pictures::assert_same;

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
    let mut vision = Vision::new(Lattice::Square, size);
    let mut fog = FogLayer::new(&vision, UVec2::splat(CELL)).unwrap();
    // Three start on one cell, and one sees whole chunks.
    let mut viewers = [(3, [5, 5]), (3, [5, 5]), (3, [5, 5]), (3, [49, 0]), (15, [24, 24])]
        .map(|(radius, cell)| (radius, Cell::from(cell)));
    viewers.iter().for_each(|&(radius, cell)| vision.add_viewer(Lattice::Square.disc(cell, radius)));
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
            vision.move_disc(std::mem::replace(at, to), to, *radius);
        }
    }
}

#[test]
fn edges_are_soft_also_where_they_reach_into_a_clear_chunk() {
    let size = uvec2(32, 1);
    let mut vision = Vision::new(Lattice::Square, size);
    vision.add_viewer((0..16).map(|x| Cell::new(x, 0)));
    let picture = over_white(&mut screen(), &FogLayer::new(&vision, UVec2::splat(CELL)).unwrap(), size);
    let ramp: Vec<u8> = (0..=CELL).map(|step| picture[(15 * CELL + CELL / 2 + step, 4)][0]).collect();
    assert_eq!((ramp[0], ramp[CELL as usize]), (255, 0));
    assert!(ramp.windows(2).all(|pair| pair[0] > pair[1] && pair[0] - pair[1] < 50), "{ramp:?}");
}

#[test]
fn a_change_fades_for_a_quarter_of_a_second_and_turns_back_without_a_jump() {
    let (size, cell, mut screen) = (uvec2(3, 3), Cell::new(1, 1), screen());
    let mut fog = FogLayer::new(&Vision::new(Lattice::Square, size), UVec2::splat(CELL)).unwrap();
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

#[test]
fn leaving_out_the_clear_parts_never_changes_the_picture() {
    let (size, mut screen, mut foggy) = (uvec2(70, 40), screen(), 0);
    for (seed, orientation) in (0..).zip(orientations().into_iter().flat_map(|orientation| [orientation; 6])) {
        let (mut random, map) = (Random::new(seed), Map::new(orientation, size, uvec2(16, 12)).unwrap());
        let mut vision = Vision::new(map.layout().lattice(), size);
        vision.add_viewer(Cell::all(size));
        let [mut sparse, mut whole] = [(); 2].map(|()| FogLayer::new(&vision, *map.layout()).unwrap());
        // A fade from clear to clear makes every cell count as foggy, and shows nothing.
        for cell in Cell::all(size) {
            [Visibility::Unseen, Visibility::Visible].into_iter().for_each(|visibility| whole.set(cell, visibility));
        }
        let changes: Vec<_> =
            (0..60).map(|_| (random.cell(size), *random.pick(&[Visibility::Unseen, Visibility::Explored]))).collect();
        for fog in [&mut sparse, &mut whole] {
            fog.overhang = seed as u16 % 3;
            changes.iter().for_each(|&(cell, visibility)| fog.set(cell, visibility));
            fog.advance(0.125);
            changes[..20].iter().for_each(|&(cell, _)| fog.set(cell, Visibility::Visible));
            fog.advance(0.0625);
        }
        let centre = map.layout().centre(changes[30].0) + random.offset(20.0);
        let view = View::new(centre, *random.pick(&[0.2, 0.7, 1.0, 2.0])).turned(*random.pick(&[0.0, 0.0, 0.6]));
        let [sparse, whole] = [&sparse, &whole].map(|fog| {
            screen.picture(uvec2(300, 200), |canvas: &mut Canvas| {
                canvas.set_background(Colour::WHITE);
                canvas.set_view(view);
                canvas.fog(fog);
            })
        });
        let (sparse, whole) = (sparse.unwrap(), whole.unwrap());
        assert_same(&sparse, &whole, 2, format!("{orientation:?}, {view:?}"));
        foggy += u32::from(whole.pixels().any(|pixel| pixel.0[0] < 220));
    }
    assert!(foggy as usize >= 5 * orientations().len());
}

#[test]
fn fog_catches_up_however_many_changes_it_has_missed() {
    let (size, mut random, mut screen) = (uvec2(50, 37), Random::new(2), screen());
    let mut vision = Vision::new(Lattice::Square, size);
    let mut fog = FogLayer::new(&vision, UVec2::splat(CELL)).unwrap();
    for moves in [1, 7, 3000, 2] {
        (0..moves).for_each(|turn| vision.set_sight(turn % 2, Lattice::Square.disc(random.cell(size / 2), 3)));
        fog.follow(&vision);
        fog.advance(0.25);
        let fresh = FogLayer::new(&vision, UVec2::splat(CELL)).unwrap();
        assert_same(&over_white(&mut screen, &fog, size), &over_white(&mut screen, &fresh, size), 1, moves);
    }
    assert_eq!(vision.changes_since(0).count(), 50 * 37, "the oldest changes are not kept");
    (0..2).for_each(|viewer| vision.set_sight(viewer, []));
    assert!(Cell::all(size).all(|cell| vision.get(cell) != Visibility::Visible));
    let hexagons = Map::new(*orientations().last().unwrap(), size, uvec2(16, 12)).unwrap();
    assert!(FogLayer::new(&vision, *hexagons.layout()).is_err());
}

#[test]
fn fog_has_each_cells_value_at_its_middle_in_every_orientation() {
    let (size, mut screen) = (uvec2(40, 37), screen());
    for orientation in orientations() {
        let layout = Layout::new(orientation, uvec2(24, 16), size.y);
        let mut vision = Vision::new(layout.lattice(), size);
        vision.add_viewer(layout.lattice().disc(Cell::new(30, 30), 3));
        vision.move_disc(Cell::new(30, 30), Cell::new(33, 31), 3);
        vision.add_viewer(Cell::block(Cell::new(0, 0), Cell::new(17, 17)));
        let (fog, frame) = (FogLayer::new(&vision, layout).unwrap(), layout.bounds(size.into()));
        let picture = screen.picture(frame.size().as_uvec2(), |canvas| {
            canvas.set_background(fogline_engine::Colour::WHITE);
            canvas.set_view(View::pinning(frame.min, Vec2::ZERO, 1.0, canvas.size()));
            canvas.fog(&fog);
        });
        let picture = picture.unwrap();
        for cell in Area::from(size).cells() {
            let expected = match vision.get(cell) {
                Visibility::Unseen => 0,
                Visibility::Explored => 127,
                Visibility::Visible => 255,
            };
            let found = picture[(layout.centre(cell) - frame.min).as_uvec2().into()][0];
            assert!(found.abs_diff(expected) <= 4, "{orientation:?}: {cell} is {found}, not {expected}");
        }
    }
}
