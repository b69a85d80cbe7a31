import { setTimeout as sleep } from 'node:timers/promises';
import { openingPrompt } from '../fighters/fighter.ts';
import { cleanLines } from '../model/format.ts';
import type { Corner } from './corner.ts';
import { failLaunch, LAUNCH_SECONDS } from './launch.ts';

const LOOK_MS = 25;
/** A program takes an Enter that comes with the text for part of a paste. */
const ENTER_MS = 250;

/** Types the task once the screen shows that the program can take it, and never before. */
export async function typeTask(corner: Corner, ready: RegExp, task: string): Promise<void> {
  const deadline = performance.now() + LAUNCH_SECONDS * 1000;
  while (!ready.test(corner.line.terminal.lines().join('\n'))) {
    if (corner.isOver) return;
    if (performance.now() > deadline)
      return failLaunch(corner, `it did not show ${String(ready)} in ${LAUNCH_SECONDS} s`);
    await sleep(LOOK_MS);
  }
  const text = cleanLines(task).trim();
  // Without bracketed paste each line would be submitted alone, so a longer task is only pointed at.
  if (corner.line.terminal.xterm.modes.bracketedPasteMode) corner.line.send(`\x1b[200~${text}\x1b[201~`);
  else corner.line.send(/\n|.{1000}/.test(text) ? openingPrompt() : text);
  await sleep(ENTER_MS);
  corner.line.send('\r');
}
