import type { Size } from '../model/battle.ts';
import type { State } from '../model/state.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Terminal } from '../terminal/terminal.ts';

/** What the display needs of a battle. */
export interface Show {
  readonly state: State;
  /** One for each fighter, by seat. */
  readonly terminals: Terminal[];
  now(): number;
  /** The listener is called when the state or a terminal has changed. */
  onChange(listener: () => void): void;
  /** The size that the panes have room for. */
  fit(size: Size): void;
  setColours(colours: Partial<Colours>): void;
}
