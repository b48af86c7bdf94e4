//! How a battle starts: its land, its sides and their armies, from flags, a scenario, a Tiled map or a save.

use anyhow::{Result, bail, ensure};
use fogline_engine::files::FileError;
use fogline_engine::glam::Vec2;
use fogline_engine::{Cell, Grid, Lattice, tell};

use super::rules::{Arm, Battle, MOST_RAISED, MOST_TEAMS, Muster, Player, Recruit, Settlement};
use super::session::BattleSession;
use super::{BATTLE, deployment, tiled};
use crate::games::{SendSession, Setup, Started, scenes};
use crate::nav::{BLOCKED, Corners, Costs};
use crate::procgen::art;
use crate::procgen::land::{self, Land, Lie};
use crate::save::scene::{self, KINDS, MapArt, Origin, Scene, SceneUnit, SceneVisuals, State};
use crate::save::{Scenario, StartFile, Team, outside};

const USUAL_ARMY: usize = 32;
/// Each side's units in a great battle, and the most that it may have.
pub const GREAT_ARMY: usize = 5000;
const MOST_UNITS: usize = 4 * GREAT_ARMY;

/// The land, with what it holds at the start.
struct Field {
    scene: Scene,
    origin: Origin,
    lies: Grid<Lie>,
    villages: Vec<Settlement>,
}

pub struct Opened {
    pub battle: Battle,
    field: Field,
    is_resumed: bool,
}

pub fn open(setup: &Setup) -> Result<Opened> {
    let teams = match &setup.scenario {
        Some(scenario) => scenario.teams.clone(),
        None if setup.opponents.is_empty() => None,
        None => {
            Some([Player::Human].iter().chain(&setup.opponents).map(|&player| Team { player, units: None }).collect())
        }
    };
    let key = |own: &'static str, flag| if setup.scenario.is_some() { own } else { flag };
    let count = teams.as_ref().map(Vec::len);
    ensure!(
        count.is_none_or(|count| (2..=MOST_TEAMS).contains(&count)),
        "{}: a battle has from 2 to {MOST_TEAMS} sides",
        key("teams", "--opponent")
    );
    let army = setup.units.or(setup.scenario.as_ref().and_then(|scenario| scenario.army));
    let most = if count > Some(2) || setup.sources.path().is_some() { MOST_RAISED } else { MOST_UNITS / 2 };
    ensure!(
        army.is_none_or(|army| (1..=most).contains(&army)),
        "{}: in this battle a side starts with from 1 to {most} units",
        key("army", "--units")
    );

    let field = Field::load(setup, count.unwrap_or(2), army)?;
    let weights = field.scene.state.weights();
    let saved = field.scene.state.exact.as_ref().filter(|_| teams.is_none() && army.is_none());
    let saved = saved.filter(|_| field.scene.state.game.as_deref() == Some(BATTLE.name));
    let resumed = saved.and_then(|exact| Battle::restore(weights.clone(), field.lies.clone(), exact));
    let resumed = resumed.filter(|battle| pieces(battle).agrees_with(&field.scene.state));
    if let (Some(path), Some(_), None) = (setup.sources.path(), saved, &resumed) {
        tell!("warning: {} has been edited, so this is a new battle, from its map and its units", path.display());
    }
    let is_resumed = resumed.is_some();
    let battle = match resumed {
        Some(battle) => battle,
        None => Battle::new(weights.clone(), field.lies.clone(), field.muster(setup, teams.as_deref(), army)?),
    };
    Ok(Opened { battle, field, is_resumed })
}

pub fn start(setup: &Setup) -> Result<Started<SendSession>> {
    let Opened { battle, field, is_resumed } = open(setup)?;
    setup.check_steps(|step| step.for_battle(battle.known_to(None)))?;

    let mut recording = Scenario::new(setup.mode);
    recording.seed = Some(setup.sources.seed);
    if field.origin == Origin::BuiltIn {
        recording.teams = Some(battle.muster().players.iter().map(|&player| Team { player, units: None }).collect());
        recording.army = setup.units;
    }
    let start = (field.origin != Origin::BuiltIn && setup.record.is_some()).then(|| Scene {
        state: State { game: Some(BATTLE.name.into()), ..state(&battle) },
        visuals: field.scene.visuals.clone(),
    });
    let save = setup.sources.map.as_deref().filter(|_| is_resumed && setup.scenario.is_none());
    Ok(Started {
        session: Box::new(BattleSession::new(battle, field.scene.visuals)),
        resumed: save.map(scene::fingerprint).transpose()?,
        is_under_way: save.is_some(),
        recording,
        start_file: start
            .map(|start| StartFile { extension: "cdc", write: Box::new(move |path| scene::archive(&start, path)) }),
    })
}

pub fn state(battle: &Battle) -> State {
    State { exact: Some(battle.save()), ..pieces(battle) }
}

fn pieces(battle: &Battle) -> State {
    let all = battle.known_to(None);
    let units = all.units().map(|unit| SceneUnit {
        kind: KINDS[unit.arm as usize],
        team: unit.team,
        place: unit.at,
        facing: unit.facing,
    });
    State { units: units.collect(), ..State::in_full_view(all.costs().weights().clone()) }
}

