export interface Mark {
  t: number;
  kind: 'command' | 'prompt' | 'decision';
}

/** How a recording is being played. A change makes a new object. */
export interface Playback {
  paused: boolean;
  speed: number;
  skipIdle: boolean;
  loop: boolean;
  start: number;
  end: number;
  marks: Mark[];
  notes: string[];
  /** Casts have terminals and nothing else. */
  isBare: boolean;
  /** From now on, any seek is quick. */
  indexed: boolean;
}

export interface Transport {
  readonly playback: Playback;
  set(changes: Partial<Playback>): void;
  seek(t: number): void;
  /** Pauses, and goes to the next or the last thing that happened. */
  step(direction: 1 | -1): void;
}
