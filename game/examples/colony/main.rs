//! A whole small game: two colonists in split screen hold out against 300 bugs. Its files reload as they are saved.

use fogline::nav::{Corners, Costs, FlowField, Footprint};
use fogline::sim::{Body, Crowd, Random, steering::seek};
use fogline_engine::glam::{Vec2, Vec4, uvec2, vec2};
use fogline_engine::map::Walls;
use fogline_engine::*;
use serde::{Deserialize, Serialize};

const BUGS: usize = 300;
/// Each breed's tag in the sheet, its radius in cells, its cells in a tick, and its health.
const BREEDS: [(&str, f32, f32, f32); 3] =
    [("mite", 0.2, 0.04, 2.0), ("grub", 0.3, 0.028, 4.0), ("brute", 0.8, 0.02, 30.0)];
const PLAYERS: [(&str, Colour); 2] = [("first", Colour::hex(0xffc070)), ("second", Colour::hex(0xa0e0ff))];
const KEYS: [[Key; 4]; 2] =
    [[Key::KeyA, Key::KeyD, Key::KeyW, Key::KeyS], [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown]];
const FEET: Vec2 = vec2(0.5, 26.0 / 32.0);
const INK: Colour = Colour::hex(0x1a1426);
const SAVE: &str = "colony-save.json";

/// All that comes from files.
struct Assets {
    map: Map,
    walls: Obstacles,
    /// The ground as each breed finds it. For the smallest it is the map's own.
    costs: [Costs; 3],
    nests: Vec<Vec2>,
    creatures: Aseprite,
    items: Sheet,
    atmosphere: Atmosphere,
    font: Font,
    dissolve: Material,
    effects: [Effect; 2],
}

fn load_assets(bloom: &Target) -> Result<Assets, Error> {
    let file = |name: &str| asset!("examples/colony").join(name);
    let (map, walls) = (Map::load(file("colony.tmx"))?, Walls::named(["walls"]));
    let costs = Costs::new(map.weights(&walls)?.grid, Corners::Keep);
    let (creatures, mut dissolve) = (Aseprite::load(file("creatures.json"))?, Material::load(file("dissolve.wgsl"))?);
    for tag in BREEDS.map(|breed| breed.0).into_iter().chain(["first", "second", "burst"]) {
        creatures.animation(tag)?;
    }
    let mut effects = [Effect::load(file("blur.wgsl"))?, Effect::load(file("finish.wgsl"))?];
    effects[1].set("bloom", bloom)?;
    dissolve.set("ember", Colour::hex(0xffd060))?;
    let (letters, nests) = (Sheet::cut(picture::load(file("font.png"))?, uvec2(6, 10))?, map.objects());
    Ok(Assets {
        walls: Obstacles::new(&map, &walls)?,
        costs: BREEDS.map(|breed| Footprint::of(breed.1).costs(&costs)),
        nests: nests
            .filter(|own| map.class_of(own) == "nest")
            .map(|own| map.layout().to_ground(own.position))
            .collect(),
        items: Sheet::spaced(picture::load(file("items.png"))?, uvec2(16, 16), 0, 1)?,
        atmosphere: Atmosphere::of(&map)?,
        font: Font::from_sheet("Colony", &letters, &String::from_iter(' '..='~'))?,
        map,
        creatures,
        dissolve,
        effects,
    })
}

#[derive(Default, Serialize, Deserialize)]
struct Player {
    name: String,
    at: Vec2,
    step: Vec2,
    wounds: f32,
    /// The end of the last shot, and its tick.
    shot: (Vec2, u32),
}

#[derive(Serialize, Deserialize)]
struct Bug {
    body: Body,
    breed: usize,
    name: String,
    health: f32,
    hit_at: u32,
}

impl AsMut<Body> for Bug {
    fn as_mut(&mut self) -> &mut Body {
        &mut self.body
    }
}

/// The whole state of the rules, which is also the saved game.
#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    tick: u32,
    random: Random,
    players: [Player; 2],
    bugs: Vec<Bug>,
    dying: Vec<Bug>,
    crystals: u32,
}

