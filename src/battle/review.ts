import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runJob } from '../arena/job.ts';
import { PROMPTS } from '../input/paths.ts';
import type { Observer } from '../model/events.ts';
import { isOverBudget } from '../model/rulings.ts';
import { addUsage, NO_USAGE } from '../model/state.ts';
import { furnish } from './furnish.ts';
import type { Ground } from './ground.ts';
import type { Journal } from './journal.ts';
import { all } from './order.ts';
import { modelAccess, type Plan, type PlannedFighter } from './plan.ts';

const SECONDS = 300;

/** Each agent, in a fresh arena and context, reads each rival's patch. Nothing there says whose it is. */
export async function reviewPatches(plan: Plan, ground: Ground, journal: Journal, signal: AbortSignal): Promise<void> {
  const task = readFileSync(join(PROMPTS, 'review.md'), 'utf8') + plan.scenario.task;

  async function review(reviewer: PlannedFighter, of: string, patch: Buffer): Promise<void> {
    const { name: fighter, agent, reviewUpstream } = reviewer;
    if (!agent || !reviewUpstream) return;
    const { venue, start } = ground;
    const files = { '/battle/change.patch': patch };
    const program = await furnish(venue, start, reviewer, {
      task,
      files,
      work: await start.copy(),
    });
    const over = new AbortController();
    let [text, usage] = [null as string | null, NO_USAGE];
    const observe: Observer = (sighting) => {
      if (sighting.type === 'void') over.abort();
      if (sighting.type !== 'reply') return;
      usage = addUsage(usage, sighting.usage ?? NO_USAGE);
      if (sighting.main) text = sighting.final ? sighting.text : null;
      if (isOverBudget(usage, plan.budget)) over.abort();
    };

    journal.emit({ type: 'review', fighter, of });
    await runJob(venue, {
      script: '"$@"',
      args: agent.headless,
      ...program,
      seconds: SECONDS,
      signal: AbortSignal.any([signal, over.signal]),
      async serve(listener) {
        const model = {
          ...modelAccess(plan, reviewUpstream(), () => usage),
          services: reviewer.services,
          bell: Promise.resolve(),
          leastReplySeconds: 0,
        };
        return (await import('../gateway/gateway.ts')).serveGateway(listener, { hosts: plan.hosts, observe, model });
      },
    });
    journal.emit({ type: 'review-end', fighter, of, text, usage });
  }

  const patches = plan.fighters.map(({ name }) => ({
    name,
    patch: journal.record?.read(`${name}.patch`) ?? Buffer.alloc(0),
  }));
  const pairs = plan.fighters.flatMap((reviewer) =>
    patches
      .filter(({ name, patch }) => name !== reviewer.name && patch.length > 0)
      .map((rival) => ({ reviewer, ...rival })),
  );
  // A review changes no verdict, not even by failing.
  const warn = () => journal.emit({ type: 'warning', text: 'A review could not be run.' });
  await all(pairs.map(({ reviewer, name, patch }) => review(reviewer, name, patch).catch(warn)));
}
