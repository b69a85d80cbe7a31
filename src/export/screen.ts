import { drawFrame, forceColour, windowFor } from '../display/frame.ts';
import { Painter } from '../display/painter.ts';
import type { Size } from '../model/battle.ts';
import type { Recording } from '../replay/recording.ts';
import { Reel } from '../replay/reel.ts';
import { type CastEntry, moments, toCast } from './cast.ts';

/** Ink's frame is the slow part, and a viewer cannot read it faster than this. */
const FRAME_SECONDS = 0.25;

/** The whole split screen, as it was shown live, in a window with room for every terminal. */
export function screenCast(recording: Recording): Iterable<string> {
  forceColour();
  const reel = new Reel(recording);
  const sizes = recording.tapes.flatMap(({ steps }) =>
    steps.flatMap((step) => (step.stream === 'size' ? step.size : [])),
  );
  const window = windowFor(
    reel.state,
    sizes.reduce((a, b) => ({ cols: Math.max(a.cols, b.cols), rows: Math.max(a.rows, b.rows) })),
  );
  return toCast(reel, recording.battle.fighters.map(({ name }) => name).join(' vs '), window, paints(reel, window));
}

function* paints(reel: Reel, window: Size): Generator<CastEntry> {
  const painter = new Painter(3);
  yield [reel.start, 'o', '\x1b[?25l'];
  let frame = drawFrame({ state: reel.state, now: reel.position, window, hasKeys: false });
  for (const now of moments(reel, FRAME_SECONDS)) {
    const { state } = reel;
    const isStale = state !== frame.scene.state || Math.floor(now) !== Math.floor(frame.scene.now);
    if ((isStale && now - frame.scene.now >= FRAME_SECONDS) || now === reel.end)
      frame = drawFrame({ state, now, window, hasKeys: false });
    const text = painter.paint(frame, reel.terminals, now === reel.end ? Infinity : now * 1000);
    if (text) yield [now, 'o', text];
  }
}
