//! The profiler's figures for each named layer and each draw, and hiding them.

use fogline_engine::glam::{UVec2, Vec2, uvec2, vec2};
use fogline_engine::profile::{BatchEnd, FrameProfile, LayerCost, Timing};
use fogline_engine::{
    Canvas, Cell, Colour, FogLayer, Gpu, Lattice, MapStyle, Offscreen, Picture, Rect, Sheet, Sprite, SpriteSet,
    TextStyle, TileLayer, View, Vision,
};
use support::drawing::screen;
use support::maps::{COLOURS, layer, project, tmx};
use support::pictures::*;

const SIZE: UVec2 = uvec2(64, 48);

fn profiled(gpu: &Gpu) -> Offscreen {
    let mut screen = Offscreen::new(gpu);
    screen.renderer().profiler().set_timing(Timing::CpuAndGpu);
    screen
}

fn frame_of(screen: &mut Offscreen, draw: impl FnOnce(&mut Canvas)) -> FrameProfile {
    screen.draw(SIZE, draw).unwrap();
    screen.renderer().gpu().wait().unwrap();
    screen.renderer().profiler().collect();
    screen.renderer().profiler().frames().last().unwrap().clone()
}

fn counted(draw: impl FnOnce(&mut Canvas)) -> FrameProfile {
    frame_of(&mut profiled(&Gpu::noop().unwrap()), draw)
}

fn names(frame: &FrameProfile) -> Vec<&str> {
    frame.layers.iter().map(|layer| &*layer.name).collect()
}

fn square(canvas: &mut Canvas, x: f32, colour: [u8; 4]) {
    canvas.rect(Rect::new(vec2(x, 0.0), Vec2::splat(8.0)), Colour(colour));
}

