// Sends the keys, the mouse, touches and gamepads to the game, as the engine's `PageInput`, and keeps them from the browser.

// A wheel's notch in each of its units: pixels, lines and pages.
const NOTCH = [100, 3, 1];
const DEAD_ZONE = 0.15;
const IS_MAC = navigator.platform.startsWith("Mac");

// Command is the key for copying on a Mac, which the engine knows as Control.
const keyCode = (event) => event.code.replace(/^Meta/, IS_MAC ? "Control" : "Super");
const hasCommandKey = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;

// Reloading, the address bar, pasting, zooming and the developer tools.
function isForBrowser(event) {
  return hasCommandKey(event) && (event.shiftKey ? "rijck+" : "rlv=+-").includes(event.key.toLowerCase());
}

export function listenForInput(listen, sendEvent) {
  const send = (input) => sendEvent({ Input: input });
  const place = (event) => [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];

  listen("keydown", (event) => {
    if (!isForBrowser(event)) event.preventDefault();
    const text = [...event.key].length === 1 ? event.key : "";
    const sendKey = () => send({ [event.repeat ? "Repeated" : "KeyDown"]: [keyCode(event), text] });
    // The clipboard's text has to arrive first.
    if (hasCommandKey(event) && text === "v") setTimeout(sendKey);
    else sendKey();
  });
  listen("keyup", (event) => {
    event.preventDefault();
    send({ KeyUp: keyCode(event) });
  });
  listen("paste", (event) => sendEvent({ Pasted: event.clipboardData.getData("text") }));
  listen("focus", () => send({ Focus: true }));
  listen("blur", () => send({ Focus: false }));
  if (!document.hasFocus()) send({ Focus: false });

  listen("pointerdown", (event) => {
    // In an iframe nothing else would bring the keys here, and a drag has to go on outside it.
    window.focus();
    event.target.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") return;
    // The engine makes a finger into a mouse itself.
    event.preventDefault();
    send({ TouchDown: [event.pointerId, place(event)] });
  });
  listen("pointermove", (event) => {
    send(event.pointerType === "touch" ? { TouchMoved: [event.pointerId, place(event)] } : { Pointer: place(event) });
  });
  for (const name of ["pointerup", "pointercancel"]) {
    listen(name, (event) => event.pointerType === "touch" && send({ TouchUp: event.pointerId }));
  }
  listen("pointerout", (event) => event.pointerType !== "touch" && !event.relatedTarget && send({ Pointer: null }));
  // Pointer events leave out a second button that goes down while one is held.
  for (const [name, isDown] of [["mousedown", true], ["mouseup", false]]) {
    listen(name, (event) => {
      event.preventDefault();
      send({ Pointer: place(event) });
      send({ Button: [event.button, isDown] });
    });
  }
  listen("contextmenu", (event) => event.preventDefault());
  listen("wheel", (event) => {
    event.preventDefault();
    send({ Wheel: -event.deltaY / NOTCH[event.deltaMode] });
  });
  pollGamepads(send, []);
}

// An iframe may be forbidden to ask.
function gamepads() {
  try {
    return navigator.getGamepads();
  } catch {
    return [];
  }
}

// In the order of the engine's `PADS`.
function partsOf({ buttons, axes }) {
  const half = (value) => Math.min(1, Math.max(0, (value - DEAD_ZONE) / (1 - DEAD_ZONE)));
  const pressed = Array.from({ length: 16 }, (_, index) => buttons[index]?.value ?? 0);
  return [...pressed, ...axes.slice(0, 4).flatMap((value) => [half(-value), half(value)])];
}

// `before` has each gamepad's parts as they were last sent.
function pollGamepads(send, before) {
  const now = Array.from(gamepads(), (pad) => pad && partsOf(pad));
  for (let number = 0; number < Math.max(now.length, before.length); number++) {
    if (!now[number] !== !before[number]) send({ Plugged: [number, Boolean(now[number])] });
    now[number]?.forEach((amount, part) => {
      if (amount !== (before[number]?.[part] ?? 0)) send({ Pad: [number, part, amount] });
    });
  }
  requestAnimationFrame(() => pollGamepads(send, now));
}

export function rumble(number, strength, seconds) {
  const effect = { duration: Math.max(0, 1000 * seconds), strongMagnitude: strength ?? 0, weakMagnitude: strength ?? 0 };
  gamepads()[number]?.vibrationActuator?.playEffect("dual-rumble", effect);
}
