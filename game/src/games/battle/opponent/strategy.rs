//! Utility scoring: which village a band goes for, and when it gathers or retreats instead.

use fogline_engine::TICKS_PER_SECOND;
use fogline_engine::glam::Vec2;

use super::Opponent;
use super::band::{Aim, Band, Role};
use super::force::Force;
use crate::games::battle::rules::{Knowledge, KnownVillage};

/// In cells: enemies this near a band are its business, and those this near a village are its garrison or its threat.
const CONTACT: f32 = 17.0;
const VICINITY: f32 = 18.0;
/// What the arrows of a home and of a village are reckoned as, and what one may have raised in each minute out of sight.
const HOME_GUARD: f32 = 40.0;
const VILLAGE_GUARD: f32 = 7.0;
const GARRISON_PER_MINUTE: f32 = 3.0;
const RETREAT_TICKS: u32 = 7 * TICKS_PER_SECOND;
/// The present aim scores this much more, so that a band does not dither between two.
const RESOLVE: f32 = 1.35;

impl Opponent {
    pub(super) fn choose_aim(&mut self, index: usize, known: Knowledge) -> Aim {
        let (band, tick) = (&self.bands[index], known.tick());
        if let Some(aim @ Aim::Retreat(_, until)) = band.aim
            && tick < until
        {
            return aim;
        }
        let enemy = self.memory.about(band.at, CONTACT);
        let odds = self.friends_about(band.at, CONTACT + 6.0).odds(enemy);
        let refuge = self.refuge(band, known);
        let nerve = if band.role == Role::Line { self.level().nerve } else { 1.5 };
        match refuge {
            Some(place) if enemy.total() > 0.0 && odds < nerve => Aim::Retreat(place, tick + RETREAT_TICKS),
            _ if band.role == Role::Scout => self.scouting(index, known),
            _ if known.villages().next().is_none() => self.searching(index, known),
            _ if band.force.total() < self.level().muster
                && !self.is_full(known)
                && let Some(square) = self.garrisoned(band, known) =>
            {
                Aim::Place(square)
            }
            _ => self.best_village(band, known).map_or_else(|| self.gathering(band, known), Aim::Village),
        }
    }

    /// An army that can grow no more gains nothing by waiting.
    fn is_full(&self, known: Knowledge) -> bool {
        let army: usize = self.bands.iter().map(|band| band.ids.len()).sum();
        known.upkeep().is_some_and(|most| 6 * army >= 5 * most)
    }

    /// The square of its own that a band stands at.
    fn garrisoned(&self, band: &Band, known: Knowledge) -> Option<Vec2> {
        let own = known.villages().filter(|village| village.levy.is_some()).map(|village| village.cell.centre());
        nearest(own, band.at).filter(|square| square.distance(band.at) < 6.0)
    }

    fn friends_about(&self, place: Vec2, radius: f32) -> Force {
        self.bands.iter().filter(|band| band.at.distance(place) < radius).map(|band| band.force).sum()
    }

    /// The nearest of its villages that lies away from the enemy. At home there is none.
    fn refuge(&self, band: &Band, known: Knowledge) -> Option<Vec2> {
        let own = known.villages().filter(|village| village.levy.is_some());
        if own.clone().any(|village| village.is_home && village.cell.centre().distance(band.at) < 14.0) {
            return None;
        }
        let is_safe = |village: &KnownVillage| {
            let square = village.cell.centre();
            village.is_home || square.distance(band.at) > 14.0 && self.memory.about(square, VICINITY).total() < 3.0
        };
        nearest(own.filter(is_safe).map(|village| village.cell.centre()), band.at)
    }

    /// What a band would meet at a village.
    fn opposition(&self, village: &KnownVillage, known: Knowledge) -> Force {
        let minutes = (known.tick() - village.seen_at) as f32 / (60 * TICKS_PER_SECOND) as f32;
        let is_enemy = village.owner.is_some() && village.levy.is_none();
        let guessed = GARRISON_PER_MINUTE * minutes.min(2.0) + if village.is_home { HOME_GUARD } else { VILLAGE_GUARD };
        self.memory.about(village.cell.centre(), VICINITY) + Force::mixed(if is_enemy { guessed } else { 0.0 })
    }

    pub(super) fn invites_raid(&self, known: Knowledge) -> bool {
        let mut others = known.villages().filter(|village| village.levy.is_none() && !village.is_home);
        others.any(|village| self.opposition(&village, known).total() < 1.5 * VILLAGE_GUARD)
    }

