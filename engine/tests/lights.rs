//! Lights on a white floor: their shape, their shadows, and that they neither leak nor crawl.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::map::Layout;
use fogline_engine::{
    Canvas, Cell, Colour, FogLayer, Lattice, Light, Lights, Picture, Rect, Sun, View, Visibility, Vision,
};
use support::Random;
use support::drawing::{draw, screen, steady};
use support::maps::orientations;
use support::pictures::*;

const SIDE: u32 = 256;

pub fn dark() -> Lights {
    Lights::new(uvec2(16, 16), Colour::BLACK)
}

fn floor(canvas: &mut Canvas) {
    canvas.rect(canvas.view().visible(canvas.size()).grown(4.0), Colour::WHITE);
}

fn shot(lights: &Lights, more: impl Fn(&mut Canvas)) -> Picture {
    draw([SIDE; 2], |canvas| canvas.lit(lights, |canvas| (floor(canvas), more(canvas)).1))
}

fn under(lights: &Lights, light: Light) -> Picture {
    shot(lights, |canvas| canvas.light(&light))
}

fn red(picture: &Picture, at: impl Into<Vec2>) -> u8 {
    let at = at.into();
    picture[(at.x as u32, at.y as u32)].0[0]
}

fn falloff(share: f32) -> f32 {
    (1.0 - share * share).max(0.0).powi(2) / (1.0 + 2.0 * share * share)
}

#[test]
fn a_surface_shows_its_colour_times_the_ambient_light_and_the_lights_added_up() {
    let mut lights = Lights::new(uvec2(16, 16), Colour::hex(0x204080));
    assert_same(&shot(&lights, |_| {}), &paint(SIDE, SIDE, |_, _| [32, 64, 128, 255]), 0, "ambient");
    lights.all = [(100.0, 0xff0000), (150.0, 0xffff00)]
        .map(|(x, hue)| Light::new(vec2(x, 128.0), 110.0).colour(Colour::hex(hue)))
        .into();
    let found = shot(&lights, |canvas| canvas.rect(canvas.bounds(), Colour::hex(0x646464)));
    let expected = paint(SIDE, SIDE, |x, y| {
        let [left, right] =
            [100.0, 150.0].map(|own| falloff(vec2(x as f32 + 0.5 - own, y as f32 - 127.5).length() / 110.0));
        [0.125 + left + right, 0.251 + right, 0.502, 2.55].map(|light| (100.0 * light).round() as u8)
    });
    assert_same(&found, &expected, 2, "two lights");
}

#[test]
fn a_cone_shines_only_where_it_points() {
    let picture = under(&dark(), Light::new(Vec2::splat(128.0), 120.0).cone(FRAC_PI_2, 1.0));
    assert!(red(&picture, (128.0, 170.0)) > 120);
    assert_eq!([(128.0, 90.0), (170.0, 170.0), (90.0, 128.0)].map(|at| red(&picture, at)), [0; 3]);
}

/// The open cells that join `start` by their sides.
fn room_of(start: Cell, lattice: Lattice, is_wall: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let (mut room, mut next) = (vec![start], 0);
    while let Some(&cell) = room.get(next) {
        for other in lattice.neighbours(cell) {
            if !is_wall(other) && !room.contains(&other) {
                room.push(other);
            }
        }
        next += 1;
    }
    room
}

