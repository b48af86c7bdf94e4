// The page's side of a Fogline game. It starts the game's worker, and carries out what that asks for.

import { chooseFiles, listenForDrops } from "./drops.js";
import { listenForInput, rumble } from "./input.js";
import { soundCommands } from "./sound.js";

// A game that is silent for this long is at work, as on a new map.
const BUSY_MILLISECONDS = 500;
const NOTICE_MILLISECONDS = 8000;

const find = (selector) => document.querySelector(selector);
const listening = new AbortController();
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const send = (event) => worker.postMessage(["event", event]);
let busyTimer, noticeTimer;
let hasEnded = false, wantsFullscreen = false, confirmsLeaving = false;

// `progress` is from 0 to 1, or null where that is not known.
function showStatus(heading, detail, progress) {
  find("#status").hidden = false;
  find("#status h1").textContent = heading;
  find("#status p").textContent = detail;
  find("progress").hidden = progress === undefined;
  if (progress) find("progress").value = progress;
  else find("progress").removeAttribute("value");
}

// The first cause stays: a panic is followed by the trap that it ends in.
function end(heading, detail) {
  if (hasEnded) return;
  hasEnded = true;
  confirmsLeaving = false;
  listening.abort();
  clearTimeout(busyTimer);
  commands.silence();
  commands.fullscreen(false);
  document.body.style.cursor = "";
  find("#busy").hidden = true;
  showStatus(heading, detail);
  find("button").hidden = false;
  find("button").onclick = () => location.reload();
  find("button").focus();
}

// A browser allows it only just after a click or a key, so it is tried again at each.
async function enterFullscreen() {
  if (!wantsFullscreen || document.fullscreenElement) return;
  try {
    await document.documentElement.requestFullscreen();
    // Esc is the games' menu key. Held down, it still leaves full screen.
    await navigator.keyboard?.lock(["Escape"]);
  } catch (error) {
    console.debug(error);
  }
}

function pictureAddress(width, bytes) {
  const picture = new ImageData(new Uint8ClampedArray(bytes.buffer), width);
  const canvas = Object.assign(document.createElement("canvas"), { width, height: picture.height });
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return canvas.toDataURL();
}

const commands = {
  ...soundCommands(listening.signal),
  rumble,
  chooseFiles: () => chooseFiles(handOver),
  canvas() {
    const canvas = document.createElement("canvas");
    find("canvas").replaceWith(canvas);
    const offscreen = canvas.transferControlToOffscreen();
    worker.postMessage(["canvas", offscreen], [offscreen]);
  },
  loading: (what, progress) => hasEnded || showStatus("Loading", what, progress),
  alive() {
    if (hasEnded) return;
    find("#status").hidden = find("#busy").hidden = true;
    clearTimeout(busyTimer);
    busyTimer = setTimeout(() => (find("#busy").hidden = false), BUSY_MILLISECONDS);
  },
  end: () => end("The game has ended", "You can close this page."),
  fail(heading, cause) {
    console.error(cause);
    end(heading, cause);
  },
  notice(text) {
    Object.assign(find("#notice"), { textContent: text, hidden: false });
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (find("#notice").hidden = true), NOTICE_MILLISECONDS);
  },
  title: (text) => (document.title = text),
  icon: (width, _, bytes) => (find("link[rel=icon]").href = pictureAddress(width, bytes)),
  cursor: (name) => (document.body.style.cursor = name),
  cursorPicture: (width, [x, y], bytes) => commands.cursor(`url(${pictureAddress(width, bytes)}) ${x} ${y}, auto`),
  fullscreen(isWanted) {
    wantsFullscreen = isWanted;
    if (isWanted) enterFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  },
  confirmLeaving: (isWanted) => (confirmsLeaving = isWanted),
  copy: (text) => navigator.clipboard?.writeText(text),
  download(name, content) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

function handOver(reading) {
  reading.then(
    (files) => worker.postMessage(["drop", files]),
    (error) => commands.notice(`Those files cannot be read. ${error.message}`),
  );
}

function sendSize() {
  const { width, height } = document.body.getBoundingClientRect();
  send({ Resized: [[width, height].map((side) => Math.round(side * devicePixelRatio)), devicePixelRatio] });
}

// Moving to another monitor can change the ratio and not the size.
function followPixelRatio() {
  sendSize();
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followPixelRatio, { once: true });
}

const listen = (name, listener) => addEventListener(name, listener, { passive: false, signal: listening.signal });
listenForInput(listen, send);
listenForDrops(listen, handOver);
listen("resize", sendSize);
listen("pointerup", enterFullscreen);
listen("keydown", enterFullscreen);
listen("fullscreenchange", () => {
  wantsFullscreen = Boolean(document.fullscreenElement);
  send({ Fullscreen: wantsFullscreen });
});
listen("visibilitychange", () => send({ Visible: !document.hidden }));
listen("beforeunload", (event) => {
  send("Leaving");
  if (confirmsLeaving) event.preventDefault();
});

worker.onmessage = ({ data: [name, ...values] }) => commands[name](...values);
worker.onerror = (event) => commands.fail("The game cannot go on", event.message ?? "its scripts cannot be loaded");
if (HTMLCanvasElement.prototype.transferControlToOffscreen) {
  showStatus("Loading", "", null);
  followPixelRatio();
  worker.postMessage(["start", document.documentElement.dataset.storage, location.search]);
} else {
  commands.fail("The game cannot go on", "this browser has no OffscreenCanvas; try a newer one");
}
