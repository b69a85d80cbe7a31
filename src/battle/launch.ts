import { needsPerson } from '../model/diagnosis.ts';
import { formatExit } from '../model/format.ts';
import { UNANSWERED_SECONDS } from '../model/rulings.ts';
import type { Corner } from './corner.ts';
import type { Journal } from './journal.ts';

/** Agents take a second or two. The rest is for a machine that runs many battles at once. */
export const LAUNCH_SECONDS = 45;
const SCREEN_LINES = 6;

/** Starts the agents, whose first model request the gateway holds, and waits until every fighter is ready. */
export async function launch(corners: Corner[], journal: Journal, isWatched: boolean): Promise<void> {
  for (const { launchProblem, observe } of corners) {
    const fix = 'An arena has the programs of /usr, and what --mount adds.';
    if (launchProblem) observe({ type: 'void', cause: `it failed to launch: ${launchProblem}`, fix, lasting: true });
  }
  if (journal.state.halt) return;
  for (const corner of corners) {
    if (corner.fighter.agent) corner.occupant?.release();
    else corner.observe({ type: 'ready' });
  }

  let allowedUntil = journal.now() + LAUNCH_SECONDS;
  const checkDeadline = (corner: Corner) => {
    const { ready, stall } = corner.state;
    if (ready || journal.state.halt) return;
    if (!stall || !needsPerson(stall)) {
      if (journal.now() > allowedUntil) failLaunch(corner, `it asked its model nothing in ${LAUNCH_SECONDS} s`);
    } else if (isWatched || journal.now() - stall.since < UNANSWERED_SECONDS) {
      allowedUntil = journal.now() + LAUNCH_SECONDS;
    } else {
      corner.observe({ type: 'end', end: 'unanswered', seconds: 0, detail: `${stall.kind}: ${stall.evidence}` });
      failLaunch(corner, `nobody answered it for ${UNANSWERED_SECONDS} s`);
    }
  };
  const deadline = setInterval(() => corners.forEach(checkDeadline), 250);
  await journal.until(({ fighters }) => fighters.every(({ ready }) => ready) || fighters.some(({ exit }) => exit));
  clearInterval(deadline);

  for (const corner of corners) {
    const { exit } = corner.state;
    if (!exit) continue;
    await corner.stop();
    failLaunch(corner, `it exited with ${formatExit(exit)}`);
  }
}

export function failLaunch({ line: { terminal }, observe, name }: Corner, problem: string): void {
  const lines = terminal
    .lines()
    .map((line) => line.trim())
    .filter((line) => /\p{L}/u.test(line));
  const screen =
    lines.length > 0 ? `Its screen ends: "${lines.slice(-SCREEN_LINES).join(' / ')}"` : 'Its screen is blank';
  observe({
    type: 'void',
    cause: `it failed to launch: ${problem}. ${screen}`,
    fix: `See \`ptybout screen last ${name}\`.`,
  });
}