#[test]
fn no_pixel_outside_a_sealed_room_has_any_light_in_any_orientation_or_view() {
    let (mut random, mut screen) = (Random::new(17), screen());
    for orientation in orientations() {
        let layout = Layout::new(orientation, uvec2(24, 16), 20);
        let (middle, lattice) = (Cell::new(10, 10), layout.lattice());
        for round in 0..6 {
            // The walls of the ring touch only at their corners, on a grid of squares.
            let mut lights = Lights::new(layout, Colour::BLACK);
            for cell in Cell::all(uvec2(21, 21)).filter(|&cell| cell != middle) {
                lights.occluders.set_wall(cell, lattice.steps(cell, middle) == 4 || random.below(7) == 0);
            }
            let room = room_of(middle, lattice, |cell| lights.occluders.is_wall(cell));
            for _ in 0..3 {
                let cell = room[random.below(room.len() as u32) as usize];
                let corner = layout.corners(cell).nth(random.below(4) as usize).unwrap();
                let at = layout.centre(cell).lerp(corner, random.between(0.0, 0.99));
                lights.all.push(Light::new(at, 400.0).intensity(3.0).softness(random.between(0.0, 0.1)));
            }
            let view = View::new(layout.centre(middle) + random.offset(9.0), [1.0, 0.63, 2.0][round % 3]);
            let (view, size) =
                (view.turned(if round < 3 { 0.0 } else { random.between(0.0, 6.0) }), UVec2::splat(SIDE));
            let picture = screen.picture(size, |canvas| (canvas.set_view(view), canvas.lit(&lights, floor)).1).unwrap();
            let may_be_lit = |world: Vec2| {
                let cell = layout.cell_at(world);
                lights.occluders.is_wall(cell) && lattice.steps(cell, middle) <= 5 || room.contains(&cell)
            };
            for (x, y, _) in picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != BLACK) {
                let world = view.to_world(vec2(x as f32, y as f32) + 0.5, size);
                let around = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|step| world + 0.05 * step);
                assert!(around.into_iter().any(may_be_lit), "{orientation:?}, round {round}: ({x}, {y}) is lit");
            }
            assert!(picture.pixels().any(|pixel| pixel.0 == WHITE), "{orientation:?}, round {round}");
        }
    }
}

#[test]
fn a_wall_is_lit_all_over_and_its_shadow_softens_with_distance() {
    let mut lights = dark();
    lights.occluders.set_wall(Cell::new(5, 8), true);
    let light = Light::new(vec2(24.0, 136.0), 600.0).softness(0.01);
    let (open, picture) = (under(&dark(), light.clone()), under(&lights, light));
    assert!(Cell::block(Cell::new(80, 128), Cell::new(95, 143)).all(|pixel| red(&picture, pixel.centre()) > 230));
    assert_eq!(red(&picture, (96.0, 136.0)), 0);
    let penumbra = |x: u32| (0..SIDE).filter(|&y| (10..open[(x, y)].0[0] - 10).contains(&picture[(x, y)].0[0])).count();
    assert!(penumbra(240) > 2 * penumbra(104), "{} and {}", penumbra(240), penumbra(104));
}

#[test]
fn a_light_in_a_wall_shines_from_one_face_and_in_a_pillar_all_round() {
    let mut lights = dark();
    lights.occluders.set_wall(Cell::new(8, 8), true);
    let sides = |lights: &Lights, y: f32| {
        let picture = under(lights, Light::new(vec2(136.0, y), 100.0));
        [110.0, 160.0].map(|y| red(&picture, (136.0, y)) > 0)
    };
    assert_eq!(sides(&lights, 136.0), [true, true]);
    (0..16).for_each(|x| lights.occluders.set_wall(Cell::new(x, 8), true));
    assert_eq!(
        [128.0, 131.0, 136.0, 144.0].map(|y| sides(&lights, y)),
        [[true, false], [true, false], [false, true], [false, true]]
    );
}