impl State {
    fn new(map: &Map, names: [&str; 2]) -> Self {
        let start = |index: usize| map.object_named(PLAYERS[index].0).map_or(map.bounds().centre(), |own| own.position);
        let players = [0, 1].map(|index| Player { name: names[index].into(), at: start(index), ..Player::default() });
        Self { version: 1, tick: 60, random: Random::new(7), players, bugs: vec![], dying: vec![], crystals: 30 }
    }

    fn hatch(&mut self, assets: &Assets) {
        let (random, breed) = (&mut self.random, usize::from(!self.bugs.len().is_multiple_of(3)));
        let breed = if random.below(25) == 0 { 2 } else { breed };
        let (radius, nest) = (BREEDS[breed].1, *random.pick(&assets.nests));
        let body = Body::at(assets.costs[0].refuge(nest + random.offset(3.0), radius)).with_radius(radius);
        let name = [["Gr", "Sk", "Z", "Kr", "V", "Th"], ["a", "i", "o", "u", "e", "y"], ["k", "x", "b", "z", "l", "n"]];
        let name = name.map(|parts| *random.pick(&parts)).concat();
        self.bugs.push(Bug { body, breed, name, health: BREEDS[breed].3, hit_at: 0 });
    }

    /// Each bug follows the flow field of the nearer player, over ground that its body fits.
    fn chase(&mut self, assets: &Assets, crowd: &mut Crowd) {
        let prey = self.players.each_ref().map(|player| assets.map.layout().to_ground(player.at));
        let fields = [0, 1, 2].map(|breed: usize| {
            let (footprint, costs) = (Footprint::of(BREEDS[breed].1), &assets.costs[breed]);
            prey.map(|at| FlowField::new(costs, footprint.nearest_open(costs, at)?))
        });
        for Bug { body, breed, .. } in &mut self.bugs {
            let (at, footprint) = (body.position, Footprint::of(body.radius));
            let nearer = usize::from(at.distance(prey[1]) < at.distance(prey[0]));
            let way = fields[*breed][nearer].as_ref().zip(footprint.nearest_open(&assets.costs[*breed], at));
            let crumbs = way
                .into_iter()
                .flat_map(|(field, cell)| field.breadcrumbs(cell).take(8).map(|own| footprint.place(own)));
            let aim = crumbs.filter(|&crumb| assets.costs[0].is_clear(at, crumb, body.radius)).last();
            (body.pace, body.wish) = (BREEDS[*breed].2, seek(at, aim.unwrap_or(prey[nearer]), BREEDS[*breed].2));
            self.players[nearer].wounds += if at.distance(prey[nearer]) < body.radius + 0.4 { 0.001 } else { 0.0 };
        }
        crowd.step(&assets.costs[0], &mut self.bugs);
    }

