//! A page in a browser. The game runs in a worker and draws on an `OffscreenCanvas`, so however long it loads, the page never
//! freezes. The scripts in `engine/web` forward the page's events, and carry out what is asked of it.

mod controls;
mod events;
mod page;

use fogline_map::error::Error;
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Driver, Game, WindowOptions};
use crate::web::post;
use page::Page;

#[wasm_bindgen(js_namespace = fogline)]
extern "C" {
    /// The JSON of the events since the last call, once a frame is due or the page is going.
    #[wasm_bindgen(js_name = nextEvents)]
    async fn next_events() -> JsValue;
    /// A canvas keeps the kind of context that it first had, even a lost one, so each device gets a new canvas.
    #[wasm_bindgen(js_name = newCanvas)]
    async fn new_canvas() -> JsValue;
    async fn sleep(milliseconds: u32);
    /// A value in the page's address.
    fn parameter(name: &str) -> Option<String>;
    /// Downloads what has just been drawn.
    fn screenshot();
    /// Keeps the page from reporting that `main` has ended with no game.
    fn launched();
}

/// What a surface is made on.
#[derive(Clone)]
pub(super) struct Drawable(wgpu::web_sys::OffscreenCanvas);

impl Drawable {
    async fn new() -> Self {
        Self(new_canvas().await.into())
    }
}

impl From<Drawable> for wgpu::SurfaceTarget<'_> {
    fn from(canvas: Drawable) -> Self {
        Self::OffscreenCanvas(canvas.0)
    }
}

pub(super) fn spawn<G: Game + 'static>(options: WindowOptions, load: impl FnOnce() -> Result<G, Error> + 'static) {
    launched();
    std::panic::set_hook(Box::new(|panic| post("fail", json!(["The game has crashed", panic.to_string()]))));
    wasm_bindgen_futures::spawn_local(async {
        match play(options, load).await {
            Ok(()) => post("end", json!([])),
            Err(error) => post("fail", json!(["The game cannot go on", error.to_string()])),
        }
    });
}

async fn play<G: Game>(options: WindowOptions, load: impl FnOnce() -> Result<G, Error>) -> Result<(), Error> {
    // First, so that a browser which cannot draw is not kept waiting.
    let mut page = Page::open(&options).await?;
    let (mut driver, mut game) = (Driver::default(), load()?);
    driver.window = options;
    let outcome = page.run(&mut driver, &mut game).await;
    game.on_exit();
    outcome.and(page.close(&driver.window))
}
