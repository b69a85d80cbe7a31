import { formatExit } from '../model/format.ts';
import type { Corner } from './corner.ts';
import type { Journal } from './journal.ts';

/** Agents take a second or two. The rest is for a machine that runs many battles at once. */
const LAUNCH_SECONDS = 45;
const SCREEN_LINES = 6;

/** Starts the agents, whose first model request the gateway holds, and waits until every fighter is ready. */
export async function launch(corners: Corner[], journal: Journal): Promise<void> {
  const fail = (corner: Corner, problem: string, fix: string) =>
    corner.observe({ type: 'void', cause: `it failed to launch: ${problem}`, fix });

  for (const corner of corners) {
    if (corner.launchProblem)
      fail(corner, corner.launchProblem, 'An arena has the programs of /usr, and what --mount adds.');
  }
  if (journal.state.halt) return;
  for (const corner of corners) {
    if (corner.fighter.agent) corner.occupant?.release();
    else corner.observe({ type: 'ready' });
  }

  const showScreen = (corner: Corner, problem: string) => {
    const screen = corner.terminal
      .lines()
      .map((line) => line.trim())
      .filter((line) => /\p{L}/u.test(line));
    const shown =
      screen.length > 0 ? `Its screen ends: "${screen.slice(-SCREEN_LINES).join(' / ')}"` : 'Its screen is blank';
    fail(corner, `${problem}. ${shown}`, `See \`ptybout screen last ${corner.fighter.name}\`.`);
  };
  const deadline = setTimeout(() => {
    for (const corner of corners)
      if (!corner.state.ready) showScreen(corner, `it asked its model nothing in ${LAUNCH_SECONDS} s`);
  }, LAUNCH_SECONDS * 1000);
  await journal.until(({ fighters }) => fighters.every(({ ready }) => ready) || fighters.some(({ exit }) => exit));
  clearTimeout(deadline);

  for (const corner of corners) {
    const { exit } = corner.state;
    if (!exit) continue;
    await corner.stop();
    showScreen(corner, `it exited with ${formatExit(exit)}`);
  }
}
