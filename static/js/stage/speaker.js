// Plays the sounds that a stage describes. They are synthesised, so there is nothing to load.

export class Speaker {
  muted = false;
  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {AudioBuffer | undefined} */
  #noise;

  /** Call this from a click or key press: browsers allow sound only after one. */
  wake() {
    this.#audio ??= new AudioContext({ latencyHint: "interactive" });
    this.#audio.resume();
  }

  /** @param {Sound | undefined} sound */
  play(sound) {
    const audio = this.#audio;
    if (!sound || this.muted || audio?.state !== "running") return;
    const start = audio.currentTime;
    const end = start + sound.duration_ms / 1000;
    const { source, pitched } = this.#voice(audio, sound.wave);
    pitched.frequency.setValueAtTime(sound.from_hz, start);
    pitched.frequency.exponentialRampToValueAtTime(sound.to_hz, end);
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(sound.volume, start);
    volume.gain.exponentialRampToValueAtTime(0.002, end);
    pitched.connect(volume).connect(audio.destination);
    source.start(start);
    source.stop(end);
  }

  /**
   * @param {AudioContext} audio
   * @param {Sound["wave"]} wave
   */
  #voice(audio, wave) {
    if (wave !== "noise") {
      const source = new OscillatorNode(audio, { type: wave });
      return { source, pitched: source };
    }
    if (!this.#noise) {
      this.#noise = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
      const samples = Float32Array.from({ length: audio.sampleRate }, () => Math.random() * 2 - 1);
      this.#noise.copyToChannel(samples, 0);
    }
    const source = new AudioBufferSourceNode(audio, { buffer: this.#noise, loop: true });
    const pitched = new BiquadFilterNode(audio, { type: "lowpass" });
    source.connect(pitched);
    return { source, pitched };
  }
}