#[test]
fn polygons_lines_and_things_that_move_cast_shadows() {
    let square = [(100.0, 110.0), (120.0, 110.0), (120.0, 146.0), (100.0, 146.0)].map(Vec2::from);
    let light = Light::new(vec2(40.0, 128.0), 300.0).softness(0.01);
    let [mut polygon, mut line, mut halves] = [(); 3].map(|()| dark());
    polygon.occluders.add_polygon(&square);
    line.occluders.add_line(&square[1..3]);
    let [top, bottom] = [square[0], square[3]].map(|corner| corner + 10.0 * Vec2::X);
    halves.occluders.add_polygon(&[square[0], top, bottom, square[3]]);
    halves.occluders.add_polygon(&[top, square[1], square[2], bottom]);
    let [joined, whole] = [&halves, &polygon]
        .map(|lights| under(lights, light.clone()))
        .map(|picture| paint(SIDE, 16, |x, y| picture[(x, 120 + y)].0));
    assert_same(&joined, &whole, 1, "shapes that share a side are one");
    let moving = shot(&dark(), |canvas| (canvas.light(&light), canvas.occluder_polygon(&square)).1);
    let round = shot(&dark(), |canvas| (canvas.occluder(vec2(110.0, 128.0), 18.0), canvas.light(&light)).1);
    for (case, picture) in
        [under(&polygon, light.clone()), under(&line, light.clone()), moving, round].iter().enumerate()
    {
        assert!(red(picture, (104.0, 128.0)) > 180 && red(picture, (160.0, 40.0)) > 80, "{case}");
        assert_eq!(red(picture, (if case < 2 { 121.0 } else { 140.0 }, 128.0)), 0, "{case}");
    }
}

#[test]
fn the_suns_shadows_have_one_length_and_spare_the_tops_of_walls() {
    let mut lights = Lights::new(uvec2(16, 16), Colour::hex(0x202020));
    lights.sun = Some(Sun::new(Colour::hex(0x808080), vec2(40.0, 20.0)));
    Cell::block(Cell::new(3, 3), Cell::new(6, 6)).for_each(|cell| lights.occluders.set_wall(cell, true));
    let picture = shot(&lights, |_| {});
    for (at, light) in
        [((80, 80), 160), ((47, 80), 160), ((113, 90), 32), ((100, 114), 32), ((125, 116), 32), ((158, 100), 160)]
    {
        assert_pixel(&picture, at, [light, light, light, 255]);
    }
}

fn pillars() -> Lights {
    let mut lights = dark();
    Cell::all(uvec2(40, 40))
        .filter(|cell| cell.x % 5 == 2 && cell.y % 4 == 1)
        .for_each(|cell| lights.occluders.set_wall(cell, true));
    lights.sun = Some(Sun::new(Colour::hex(0x303030), vec2(30.0, 22.0)));
    lights.all = [(-20.0, 40.0), (200.0, 130.0), (330.0, 290.0)].map(|at| Light::new(at.into(), 180.0)).into();
    lights
}

#[test]
fn the_light_stays_on_the_world_as_the_camera_moves_and_in_split_screen() {
    let (lights, mut screen) = (pillars(), screen());
    let from = |corner: Vec2, canvas: &mut Canvas| {
        canvas.set_view(View::pinning(corner, Vec2::ZERO, 1.0, canvas.size()));
        canvas.lit(&lights, floor);
    };
    let whole = screen.picture(uvec2(400, 400), |canvas| from(Vec2::ZERO, canvas)).unwrap();
    let corners = [uvec2(1, 0), uvec2(37, 91), uvec2(130, 143)];
    let split = screen.picture(uvec2(3 * 200, 200), |canvas| {
        for (part, corner) in canvas.bounds().columns(3).zip(corners) {
            canvas.viewport(part, |canvas| from(corner.as_vec2(), canvas));
        }
    });
    let expected = paint(600, 200, |x, y| whole[(corners[x as usize / 200] + uvec2(x % 200, y)).into()].0);
    assert_same(&split.unwrap(), &expected, 2, "split screen");
}

#[test]
fn a_dim_light_does_not_band() {
    let picture = under(&dark(), Light::new(vec2(0.0, 128.0), 400.0).intensity(0.1));
    let column = |x: u32| (120..136).map(|y| f32::from(picture[(x, y)].0[0])).sum::<f32>() / 16.0;
    assert!((1..SIDE).all(|x| (column(x) - column(x - 1)).abs() < 0.6));
}

