// Plays the effects that internal/game/sound makes.

let context: AudioContext | undefined;
const effects = new Map<number, AudioBuffer>();
const voices: AudioBufferSourceNode[] = [];

export const speaker = {
  /** Takes an effect's 16-bit samples. */
  keep(effect: number, bytes: Uint8Array, sampleRate: number): void {
    if (!globalThis.AudioBuffer) return;
    const samples = new Int16Array(bytes.buffer);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    const channel = buffer.getChannelData(0);
    samples.forEach((sample, i) => (channel[i] = sample / 0x8000));
    effects.set(effect, buffer);
  },

  play(effect: number, maxVoices: number): void {
    if (context?.state !== "running") return;
    const voice = new AudioBufferSourceNode(context, { buffer: effects.get(effect) });
    voice.connect(context.destination);
    voice.addEventListener("ended", () => voices.includes(voice) && voices.splice(voices.indexOf(voice), 1));
    voice.start();
    if (voices.push(voice) > maxVoices) voices.shift()?.stop();
  },

  hush(): void {
    for (const voice of voices.splice(0)) voice.stop();
  },
};

/** A browser lets a page sound only after a press, and a phone takes that back when it locks. */
export function watchForSound(): void {
  const wake = () => {
    if (!globalThis.AudioContext || navigator.userActivation?.isActive === false) return;
    context ??= new AudioContext();
    if (context.state !== "running") context.resume().catch(() => {});
  };
  for (const type of ["keydown", "pointerup", "touchend", "mousedown"]) addEventListener(type, wake, true);
}
