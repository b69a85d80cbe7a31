import { once } from 'node:events';
import { InputError } from '../input/error.ts';
import { reduce } from '../model/reduce.ts';
import { initialState } from '../model/state.ts';
import { Player, type PlayerOptions } from '../replay/player.ts';
import { openRecording, type Recording } from '../replay/recording.ts';
import { hasTerminal, interruption } from './exit.ts';
import { printNotes } from './notes.ts';
import { lineFor } from './plain.ts';
import { summary } from './summary.ts';

export default async function replay(sources: string[], options: PlayerOptions): Promise<void> {
  const recording = openRecording(sources);
  if (hasTerminal()) await play(recording, options, interruption());
  else print(recording, sources[0]!);
  printNotes(recording);
}

export async function play(recording: Recording, options: PlayerOptions, quit: AbortController): Promise<void> {
  const { Display } = await import('../display/display.ts');
  const player = new Player(recording, options);
  const display = new Display(player, () => quit.abort());
  if (!quit.signal.aborted) await once(quit.signal, 'abort');
  player.close();
  await display.close();
}

/** Without a terminal, a record reads as it did with `--plain`. */
function print({ battle, events, isBare }: Recording, name: string): void {
  if (isBare) throw new InputError('playing a cast needs a terminal. `ptybout screen FILE.cast` prints its screen.');
  let state = initialState(battle);
  for (const event of events) process.stdout.write(lineFor(event, (state = reduce(state, event))));
  if (state.result) console.log(summary(state.result, name));
}