    /// Hurts the nearest `count` bugs that a player has a clear line to.
    fn shoot(&mut self, assets: &Assets, index: usize, count: usize, harm: f32) {
        let (player, place) = (&mut self.players[index], |bug: &Bug| assets.map.layout().to_world(bug.body.position));
        let is_target =
            |bug: &&mut Bug| place(bug).distance(player.at) < 90.0 && assets.walls.ray(player.at, place(bug)).is_none();
        let mut targets: Vec<&mut Bug> = self.bugs.iter_mut().filter(is_target).collect();
        targets.sort_by(|a, b| place(a).distance(player.at).total_cmp(&place(b).distance(player.at)));
        for bug in targets.into_iter().take(count) {
            (bug.health, bug.hit_at, player.shot) = (bug.health - harm, self.tick, (place(bug), self.tick));
        }
        let dead = self.bugs.extract_if(.., |bug| bug.health <= 0.0);
        self.dying.extend(dead.inspect(|_| self.crystals += 1));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Act {
    Walk(usize, Way),
    Settings,
    Inventory,
}

struct Colony {
    assets: Live<Assets>,
    state: State,
    crowd: Crowd,
    actions: Actions<Act>,
    cameras: [PixelCamera; 2],
    /// The scene, and its bloom.
    targets: [Target; 2],
    bloom: f32,
    menu: Option<Act>,
    notice: String,
    speaker: Speaker,
    zap: Sound,
}

impl Game for Colony {
    fn tick(&mut self, input: &Input) {
        for act in self.actions.presses(input).into_iter().filter(|act| !matches!(act, Act::Walk(..))) {
            (self.menu, self.notice) = (self.menu.xor(Some(act)), String::new());
        }
        let (state, assets) = (&mut self.state, &*self.assets);
        if self.menu.is_some() {
            return;
        }
        state.tick += 1;
        while state.bugs.len() < BUGS && !assets.nests.is_empty() {
            state.hatch(assets);
        }
        state.chase(assets, &mut self.crowd);
        for index in 0..2 {
            let (player, ways) = (&mut state.players[index], Way::ALL.map(|way| Act::Walk(index, way)));
            player.step =
                assets.walls.slide(Figure::circle(player.at, 4.0), self.actions.direction(input, ways) * 1.3).moved;
            player.at += player.step;
            if state.tick >= player.shot.1 + 6 {
                state.shoot(assets, index, 1, 1.0);
            }
            if state.players[index].shot.1 == state.tick {
                self.speaker.play_panned(&self.zap, 0.2, index as f32 - 0.5);
            }
        }
        state.dying.retain(|bug| state.tick < bug.hit_at + 30);
        if state.players.iter().any(|player| player.wounds >= 1.0) {
            self.notice = format!("Overrun after {} seconds. Try again!", state.tick / 60);
            (*state, self.menu) =
                (State::new(&assets.map, state.players.each_ref().map(|own| &own.name[..])), Some(Act::Settings));
        }
    }

    fn draw(&mut self, frame: &mut Frame) {
        self.assets.refresh();
        frame.set_font(&self.assets.font);
        let ([scene, bloom], [blur, finish]) = (self.targets.clone(), self.assets.effects.clone());
        frame.draw_to(&scene, |frame| {
            for (index, half) in frame.bounds().columns(2).enumerate() {
                frame.viewport(half, |frame| self.draw_world(frame, index));
            }
        });
        frame.draw_to(&bloom, |frame| frame.effect(&blur.reading(&scene), frame.bounds(), Vec4::ZERO));
        frame.effect(&finish.reading(&scene), frame.bounds(), Vec4::X * self.bloom);
        self.draw_interface(frame);
    }
}

fn bar(canvas: &mut Canvas, middle: Vec2, size: Vec2, share: f32, colour: Colour) {
    let whole = Rect::around(middle, size);
    canvas.rect(whole.grown(size.y / 2.0), INK);
    canvas.rect(Rect::new(whole.min, size * vec2(share.max(0.0), 1.0)), colour);
}

impl Colony {
    fn draw_world(&mut self, frame: &mut Frame, viewer: usize) {
        let (State { tick, players, bugs, dying, .. }, assets) = (&self.state, &*self.assets);
        let (behind, Aseprite { sheet, tags, .. }) =
            (if self.menu.is_some() { 0.0 } else { 1.0 - frame.blend() }, &assets.creatures);
        let since = |start: u32| (tick.saturating_sub(start) as f32 - behind).max(0.0) / 60.0;
        let figure = |tag: &str, seconds: f32, at| Sprite::new(tags[tag].frame_at(seconds.into()), at).anchor(FEET);
        let place = |bug: &Bug| assets.map.layout().to_world(bug.body.position - bug.body.moved * behind);
        let feet = players.each_ref().map(|player| player.at - player.step * behind);
        self.cameras[viewer].bounds = Some(assets.map.bounds());
        frame.set_view(self.cameras[viewer].follow(feet[viewer], frame));
        let label = TextStyle::new(5.0, Colour::hex(0xb8acd0)).anchor(vec2(0.5, 1.0)).outline(INK, 0.5);
        frame.lit_map_with(&assets.map, &assets.atmosphere, MapStyle::default(), |canvas, layer| {
            if layer.name != "props" {
                return;
            }
            canvas.sorted(|canvas| {
                for bug in bugs {
                    let (at, (tag, radius, _, health)) = (place(bug), BREEDS[bug.breed]);
                    let sprite = figure(tag, since(0) + bug.name.len() as f32 * 0.13, at).flip_x(bug.body.wish.x < 0.0);
                    canvas.sprite(sheet, sprite.flash(Colour::WHITE, 1.0 - 6.0 * since(bug.hit_at)));
                    canvas.set_lighting(Lighting::Off);
                    let head = at - Vec2::Y * (6.0 + 20.0 * radius);
                    bar(canvas, head, vec2(4.0 + 16.0 * radius, 1.0), bug.health / health, Colour::hex(0xe85868));
                    canvas.text(&bug.name, head - Vec2::Y, label);
                    canvas.set_lighting(Lighting::Standing);
                    canvas.occluder(at, 10.0 * radius);
                }
                canvas.set_lighting(Lighting::Off);
                for bug in dying {
                    let (at, seconds) = (assets.map.layout().to_world(bug.body.position), since(bug.hit_at));
                    let sprite = figure(BREEDS[bug.breed].0, 0.0, at).flip_x(bug.body.wish.x < 0.0);
                    canvas.sprite_with(sheet, sprite, &assets.dissolve, Vec4::X * 2.0 * seconds);
                    canvas.sprite(sheet, figure("burst", seconds, at).tint(Colour::WHITE.faded(1.0 - 2.0 * seconds)));
                }
                for ((player, at), (tag, colour)) in players.iter().zip(feet).zip(PLAYERS) {
                    let (age, walked) = (since(player.shot.1), if player.step == Vec2::ZERO { 0.0 } else { since(0) });
                    let facing = if age < 0.3 { player.shot.0 - at } else { player.step }.x.signum();
                    canvas.sprite(sheet, figure(tag, walked, at).flip_x(facing < 0.0));
                    canvas.set_depth(1, at.y);
                    canvas.line(
                        at + vec2(8.0 * facing, -6.5),
                        player.shot.0 - Vec2::Y * 4.0,
                        1.5,
                        colour.faded(1.3 - 9.0 * age),
                    );
                    canvas.text(&player.name, at - Vec2::Y * 19.0, label.colour(colour));
                    canvas.light(&Light::new(at, 90.0).colour(colour).intensity(1.1));
                }
                canvas.set_lighting(Lighting::Standing);
            });
        });
        let (size, scale) = (frame.size(), frame.scale());
        frame.set_view(View::from_corner(scale, size));
        let (edge, (_, colour)) = (Rect::new(Vec2::ZERO, size.as_vec2() / scale), PLAYERS[viewer]);
        frame.rect(Rect { max: vec2(4.0 * viewer as f32, edge.max.y), ..edge }, INK);
        frame.text(&players[viewer].name, vec2(16.0, 10.0), TextStyle::new(30.0, colour).outline(INK, 3.0));
        bar(frame, vec2(96.0, 52.0), vec2(160.0, 6.0), 1.0 - players[viewer].wounds, colour);
        let hint = ["WASD: walk    I: inventory", "Arrows: walk    Esc: settings"][viewer];
        frame.text(hint, vec2(16.0, edge.max.y - 32.0), TextStyle::new(20.0, Colour::WHITE).outline(INK, 2.0));
        if self.menu.is_none() && players[viewer].shot.1 == *tick {
            frame.rumble(viewer as u8, 0.2, 0.05);
        }
    }

    fn draw_interface(&mut self, frame: &mut Frame) {
        frame.set_ui_font(&self.assets.font);
        let window = |title: &str| egui::Window::new(title).collapsible(false).resizable(false);
        let (mut fullscreen, mut quits) = (frame.window().fullscreen, false);
        frame.ui(|ui| {
            ui.global_style_mut(|style| style.text_styles.values_mut().for_each(|font| font.size = 20.0));
            let (crystal, count) =
                (ui.sprite(&self.assets.items, 0).fit_to_original_size(2.0), self.state.crystals.to_string());
            let purse = window("Crystals").title_bar(false).anchor(egui::Align2::RIGHT_TOP, [-14.0, 14.0]);
            purse.show(ui, |ui| ui.horizontal(|ui| (ui.add(crystal), ui.label(count))));
        });
        let Some(menu) = self.menu else { return };
        frame.menu(|ui| {
            let title = if menu == Act::Inventory { "Inventory" } else { "Settings" };
            window(title).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).show(ui, |ui| {
                if menu == Act::Inventory {
                    return self.inventory(ui);
                }
                ui.horizontal(|ui| {
                    if ui.button("Save").clicked() {
                        self.notice = files::write_json(SAVE, &self.state)
                            .map_or_else(|fault| fault.to_string(), |()| "Saved".into());
                    }
                    if ui.button("Load").clicked() {
                        self.notice = self.load().map_or_else(|fault| fault.to_string(), |()| "Loaded".into());
                    }
                    quits = ui.button("Quit").clicked();
                });
                for player in &mut self.state.players {
                    ui.add(egui::TextEdit::singleline(&mut player.name).char_limit(12).hint_text("Name"));
                }
                ui.add(egui::Slider::new(&mut self.bloom, 0.0..=2.0).step_by(0.1).show_value(false).text("Bloom"));
                ui.checkbox(&mut fullscreen, "Full screen");
                ui.label(&self.notice);
            });
        });
        frame.window().fullscreen = fullscreen;
        if quits {
            frame.quit();
        }
    }

    fn inventory(&mut self, ui: &mut egui::Ui) {
        for (item, text, price) in [(1, "Medkit: heals both", 20), (2, "Shock: hurts all in range", 30)] {
            let picture = ui.sprite(&self.assets.items, item).fit_to_original_size(2.0);
            let button = egui::Button::new((picture, format!("{text}, for {price}"), egui::Atom::grow()))
                .min_size([340.0, 40.0].into());
            if ui.add_enabled(self.state.crystals >= price, button).clicked() {
                (self.state.crystals, self.menu) = (self.state.crystals - price, None);
                for index in 0..2 {
                    match item {
                        1 => self.state.players[index].wounds = 0.0,
                        _ => self.state.shoot(&self.assets, index, BUGS, 8.0),
                    }
                }
            }
        }
    }

    fn load(&mut self) -> Result<(), files::FileError> {
        let state: State = files::read_json(SAVE, "version", 1)?;
        if state.bugs.iter().chain(&state.dying).any(|bug| bug.breed >= BREEDS.len()) {
            return Err(files::FileError::new(SAVE, "it has an unknown breed of bug"));
        }
        self.state = state;
        Ok(())
    }
}

fn load() -> Result<Colony, Error> {
    let (bloom, mut actions) = (Target::new(uvec2(320, 180))?, Actions::default());
    let targets = [Target::screen(), bloom.clone()];
    let assets = Live::load(move || load_assets(&bloom))?;
    for (index, keys) in KEYS.into_iter().enumerate() {
        for (way, key) in Way::ALL.into_iter().zip(keys) {
            actions.bind(Act::Walk(index, way), [key.into(), Pad::LeftStick(way).of(index as u8)]);
        }
    }
    actions.bind(Act::Settings, [Key::Escape]).bind(Act::Settings, [Pad::Start]);
    actions.bind(Act::Inventory, ['i']).bind(Act::Inventory, [Pad::North]);
    let chirp: Vec<f32> =
        (0..1500).map(|sample| ((sample as f32).sqrt() * 9.0).sin() * (1.0 - sample as f32 / 1500.0)).collect();
    Ok(Colony {
        state: State::new(&assets.map, ["Ada", "Bo"]),
        crowd: Crowd::default(),
        cameras: [PixelCamera::new(vec2(300.0, 300.0)); 2],
        bloom: 1.0,
        menu: None,
        notice: String::new(),
        speaker: Speaker::open(),
        zap: Sound::from_samples(22_050, &chirp),
        assets,
        actions,
        targets,
    })
}

fn main() -> Result<(), Error> {
    launch(WindowOptions::new("Colony"), load)
}
