// The worker that runs the game. The engine calls what is in `self.fogline`.

import { openFiles } from "./files.js";
import start from "./game.js";

const HEARTBEAT_MILLISECONDS = 100;
const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

const tell = (...command) => postMessage(command);
const fail = (error) => tell("fail", "The game cannot go on", String(error?.message ?? error));
let events = [];
let wake, giveCanvas, canvas;
let isFrameRequested = false, isLaunched = false, frames = 0, lastHeartbeat = -Infinity;

function handOverEvents() {
  if (!wake) return;
  wake(JSON.stringify(events));
  [wake, events] = [undefined, []];
}

function onFrame(time) {
  isFrameRequested = false;
  if (!wake) return;
  // By now the first frame has been drawn.
  if (++frames > 1 && time - lastHeartbeat > HEARTBEAT_MILLISECONDS) {
    lastHeartbeat = time;
    tell("alive");
  }
  // A canvas that has WebGPU's context gives none here.
  events.push(canvas.getContext("webgl2")?.isContextLost() ? "ContextLost" : "Frame");
  handOverEvents();
}

// The page shows how far the download is.
async function fetchProgram() {
  const response = await fetch(new URL("game_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`game_bg.wasm: the server answers ${response.status}`);
  // A compressed download states another length than it has.
  const length = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, out) {
      received += chunk.length;
      tell("loading", `${(received / 1e6).toFixed(1)} MB`, length ? received / length : null);
      out.enqueue(chunk);
    },
  });
  // Not every server gives the type that streaming compilation needs.
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

const messages = {
  async start(storageName, search) {
    const onFetch = (name) => frames === 0 && tell("loading", name, null);
    const [program, files] = await Promise.all([
      fetchProgram(),
      openFiles(storageName, onFetch, (text) => tell("notice", text)),
    ]);
    self.fogline = {
      files,
      post: (name, values, bytes) => tell(name, ...JSON.parse(values), bytes.slice()),
      // Elsewhere a stranger's link could play the game, and delete its saves.
      parameter: (name) => (name === "backend" || IS_LOCAL ? new URLSearchParams(search).get(name) : null),
      sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
      launched: () => (isLaunched = true),
      screenshot: () => canvas.convertToBlob().then((png) => tell("download", "screenshot.png", png)),
      newCanvas() {
        tell("canvas");
        return new Promise((resolve) => (giveCanvas = resolve));
      },
      nextEvents() {
        if (!isFrameRequested) requestAnimationFrame(onFrame);
        isFrameRequested = true;
        return new Promise((resolve) => (wake = resolve));
      },
    };
    await start({ module_or_path: program });
    if (!isLaunched) throw new Error("its `main` has ended without calling `launch`");
  },
  canvas: (offscreen) => giveCanvas((canvas = offscreen)),
  drop: (dropped) => self.fogline && events.push({ Dropped: self.fogline.files.drop(dropped) }),
  event(event) {
    events.push(event);
    // No frame may come after these.
    if (event === "Leaving" || event.Visible === false) handOverEvents();
  },
};

onmessage = ({ data: [name, ...values] }) => messages[name](...values);
onunhandledrejection = (event) => fail(event.reason);
