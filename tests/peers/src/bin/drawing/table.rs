//! Prints the results as a table.

use peer_scenes::Outcome;

use crate::{ENGINES, Row};

/// How many of the engines are Fogline's.
const OURS: usize = 2;
/// Whom Fogline is compared with: a name, and how many of the engines after its own.
type Rival = (&'static str, usize);
const BEST: Rival = ("best peer", ENGINES.len() - OURS);
/// Bevy's own time is a difference of two runs, which is only noise on scenes with few sprites.
const MACROQUAD: Rival = ("macroquad", 1);

fn median(outcomes: &[Outcome], figure: fn(&Outcome) -> f64) -> Option<f64> {
    let mut figures: Vec<f64> = outcomes.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied()
}

/// The first row is the floor's.
pub fn print(rows: &[Row]) {
    one("frame, ms", 1, BEST, rows, |row, engine| median(&row.outcomes[engine], |outcome| outcome.frame_ms));
    one("own CPU time, ms", 2, MACROQUAD, &rows[1..], |row, engine| {
        let own = |row: &Row| median(&row.outcomes[engine], |outcome| outcome.own_ms);
        // Bevy's threads also hand each frame to the display, which the others' figures leave out.
        Some(own(row)? - if ENGINES[engine].program == "peer-bevy" { own(&rows[0])? } else { 0.0 })
    });
    one("peak memory, MB", 0, BEST, rows, |row, engine| median(&row.outcomes[engine], |outcome| outcome.peak_mb));
}

fn one(title: &str, places: usize, (rival, count): Rival, rows: &[Row], figure: impl Fn(&Row, usize) -> Option<f64>) {
    let names = ENGINES.map(|engine| engine.name).join(" | ");
    println!("\n| {title} | {names} | {rival} ÷ Fogline |\n| --- |{}", " --: |".repeat(ENGINES.len() + 1));
    for row in rows {
        let figures: Vec<_> = (0..ENGINES.len()).map(|engine| figure(row, engine)).collect();
        let best = figures[OURS..][..count].iter().flatten().copied().fold(f64::INFINITY, f64::min);
        let cells = figures.iter().map(|figure| figure.map_or("not run".into(), |figure| format!("{figure:.places$}")));
        let ratio = figures[0].filter(|_| best.is_finite()).map_or(String::new(), |own| format!("{:.2}", best / own));
        println!("| `{}` | {} | {ratio} |", row.case.name, cells.collect::<Vec<_>>().join(" | "));
    }
}
