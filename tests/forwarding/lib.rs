//! Spans reach a backend of the `profiling` crate.

#[test]
fn puffin_gets_the_phases_by_name_and_a_games_spans_inside_them() {
    use fogline_map::spans::span;
    use profiling::puffin::{self, GlobalFrameView, Reader};

    let view = GlobalFrameView::default();
    puffin::set_scopes_on(true);
    {
        let _ticks = span("ticks");
        drop(span("routes"));
        drop(span("sight"));
    }
    drop(span("batching"));
    profiling::finish_frame!();

    let view = view.lock();
    let frame = view.latest_frame().unwrap().unpacked().ok().unwrap();
    let stream = &frame.thread_streams.values().next().unwrap().stream;
    let describe = |scope: puffin::Scope| {
        let name = view.scope_collection().fetch_by_id(&scope.id).unwrap().name().to_string();
        let inner = Reader::with_offset(stream, scope.child_begin_position).unwrap();
        (name, inner.map(|scope| scope.unwrap().record.data.to_owned()).collect::<Vec<_>>())
    };
    let scopes: Vec<_> = Reader::from_start(stream).map(|scope| describe(scope.unwrap())).collect();
    assert_eq!(scopes, [("ticks".into(), vec!["routes".into(), "sight".into()]), ("batching".into(), vec![])]);
}
