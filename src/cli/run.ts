import { LiveBattle } from '../battle/battle.ts';
import type { Plan } from '../battle/plan.ts';
import { installAgents } from '../host/agents.ts';
import { openStdout } from '../host/stdout.ts';
import { clean, toJson } from '../model/format.ts';
import type { Result } from '../model/result.ts';
import { remember } from '../record/store.ts';
import { EXIT, interruption } from './exit.ts';
import { lineFor } from './plain.ts';
import { planBattle, type RunOptions } from './plan.ts';
import { requireSandbox } from './sandbox.ts';

export default async function run(scenario: string | undefined, options: RunOptions): Promise<void> {
  const { result, folder } = await playBattle(scenario, options, interruption());
  // Measuring text for a table is a fifth of all that a battle has to load.
  console.log(options.json ? toJson(result, 2) : (await import('./summary.ts')).summary(result, folder));
  process.exitCode = { aborted: EXIT.interrupted, void: EXIT.void }[result.outcome as string] ?? EXIT.ok;
}

export async function playBattle(scenario: string | undefined, options: RunOptions, interrupt: AbortController) {
  const plan = await planBattle(scenario, options);
  await equip(plan, interrupt);
  const { setup } = plan.scenario;
  if (setup !== null) console.error(`setting up: ${clean(setup)}`);
  return { result: await play(plan, interrupt, !plan.watched && !options.json), folder: plan.folder };
}

export async function equip(plan: Plan, interrupt: AbortController): Promise<void> {
  requireSandbox();
  await installAgents(
    plan.fighters.flatMap((fighter) => fighter.package ?? []),
    interrupt.signal,
  );
}

/** `attend` is for a command with a verdict of its own: it gets the battle before the start, and no card is left up. */
export async function play(
  plan: Plan,
  interrupt: AbortController,
  plain: boolean,
  attend?: (battle: LiveBattle) => void,
): Promise<Result> {
  const [battle, drawing] = await Promise.all([
    LiveBattle.prepare(plan, interrupt.signal),
    plan.watched && import('../display/display.ts'),
  ]);
  if (interrupt.signal.aborted) await battle.cancel();
  interrupt.signal.throwIfAborted();
  interrupt.signal.addEventListener('abort', () => battle.abort('interrupted'));
  battle.journal.listen(({ type }) => type === 'start' && remember(plan.id, plan.folder));
  const lines = plain ? openStdout() : undefined;
  if (lines) battle.journal.listen((event) => lines.write(lineFor(event, battle.state)));
  attend?.(battle);

  const display = drawing && new drawing.Display(battle, () => interrupt.abort());
  try {
    const result = await battle.run();
    // The verdict card stays until the user quits.
    if (display && !attend && !interrupt.signal.aborted)
      await new Promise((quit) => interrupt.signal.addEventListener('abort', quit));
    return result;
  } finally {
    if (display) await display.close();
    if (lines) await new Promise((written) => lines.write('', written));
  }
}
