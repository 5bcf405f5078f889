// Plays the effects and the notes that internal/game/sound makes.

let context: AudioContext | undefined;
/** The volume controls, which come with the context. */
let effects: GainNode, music: GainNode;
let gains = { effects: 1, music: 1 };
const buffers = new Map<number, AudioBuffer>();
const voices: AudioBufferSourceNode[] = [];
/** When the music's next beat falls, by the context's clock. */
let beatAt = 0;

function applyGains(): void {
  if (!context) return;
  // A jump would click.
  effects.gain.setTargetAtTime(gains.effects, context.currentTime, 0.01);
  music.gain.setTargetAtTime(gains.music, context.currentTime, 0.01);
}

export const speaker = {
  /** Takes the 16-bit samples of an effect or an instrument. */
  keep(id: number, bytes: Uint8Array, sampleRate: number): void {
    if (!globalThis.AudioBuffer) return;
    const samples = new Int16Array(bytes.buffer);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    const channel = buffer.getChannelData(0);
    samples.forEach((sample, i) => (channel[i] = sample / 0x8000));
    buffers.set(id, buffer);
  },

  play(effect: number, maxVoices: number): void {
    if (context?.state !== "running") return;
    const voice = new AudioBufferSourceNode(context, { buffer: buffers.get(effect) });
    voice.connect(effects);
    voice.addEventListener("ended", () => voices.includes(voice) && voices.splice(voices.indexOf(voice), 1));
    voice.start();
    if (voices.push(voice) > maxVoices) voices.shift()?.stop();
  },

  setGains(ofEffects: number, ofMusic: number): void {
    gains = { effects: ofEffects, music: ofMusic };
    applyGains();
  },

  /** Reports whether less than that many seconds of music are in hand. If so, the beat's notes and endBeat follow. */
  wantsBeat(seconds: number): boolean {
    if (context?.state !== "running" || document.hidden) return false;
    beatAt = Math.max(beatAt, context.currentTime + 0.02);
    return beatAt < context.currentTime + seconds;
  },

  note(instrument: number, playbackRate: number, gain: number, delay: number): void {
    if (!context) return;
    const voice = new AudioBufferSourceNode(context, { buffer: buffers.get(instrument), playbackRate });
    const level = new GainNode(context, { gain });
    voice.connect(level).connect(music);
    voice.addEventListener("ended", () => level.disconnect());
    voice.start(beatAt + delay);
  },

  endBeat(seconds: number): void {
    beatAt += seconds;
  },
};

/** A browser lets a page sound only after a press, and a phone takes that back when it locks. */
export function watchForSound(): void {
  const wake = () => {
    if (!globalThis.AudioContext || navigator.userActivation?.isActive === false) return;
    if (!context) {
      context = new AudioContext();
      effects = new GainNode(context, { gain: gains.effects });
      music = new GainNode(context, { gain: gains.music });
      for (const control of [effects, music]) control.connect(context.destination);
    }
    if (context.state !== "running") context.resume().catch(() => {});
  };
  for (const type of ["keydown", "pointerup", "touchend", "mousedown"]) addEventListener(type, wake, true);
}