impl Field {
    fn load(setup: &Setup, sides: usize, army: Option<usize>) -> Result<Self> {
        let land = setup.sources.path().is_none().then(|| match army {
            Some(army) if army > MOST_RAISED => land::plain(setup.sources.seed, deployment::room_for_hosts(army)),
            _ => land::battlefield(setup.sources.seed, sides),
        });
        let mut built_in = None;
        let generate = |_| {
            let land: Land = land.expect("there is no file, so it has been generated");
            let village = |(index, &cell): (usize, &Cell)| Settlement {
                cell,
                owner: (index < sides).then_some(index as u8),
                is_home: index < sides,
            };
            let villages: Vec<Settlement> = land.villages.iter().enumerate().map(village).collect();
            let (state, size) = (State::bare(land.weights()), land.kinds.size());
            built_in = Some((Grid::from_fn(size, |cell| land.lie(cell)), villages));
            let paint = move || Ok(MapArt::Map(Box::new(art::battlefield(&land, sides)?)));
            Scene { state, visuals: SceneVisuals::square(art::CELL, size * art::CELL, paint) }
        };
        let (scene, origin) = setup.sources.load(generate, &scenes::scene_games())?;
        if let (Some(path), false) = (setup.sources.path(), scene.state.lattice == Lattice::Square) {
            bail!(FileError::new(path, "a battle needs square cells, and this map is staggered or hexagonal"));
        }
        let weights = scene.state.weights();
        let (lies, villages) = match built_in {
            Some(both) => both,
            None => match scene.visuals.art()? {
                MapArt::Map(map) => {
                    (tiled::lies(map, &scene.visuals, &weights)?, tiled::villages(map, &scene.visuals, &weights)?)
                }
                MapArt::Picture(_) => (tiled::plain_lies(&weights), Vec::new()),
            },
        };
        Ok(Self { scene, origin, lies, villages })
    }

    /// A side has the units that the scenario lists, or else those on the map, or else an army at its home.
    fn muster(&self, setup: &Setup, teams: Option<&[Team]>, army: Option<usize>) -> Result<Muster> {
        let (costs, placed) = (Costs::new(self.scene.state.weights(), Corners::Keep), &self.scene.state.units);
        let on_map =
            placed.iter().map(|unit| unit.team).chain(self.villages.iter().filter_map(|village| village.owner));
        let sides =
            teams.map_or(on_map.max().map_or(2, |last| (usize::from(last) + 1).clamp(2, MOST_TEAMS)), <[_]>::len);
        let usual = |side: usize| if side == 0 { Player::Human } else { Player::Easy };
        let players: Vec<Player> =
            (0..sides).map(|side| teams.map_or(usual(side), |teams| teams[side].player)).collect();
        let mut villages = self.villages.clone();
        for village in &mut villages {
            village.is_home &= village.owner.take_if(|owner| usize::from(*owner) >= sides).is_none();
        }
        if self.origin != Origin::BuiltIn && setup.scenario.is_none() {
            let has_units = |team| army.is_none() && placed.iter().any(|unit| unit.team == team);
            deployment::settle(
                &costs,
                &mut villages,
                (0..sides as u8).filter(|&team| !has_units(team)),
                setup.sources.seed,
            );
        }
        let mut units = Vec::new();
        for team in 0..sides as u8 {
            let home = villages.iter().find(|village| village.is_home && village.owner == Some(team));
            let mut own = placed.iter().filter(|unit| unit.team == team && army.is_none()).peekable();
            match (teams.and_then(|teams| teams[usize::from(team)].units.as_ref()), home) {
                (Some(listed), _) => {
                    for (index, unit) in listed.iter().enumerate() {
                        let (at, name) = (Vec2::from(unit.at), format_args!("teams[{team}].units[{index}]"));
                        match costs.weights().get(Cell::containing(at)) {
                            None => bail!("{name}: {}", outside(Cell::containing(at), costs.size())),
                            Some(&BLOCKED) => bail!("{name}: cell {} is blocked", Cell::containing(at)),
                            Some(_) => {}
                        }
                        let facing = unit.facing.map_or(costs.size().as_vec2() / 2.0 - at, Vec2::from);
                        units.push(Recruit { team, arm: Arm::ALL[unit.kind as usize], at, facing });
                    }
                }
                _ if own.peek().is_some() => {
                    units.extend(own.map(|unit| Recruit {
                        team,
                        arm: Arm::of(unit.kind),
                        at: unit.place,
                        facing: unit.facing,
                    }));
                }
                (None, Some(home)) => {
                    units.extend(deployment::before_home(&costs, team, home.cell, army.unwrap_or(USUAL_ARMY)))
                }
                (None, None) if self.origin == Origin::BuiltIn => {
                    units.extend(deployment::host(costs.size(), team, army.unwrap_or(0)))
                }
                (None, None) if army.is_some() && setup.scenario.is_some() => {
                    bail!("army: team {team} has no home to start at; list its `units`")
                }
                (None, None) => {}
            }
        }
        ensure!(units.len() <= MOST_UNITS, "a battle starts with at most {MOST_UNITS} units");
        Ok(Muster { seed: setup.sources.seed, players, units, villages })
    }
}