#[test]
fn what_is_out_of_sight_under_fog_changes_no_pixel() {
    let mut vision = Vision::new(Lattice::Square, uvec2(16, 16));
    vision.add_viewer(Cell::block(Cell::new(0, 0), Cell::new(7, 15)));
    let mut fog = FogLayer::new(&vision, uvec2(16, 16)).unwrap();
    Cell::block(Cell::new(8, 0), Cell::new(11, 15)).for_each(|cell| fog.set(cell, Visibility::Explored));
    fog.advance(1.0);
    let with = |more: &dyn Fn(&mut Canvas)| {
        draw([SIDE; 2], |canvas| {
            canvas.lit(&dark(), |canvas| {
                (floor(canvas), canvas.light(&Light::new(vec2(100.0, 60.0), 150.0)), more(canvas)).1
            });
            canvas.fog(&fog);
        })
    };
    let (plain, lamp) = (with(&|_| {}), |x: f32| Light::new(vec2(x, 200.0), 200.0));
    let sparks = |x: f32| fogline_engine::Emitter::new(vec2(x, 200.0)).rate(200.0).additive();
    let hidden = with(&|canvas| {
        canvas.light(&lamp(129.0));
        canvas.light(&lamp(200.0).landmark());
        canvas.occluder(vec2(135.0, 60.0), 6.0);
        canvas.particles(&sparks(130.0));
    });
    assert!(hidden == plain);
    for shown in
        [with(&|canvas| canvas.light(&lamp(150.0).landmark())), with(&|canvas| canvas.particles(&sparks(110.0)))]
    {
        assert!(shown != plain);
    }
}

#[test]
fn animation_is_a_smooth_function_of_the_time() {
    let at = |frame: u32| Duration::from_secs(frame.into()) / 240;
    let flame = Light::new(Vec2::ZERO, 9.0).flicker(0.4, 1);
    let levels: Vec<_> = (0..2400).map(|frame| flame.intensity_at(at(frame))).collect();
    assert!(levels.iter().all(|level| (0.6..=1.0).contains(level)) && levels.iter().any(|&level| level < 0.72));
    assert!(levels.array_windows().all(|[a, b]| (a - b).abs() < 0.02));
    assert_ne!(levels[9], flame.flicker(0.4, 2).intensity_at(at(9)));
    let beacon =
        Light::new(vec2(5.0, 0.0), 9.0).pulse(0.5, 2.0).path([Vec2::ZERO, vec2(30.0, 0.0), vec2(30.0, 40.0)], 40.0);
    assert_eq!([0, 240, 480].map(|frame| beacon.intensity_at(at(frame))), [1.0, 0.5, 1.0]);
    assert_eq!(
        [0, 240, 720].map(|frame| beacon.position_at(at(frame))),
        [vec2(5.0, 0.0), vec2(35.0, 10.0), vec2(5.0, 0.0)]
    );
}

#[test]
fn any_number_of_lights_takes_two_draws_and_a_frame_with_none_pays_nothing() {
    let plain = steady([SIDE; 2], floor);
    for count in [1, 2000] {
        let mut lights = pillars();
        (lights.sun, lights.all) =
            (None, (0..count).map(|index| Light::new(Vec2::splat(index as f32 / 8.0), 60.0)).collect());
        assert_eq!(steady([SIDE; 2], |canvas| canvas.lit(&lights, floor)).draws, plain.draws + 2);
    }
    let mut screen = screen();
    screen.draw(UVec2::splat(SIDE), |canvas| canvas.lit(&pillars(), floor)).unwrap();
    let after = screen.draw(UVec2::splat(SIDE), floor).unwrap();
    assert_eq!((after.draws, after.upload_bytes), (plain.draws, plain.upload_bytes));
}

