//! Times, counts and sizes as short text.

/// Milliseconds, without the unit.
pub(crate) fn millis(time: std::time::Duration) -> String {
    let millis = time.as_secs_f64() * 1e3;
    format!("{millis:.*}", if millis < 10.0 { 2 } else { 1 })
}

/// A count, or the mean of some.
pub(crate) fn count(count: f64) -> String {
    match count {
        ..10.0 if count.fract() != 0.0 => format!("{count:.1}"),
        ..1e4 => format!("{count:.0}"),
        ..1e6 => format!("{:.0} k", count / 1e3),
        _ => format!("{:.2} M", count / 1e6),
    }
}

pub(crate) fn bytes(count: f64) -> String {
    const KIB: f64 = 1024.0;
    match count / KIB {
        ..1.0 => format!("{count:.0} B"),
        kib @ ..KIB => format!("{kib:.*} KiB", usize::from(kib < 100.0)),
        kib => format!("{:.1} MiB", kib / KIB),
    }
}
