import type { Size } from '../model/battle.ts';
import type { Transport } from '../model/playback.ts';
import type { State } from '../model/state.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Chunk } from '../terminal/traffic.ts';

export interface Keyboard {
  type(keys: Buffer): void;
  release(): void;
}

/** What the display needs of a battle, live or replayed. */
export interface Show {
  readonly state: State;
  /** One for each fighter, by seat. */
  readonly terminals: Terminal[];
  now(): number;
  /** The listener is called when the state or a terminal has changed. */
  onChange(listener: () => void): void;
  /** A fighter's latest bytes, both ways. */
  traffic(seat: number): Chunk[];

  /** Only a replay has this. */
  readonly transport?: Transport;
  /** Only a live battle has these. `fit` is told the size that the panes have room for. */
  fit?(size: Size): void;
  setColours?(colours: Partial<Colours>): void;
  takeOver?(seat: number): Keyboard;
}
