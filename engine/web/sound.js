// Plays the game's sounds through Web Audio. A browser stays silent until the first click or key, so music waits for that.

const FADE_SECONDS = 0.4;

export function soundCommands(signal) {
  const speakers = new Map();
  let context, allowSound;
  const allowed = new Promise((resolve) => (allowSound = resolve));

  function wake() {
    if (navigator.userActivation?.hasBeenActive === false) return;
    context ??= new AudioContext();
    context.resume();
    allowSound();
  }
  for (const name of ["pointerup", "mousedown", "keydown"]) addEventListener(name, wake, { signal });
  addEventListener("visibilitychange", () => (document.hidden ? context?.suspend() : context?.resume()), { signal });

  function speaker(id) {
    if (!speakers.has(id)) {
      const output = allowed.then(() => {
        const gain = new GainNode(context);
        gain.connect(context.destination);
        return gain;
      });
      speakers.set(id, { clips: [], output, music: Promise.resolve() });
    }
    return speakers.get(id);
  }

  async function decode(rate, bytes) {
    await allowed;
    if (!rate) return context.decodeAudioData(bytes.buffer);
    const samples = new Float32Array(bytes.buffer);
    const buffer = new AudioBuffer({ length: Math.max(1, samples.length), sampleRate: rate });
    buffer.copyToChannel(samples, 0);
    return buffer;
  }

  async function start(id, number, { volume = 1, pan = 0, loop = false }) {
    const { clips, output } = speaker(id);
    const [buffer, destination] = await Promise.all([clips[number], output]);
    const [source, level] = [new AudioBufferSourceNode(context, { buffer, loop }), new GainNode(context, { gain: volume })];
    // As stereo, a sound in the middle keeps its volume.
    Object.assign(level, { channelCount: 2, channelCountMode: "explicit" });
    source.connect(level).connect(new StereoPannerNode(context, { pan })).connect(destination);
    source.start();
    return { source, gain: level.gain };
  }

  function fade(gain, to) {
    gain.setTargetAtTime(to, context.currentTime, FADE_SECONDS / 4);
  }

  return {
    clip(id, number, name, rate, bytes) {
      const report = (error) => console.error(`error: ${name}: this browser cannot play it: ${error.message}`);
      speaker(id).clips[number] = decode(rate, bytes).catch(report);
    },
    play(id, number, volume, pan) {
      if (context?.state === "running") start(id, number, { volume: volume ?? 0, pan: pan ?? 0 });
    },
    async music(id, number) {
      const last = speaker(id).music;
      const next = (speaker(id).music = number === null ? undefined : start(id, number, { volume: 0, loop: true }));
      const [ending, starting] = await Promise.all([last, next]);
      if (starting) fade(starting.gain, 1);
      if (ending) {
        fade(ending.gain, 0);
        ending.source.stop(context.currentTime + FADE_SECONDS);
      }
    },
    volume: (id, volume) => speaker(id).output.then(({ gain }) => (gain.value = volume ?? 0)),
    closeSpeaker(id) {
      speakers.get(id)?.output.then((output) => output.disconnect());
      speakers.delete(id);
    },
    silence: () => context?.close(),
  };
}
