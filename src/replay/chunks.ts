import { describeTermios } from '../model/format.ts';
import type { Chunk } from '../terminal/traffic.ts';
import type { Recording } from './recording.ts';
import { countUpTo } from './search.ts';

/** One fighter's bytes both ways, with its terminal's changes of mode and size, for the last steps up to a time. */
export function* chunksOf(
  { battle, events, tapes }: Recording,
  seat: number,
  until = Infinity,
  steps = Infinity,
): Generator<Chunk> {
  const tape = tapes[seat]!;
  const last = countUpTo(tape.steps, until);
  const first = Math.max(0, last - steps);
  const from = first === 0 ? -Infinity : tape.steps[first]!.t;
  const changes = events.flatMap((event): Chunk[] => {
    const isOwn = event.type === 'termios' && event.fighter === battle.fighters[seat]?.name;
    return isOwn && event.t >= from && event.t <= until
      ? [{ t: event.t, direction: 'tty', change: describeTermios(event) }]
      : [];
  });

  const offsets = { in: 0, out: 0 };
  for (let index = 0; index < last; index++) {
    const step = tape.steps[index]!;
    if (step.stream !== 'size') offsets[step.stream] += step.length;
    if (index < first) continue;
    while (changes[0] && changes[0].t <= step.t) yield changes.shift()!;
    const { t, stream } = step;
    if (stream === 'size') yield { t, direction: 'tty', change: `size ${step.size.cols}x${step.size.rows}` };
    else yield { t, direction: stream, bytes: tape[stream].subarray(offsets[stream] - step.length, offsets[stream]) };
  }
  yield* changes;
}