#[test]
fn a_maps_layers_have_their_names_share_a_cache_and_each_has_its_own_cost_of_filling_that() {
    let sparse: String = (0..16 * 12).map(|cell| if cell % 48 == 0 { "2," } else { "0," }).collect();
    let content =
        format!("{COLOURS}{}{}", layer(r#"name="ground""#, &"1,3,".repeat(96)), layer(r#"name="trees""#, &sparse));
    let (map, mut screen) = (project().map(tmx(16, 12, "", &content)), profiled(&Gpu::headless().unwrap()));
    let draw = |canvas: &mut Canvas| {
        canvas.set_smoothing(false);
        canvas.set_view(View::from_corner(2.0, SIZE));
        canvas.map(&map);
    };
    let first = frame_of(&mut screen, draw);
    assert_eq!(names(&first), ["ground", "trees", "ground + trees"]);
    let [ground, trees, cache] = &first.layers[..] else { unreachable!() };
    assert!(cache.is_cache && cache.members == [ground.name.clone(), trees.name.clone()]);
    assert!(ground.quads >= 48.0 && trees.quads < ground.quads / 10.0 && trees.quads > 0.0, "{first:?}");
    assert!(
        [ground, trees].iter().all(|layer| layer.fill_ms > Some(0.0) && layer.fill_ms == layer.gpu_ms),
        "{first:?}"
    );

    let second = frame_of(&mut screen, draw);
    let [ground, _, cache] = &second.layers[..] else { unreachable!() };
    assert_eq!((ground.gpu_ms, ground.draws, cache.fill_ms, cache.pixels), (Some(0.0), 0.0, None, Some(64.0 * 48.0)));
    assert_eq!(
        second.passes().map(|(layer, pass)| (layer, pass.name)).collect::<Vec<_>>(),
        [("ground + trees", "tiles")]
    );
    assert_eq!(names(&frame_of(&mut screen, |canvas| canvas.named("world", draw))), ["world"]);
}

#[test]
fn each_draw_says_why_it_ended() {
    let (sheet, fog) =
        (swatches(8, &[RED]), FogLayer::new(&Vision::new(Lattice::Square, uvec2(2, 2)), UVec2::splat(8)).unwrap());
    let frame = counted(|canvas| {
        square(canvas, 0.0, RED);
        canvas.set_view(View::from_corner(2.0, SIZE));
        square(canvas, 0.0, RED);
        canvas.set_clip(Some(Rect::new(Vec2::ZERO, Vec2::splat(40.0))));
        square(canvas, 0.0, RED);
        canvas.set_smoothing(false);
        square(canvas, 0.0, RED);
        canvas.fog(&fog);
        canvas.sprites(&sheet, vec![Sprite::new(0, Vec2::ONE); 5000]);
        square(canvas, 0.0, RED);
        canvas.named("last", |canvas| square(canvas, 0.0, RED));
    });
    let expected = {
        use BatchEnd::*;
        [Offscreen, View, Clip, Smoothing, Kind, Call, Pipeline, Profiler, Frame]
    };
    assert_eq!(frame.draws.iter().map(|draw| draw.ended).collect::<Vec<_>>(), expected);
    assert_eq!((frame.stats.draws, frame.draws[6].quads, &*frame.draws[8].layer), (9, 5000, "last"));
}

#[test]
fn pixels_are_the_area_of_the_quads_inside_the_clip() {
    let sheet = swatches(8, &[RED]);
    let mut set = SpriteSet::new(&sheet);
    set.insert(Sprite::new(0, vec2(0.0, 20.0)));
    let pixels = |draw: &dyn Fn(&mut Canvas)| LayerCost::total(&counted(draw).layers).pixels.unwrap().round();
    let middle = SIZE.as_vec2() / 2.0;
    assert_eq!(
        pixels(&|canvas| canvas.sprites(&sheet, [middle, middle, Vec2::ZERO].map(|at| Sprite::new(0, at)))),
        144.0
    );
    assert_eq!(
        pixels(&|canvas| canvas.sprite(&sheet, Sprite::new(0, Vec2::ZERO).scale(Vec2::splat(2.0)).rotation(0.7))),
        64.0
    );
    assert_eq!(pixels(&|canvas| canvas.sprite_set(&set, 1.0)), 32.0);
    // A shape has half a pixel more all round, for its soft edge.
    assert_eq!(pixels(&|canvas| canvas.rect(Rect::around(middle, vec2(9.0, 19.0)), Colour::WHITE)), 200.0);
    let turned_and_clipped = |canvas: &mut Canvas| {
        canvas.set_view(View::new(Vec2::ZERO, 20.0).turned(0.8));
        canvas.set_clip(Some(Rect::new(Vec2::ONE, vec2(30.0, 10.0))));
        canvas.sprite(&sheet, Sprite::new(0, Vec2::ZERO));
    };
    assert_eq!(pixels(&turned_and_clipped), 300.0);
}

/// Calls of every kind in a random order, under random names.
struct Jumble {
    sheet: Sheet,
    tiles: [TileLayer; 2],
    set: SpriteSet,
    fog: FogLayer,
}

impl Jumble {
    const NAMES: [&str; 3] = ["a", "b", "c"];

    fn new() -> Self {
        let sheet = swatches(8, &[RED, GREEN, BLUE, WHITE]);
        let sparse = |step| {
            TileLayer::from_fn(&sheet, uvec2(8, 6), |Cell { x, y }| ((x + y) % step == 0).then_some(step as u32))
        };
        let mut set = SpriteSet::new(&sheet);
        set.insert(Sprite::new(3, vec2(24.0, 24.0)));
        let fog = FogLayer::new(&Vision::new(Lattice::Square, uvec2(2, 2)), UVec2::splat(8)).unwrap();
        Self { tiles: [2, 3].map(|step| sparse(step).unwrap()), set, fog, sheet }
    }

    /// Leaves out the calls that are named `without`.
    fn draw(&self, canvas: &mut Canvas, seed: u64, without: &str) {
        for &[what, name, x, y] in noise(24, 1, seed).as_chunks::<4>().0 {
            let (name, at) = (Self::NAMES[usize::from(name) % 3], vec2((x % 32).into(), (y % 32).into()));
            let call = |canvas: &mut Canvas| match what % 10 {
                _ if name == without => {}
                0 | 1 => canvas.tiles(&self.tiles[usize::from(what % 2)]),
                2 => canvas.fog(&self.fog),
                3 => canvas.sprite_set(&self.set, 1.0),
                4 => canvas.circle(at, 7.0, Colour([x, y, what, 255])),
                5 => canvas.text("Ag", at, TextStyle::new(12.0, Colour::WHITE)),
                6 => canvas.sprites(&self.sheet, [at, at + 3.0].map(|at| Sprite::new(u32::from(x % 4), at))),
                _ => canvas.sprite(&self.sheet, Sprite::new(u32::from(y % 4), at).scale(Vec2::splat(2.0))),
            };
            canvas.named(name, call);
        }
    }
}

#[test]
fn names_change_no_picture_and_the_layers_add_up_to_the_frame() {
    let (jumble, mut plain, mut timed) = (Jumble::new(), screen(), profiled(&Gpu::headless().unwrap()));
    for seed in 0..40 {
        let draw = |canvas: &mut Canvas| jumble.draw(canvas, seed, "");
        let frame = frame_of(&mut timed, draw);
        let (total, stats) = (LayerCost::total(&frame.layers), frame.stats);
        let expected = [stats.draws.into(), stats.instances, stats.upload_bytes].map(|count| count as f64);
        assert_eq!([total.draws, total.quads, total.upload_bytes], expected, "seed {seed}");
        let passes: f64 = frame.passes().map(|(_, pass)| pass.time.as_secs_f64() * 1e3).sum();
        assert!((total.gpu_ms.unwrap() - passes).abs() < 1e-6, "seed {seed}");
        assert_same(&timed.picture(SIZE, draw).unwrap(), &plain.picture(SIZE, draw).unwrap(), 1, seed);
    }
}

#[test]
fn a_hidden_layer_is_as_if_the_game_had_not_drawn_it_and_stays_in_the_list() {
    let (jumble, mut plain, mut hiding) = (Jumble::new(), screen(), screen());
    hiding.renderer().profiler().set_hidden("b", true);
    for seed in 0..40 {
        let without = plain.picture(SIZE, |canvas| jumble.draw(canvas, seed, "b")).unwrap();
        assert_same(&hiding.picture(SIZE, |canvas| jumble.draw(canvas, seed, "")).unwrap(), &without, 1, seed);
    }
    let mut screen = profiled(&Gpu::noop().unwrap());
    screen.renderer().profiler().set_hidden("sprites", true);
    let frame = frame_of(&mut screen, |canvas| square(canvas, 0.0, RED));
    assert_eq!((names(&frame), frame.stats.draws), (vec!["sprites"], 0));
}

#[test]
fn names_cost_no_draw_while_the_profiler_is_off_and_sorted_layers_share_theirs() {
    let sheet = swatches(8, &[RED]);
    let map = project().map(tmx(2, 2, "", &format!("{COLOURS}{}", layer(r#"name="trees""#, "1,1,1,1"))));
    let hero = |canvas: &mut Canvas| canvas.named("hero", |canvas| canvas.sprite(&sheet, Sprite::new(0, Vec2::ONE)));
    let frame = counted(|canvas| canvas.map_with(&map, MapStyle::default(), |canvas, _| hero(canvas)));
    assert_eq!(
        (names(&frame), frame.layers[2].quads, frame.layers[2].is_cache),
        (vec!["hero", "trees", "hero + trees"], 5.0, false)
    );

    let many = |canvas: &mut Canvas| {
        (0..2000).for_each(|unit| canvas.named(&unit.to_string(), |canvas| square(canvas, 0.0, RED)))
    };
    assert_eq!(screen().draw(SIZE, many).unwrap().draws, 1);
    let frame = counted(many);
    assert!(frame.stats.draws < 300 && frame.layers.len() < 300 && LayerCost::total(&frame.layers).quads == 2000.0);
}

#[test]
fn a_limit_steps_through_the_frames_draws() {
    let mut screen = profiled(&Gpu::headless().unwrap());
    let mut after = |limit| -> Picture {
        screen.renderer().profiler().set_draw_limit(limit);
        let squares = [("red", 0.0, RED), ("green", 8.0, GREEN), ("blue", 16.0, BLUE)];
        let draw = |canvas: &mut Canvas| {
            for (name, x, colour) in squares {
                canvas.named(name, |canvas| square(canvas, x, colour));
            }
        };
        screen.picture(SIZE, draw).unwrap()
    };
    for (limit, expected) in [(Some(0), [BLACK; 3]), (Some(2), [RED, GREEN, BLACK]), (None, [RED, GREEN, BLUE])] {
        let picture = after(limit);
        assert_eq!([4, 12, 20].map(|x| picture[(x, 4)].0), expected);
    }
}

#[test]
fn what_happens_once_is_named_in_its_frame_alone() {
    let mut screen = profiled(&Gpu::noop().unwrap());
    let sheets = [(); 3].map(|()| Sheet::whole(Picture::new(2048, 2048)).unwrap());
    let effect = fogline_engine::Effect::new("glow", "fn shade(pixel: Pixel) -> vec4f { return vec4f(1.0); }").unwrap();
    let draw = |canvas: &mut Canvas| {
        sheets.iter().for_each(|sheet| canvas.sprite(sheet, Sprite::new(0, Vec2::ZERO)));
        canvas.effect(&effect, Rect::new(Vec2::ZERO, Vec2::ONE), Default::default());
    };
    let events: Vec<_> = frame_of(&mut screen, draw).events.into_iter().map(|event| event.what).collect();
    let sheet = "uploaded a sheet of 2048×2048";
    assert_eq!(events, [sheet, sheet, sheet, "grew the atlas to 4 pages", "compiled a pipeline of glow"]);
    assert!(frame_of(&mut screen, draw).events.is_empty());
}