    fn best_village(&self, band: &Band, known: Knowledge) -> Option<usize> {
        let scored = known.villages().filter_map(|village| Some((self.utility(band, &village, known)?, village.index)));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    /// `None` if the band is not needed there, or would not win.
    fn utility(&self, band: &Band, village: &KnownVillage, known: Knowledge) -> Option<f32> {
        let (level, square, aim) = (self.level(), village.cell.centre(), Some(Aim::Village(village.index)));
        let (distance, enemy) = (square.distance(band.at), self.opposition(village, known));
        let others = self.bands.iter().filter(|other| other.number != band.number && other.aim == aim);
        let ahead: Force =
            others.clone().filter(|other| other.at.distance(square) <= distance).map(|other| other.force).sum();
        // Bands that are about as far off will arrive about together.
        let abreast = if level.is_cunning { 25.0 } else { 15.0 };
        let beside = others.filter(|other| {
            (other.at.distance(square) - distance).abs() < abreast || other.at.distance(square) < VICINITY
        });
        let together = band.force + beside.map(|other| other.force).sum();
        let is_own = village.levy.is_some();
        let together = if is_own { together + Force::mixed(VILLAGE_GUARD) } else { together };
        let held = known.villages().filter(|village| village.levy.is_some()).count();
        let is_content = known.seconds() < level.patience && held + 1 >= known.villages().count() / known.side_count();
        let (value, least, odds) = match (is_own, village.owner, village.is_home) {
            (true, ..) if enemy.total() == 0.0 && village.taking.is_none() => {
                return None;
            }
            (true, _, true) => (1.0 + enemy.total() / 2.0, 0.0, 0.0),
            (true, ..) => (1.6, 0.0, 0.85 * level.caution),
            (false, ..) if is_content => return None,
            (false, None, _) => (1.3, level.settlers, level.caution),
            (false, _, false) => (1.2, level.raiders, level.caution),
            (false, _, true) if known.seconds() < level.patience => return None,
            (false, _, true) => (2.0, 30.0, 1.15 * level.caution),
        };
        let odds = if self.is_full(known) { 0.65 * odds } else { odds };
        let least =
            if known.seconds() < 45 && level.adapts > 0.0 || band.role == Role::Raid { least.min(5.0) } else { least };
        let is_covered = ahead.total() > 2.5 * enemy.total() + 2.0 && (is_own || !village.is_home);
        let on_the_way = self.memory.about(band.at.midpoint(square), distance / 2.5);
        let can_win =
            together.total() >= least && together.odds(enemy) >= odds && together.odds(on_the_way) >= 0.8 * odds;
        // An army is wasted on what a handful could take.
        let fit = ((enemy.total() + 12.0) / band.force.total()).clamp(0.6, 1.0);
        let whim = 1.0 + 0.2 * self.whims[village.index % self.whims.len()];
        (can_win && !is_covered)
            .then(|| value * fit * whim * if band.aim == aim { RESOLVE } else { 1.0 } / (distance + 20.0))
    }

    /// Small bands join the nearest that is stronger, and the strongest waits at the village nearest to the enemy.
    fn gathering(&self, band: &Band, known: Knowledge) -> Aim {
        let is_stronger = |other: &&Band| {
            other.role == Role::Line
                && other.force.total() > band.force.total()
                && !matches!(other.aim, Some(Aim::Join(_)))
        };
        let stronger = self.bands.iter().filter(is_stronger);
        if let Some(other) = stronger.min_by(|a, b| a.at.distance(band.at).total_cmp(&b.at.distance(band.at))) {
            return Aim::Join(other.number);
        }
        let squares = |is_own: bool| {
            known
                .villages()
                .filter(move |village| village.levy.is_some() == is_own)
                .map(|village| village.cell.centre())
        };
        let exposure = |square: Vec2| {
            let threat = self.memory.about(square, VICINITY).odds(band.force).max(1.0);
            let front =
                squares(false).map(|other| other.distance(square)).sum::<f32>() / squares(false).count().max(1) as f32;
            (front + 0.15 * square.distance(band.at)) * threat
        };
        Aim::Place(squares(true).min_by(|&a, &b| exposure(a).total_cmp(&exposure(b))).unwrap_or(band.at))
    }

    /// A scout rides to the village that has gone unseen for longest, and takes one that is free.
    fn scouting(&self, index: usize, known: Knowledge) -> Aim {
        let band = &self.bands[index];
        let cost = |village: &KnownVillage| {
            let (square, seconds) = (village.cell.centre(), (known.tick() - village.seen_at) / TICKS_PER_SECOND);
            let is_free = village.owner.is_none() && square.distance(band.at) < 13.0 && self.level().is_cunning;
            let danger = self.opposition(village, known).total().min(15.0) * if village.is_home { 6.0 } else { 2.0 };
            square.distance(band.at) + danger - seconds.min(120) as f32 - if is_free { 150.0 } else { 0.0 }
        };
        let others = known.villages().filter(|village| village.levy.is_none());
        others
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map_or(Aim::Place(band.at), |village| Aim::Village(village.index))
    }

    /// Whether another band stands in its way to the enemy. Pressing on would only crowd that one.
    fn is_held_up(&self, band: &Band, enemy: Vec2) -> bool {
        let way = (enemy - band.at).normalize_or_zero();
        let standing = self.bands.iter().filter(|other| other.is_fighting || other.aim == Some(Aim::Reserve));
        let mut offsets = standing.map(|other| other.at - band.at);
        !band.is_fighting
            && offsets.any(|offset| (3.0..21.0).contains(&offset.dot(way)) && offset.perp_dot(way).abs() < 8.0)
    }

    /// With no villages: to the nearest enemy that it remembers, or at first across the map, and then wherever it has not looked.
    fn searching(&mut self, index: usize, known: Knowledge) -> Aim {
        let band = &self.bands[index];
        let is_under_way = band.ids.iter().any(|&id| known.stance_of(id).is_some_and(|stance| stance.has_order()));
        if let Some(Aim::Place(place)) = band.aim.filter(|_| !is_under_way) {
            self.memory.give_up_on(place, known.tick());
        }
        match (nearest(self.memory.sightings().map(|(at, _)| at), band.at), band.aim) {
            (Some(enemy), _) if self.is_held_up(band, enemy) => Aim::Reserve,
            (Some(enemy), _) => Aim::Place(enemy),
            (None, Some(aim @ Aim::Place(_))) if is_under_way => aim,
            (None, None) => {
                let centre = known.costs().size().as_vec2() / 2.0;
                let way = (centre - self.bands.iter().map(|band| band.at).sum::<Vec2>() / self.bands.len() as f32)
                    .normalize_or(Vec2::X);
                Aim::Place(band.at + way * (2.0 * (centre - band.at).dot(way)).max(20.0))
            }
            (None, _) => Aim::Place(self.memory.stalest(band.at, known)),
        }
    }
}

fn nearest(places: impl Iterator<Item = Vec2>, to: Vec2) -> Option<Vec2> {
    places.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
}
