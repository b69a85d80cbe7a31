import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { FIRST_VIEW } from '../../components/view.ts';
import { drawFrame } from '../../src/display/frame.ts';
import { MODES } from '../../src/model/battle.ts';
import { reduce } from '../../src/model/reduce.ts';
import { judge } from '../../src/model/verdict.ts';
import { battleOf, play } from '../support/model.js';

const draw = (state, window, view) => drawFrame({ state, now: state.t, window, view: { ...FIRST_VIEW, ...view } });

test('the frame fits any window, and its borders are where the painter expects them', () => {
  const window = fc.record({ cols: fc.integer({ min: 20, max: 220 }), rows: fc.integer({ min: 6, max: 60 }) });
  const view = fc.record({
    focus: fc.constant(0),
    zoom: fc.boolean(),
    swapDrawer: fc.boolean(),
    help: fc.boolean(),
    bytes: fc.boolean(),
  });
  fc.assert(
    fc.property(
      window,
      view,
      fc.integer({ min: 1, max: 4 }),
      fc.boolean(),
      fc.constantFrom(...MODES),
      (size, chosen, count, isOver, mode) => {
        let state = play(battleOf([...'abcd'].slice(0, count), { mode }), [
          { type: 'command', fighter: 'a', id: '1', text: '界\x1b[2J'.repeat(99), t: 1 },
        ]);
        if (isOver) state = reduce(state, { type: 'verdict', result: judge(state), t: 2 });
        const { scene, rows } = draw(state, size, chosen);
        expect(rows).toHaveLength(size.rows);
        expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(size.cols);
        expect(rows.join('')).not.toContain('\x1b[2J');
        for (const { terminal } of scene.layout.grid.flat()) {
          for (const row of rows.slice(terminal.top, terminal.top + terminal.rows)) {
            expect(row.replace(/\x1b\[\d+m/g, '').slice(terminal.left - 1, terminal.left + terminal.cols + 1)).toMatch(
              /^[│┃] *[│┃]$/,
            );
          }
        }
      },
    ),
    { numRuns: 100 },
  );
});

test('memory stays flat while lines that never repeat are drawn', async () => {
  setFlagsFromString('--expose-gc');
  const heap = () => (runInNewContext('gc')(), process.memoryUsage().heapUsed);
  let state = play(battleOf(['a']), []);
  const frames = async (count) => {
    for (let frame = 0; frame < count; frame++) {
      for (let line = 0; line < 4; line++) {
        state = reduce(state, {
          type: 'command',
          fighter: 'a',
          id: '1',
          text: `${Math.random()}`.repeat(4),
          t: state.t + 0.25,
        });
      }
      draw(state, { cols: 80, rows: 24 });
      await new Promise(setImmediate);
    }
    return heap();
  };
  const warm = await frames(300);
  expect(((await frames(1000)) - warm) / 1000).toBeLessThan(500);
});