#[test]
fn absurd_values_and_zooms_neither_panic_nor_fail() {
    let mut lights = pillars();
    for odd in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30, 1e-30] {
        let light = Light::new(Vec2::splat(50.0), 70.0);
        lights.all.extend([
            Light::new(Vec2::splat(odd), 50.0),
            Light::new(Vec2::ONE, odd),
            light.clone().intensity(odd),
        ]);
        lights.all.extend([
            light.clone().softness(odd).flicker(odd, 0).pulse(odd, odd),
            light.cone(odd, odd).path([Vec2::splat(odd)], odd),
        ]);
        lights.occluders.add_polygon(&[Vec2::ZERO, Vec2::splat(odd), Vec2::X]);
    }
    let mut screen = screen();
    for (zoom, centre) in [(1e-6, 0.0), (0.01, 0.0), (0.2, 1e7), (1.0, 1e12), (500.0, 40.0), (1e6, 40.0)] {
        let drawn = screen.draw(UVec2::splat(SIDE), |canvas| {
            canvas.set_view(View::new(Vec2::splat(centre), zoom));
            canvas.lit(&lights, |canvas| {
                (canvas.occluder(Vec2::NAN, 3.0), canvas.rect(Rect::new(Vec2::ZERO, Vec2::ONE), Colour::WHITE))
            });
        });
        drawn.unwrap();
    }
}

#[test]
fn what_has_a_clear_view_of_a_light_is_not_shaded_however_near_that_is_to_a_wall() {
    let (mut random, mut screen) = (Random::new(5), screen());
    for round in 0..30 {
        // A wall of each kind, all left of x = 128, and a light just right of that.
        let (mut lights, y) = (dark(), random.between(100.0, 150.0));
        let corners = [(128.0, 112.0), (128.0, 144.0), (110.0, 144.0), (110.0, 112.0)].map(Vec2::from);
        match round % 4 {
            0 => lights.occluders.set_wall(Cell::new(7, 8), true),
            1 => lights.occluders.add_line(&corners[..2]),
            2 => lights.occluders.add_polygon(&corners),
            _ => lights.occluders.add_thing(&corners, vec2(119.0, 144.0)),
        }
        let light = Light::new(vec2(128.0 + random.between(1.0, 20.0), y), 500.0).softness(random.between(0.0, 0.2));
        let [open, found] = [&dark(), &lights].map(|lights| {
            screen
                .picture(UVec2::splat(SIDE), |canvas| {
                    canvas.lit(lights, |canvas| (floor(canvas), canvas.light(&light)).1)
                })
                .unwrap()
        });
        // From here, the wall's end hides no part of the flame.
        let right = |picture: &Picture| paint(96, 48, |x, row| picture[(160 + x, y as u32 - 24 + row)].0);
        assert_same(&right(&found), &right(&open), 1, format_args!("round {round}, {light:?}"));
    }
}

#[test]
fn nothing_leaks_where_a_line_meets_a_cell() {
    let mut lights = dark();
    (0..8).for_each(|y| lights.occluders.set_wall(Cell::new(8, y), true));
    lights.occluders.add_line(&[vec2(128.0, 128.0), vec2(128.0, 900.0)]);
    for at in [(110.0, 128.0), (100.0, 100.0), (60.0, 170.0), (118.0, 140.0)] {
        let picture = under(&lights, Light::new(at.into(), 300.0).intensity(4.0));
        assert!(lit_bounds(&picture)[2] < 144, "{at:?}: {:?}", lit_bounds(&picture));
    }
}

#[test]
fn one_players_fog_leaves_anothers_lights_alone() {
    let (mut lights, blind) = (dark(), Vision::new(Lattice::Square, uvec2(16, 16)));
    lights.all.push(Light::new(Vec2::splat(64.0), 50.0));
    let fog = FogLayer::new(&blind, uvec2(16, 16)).unwrap();
    let picture = draw([SIDE, 128], |canvas| {
        for (player, half) in canvas.bounds().columns(2).enumerate() {
            canvas.viewport(half, |canvas| (canvas.lit(&lights, floor), (player == 1).then(|| canvas.fog(&fog))));
        }
    });
    assert!(red(&picture, (64.0, 64.0)) > 200);
}
