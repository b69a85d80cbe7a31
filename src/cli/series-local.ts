import { loadPrices } from '../gateway/prices.ts';
import { installAgents } from '../host/agents.ts';
import { fingerprintScenario } from '../series/fingerprint.ts';
import { glanceAt } from '../series/glance.ts';
import type { Player } from '../series/live.ts';
import { playPlan } from '../series/play.ts';
import { assertPriced, connect } from './models.ts';
import { planBattle } from './plan.ts';
import { requireSandbox } from './sandbox.ts';
import { type Entrant, fingerprintOf, type SeriesOptions, type SeriesPlan } from './series-plan.ts';

const SIZE = { cols: 100, rows: 30 };

/** Checks the keys and the machine, installs the agents, and then plays battles in this process. */
export async function localPlayer(plan: SeriesPlan, options: SeriesOptions, stopped: AbortSignal): Promise<Player> {
  const { series, scenarios, entrants } = plan;
  const fighters = connect(
    [...entrants.values()].map(({ fighter }) => fighter),
    options.script ?? [],
  );
  const prices = fighters.some(({ api }) => api) ? await loadPrices(options.prices) : () => null;
  if ([options.budget, options.fighterBudget].some((budget) => budget?.unit === 'usd')) assertPriced(fighters, prices);
  requireSandbox();
  await installAgents(
    fighters.flatMap((fighter) => fighter.package ?? []),
    stopped,
  );

  /** Each battle reads its files anew, so an edit in mid-series would mix two experiments. */
  const assertUnchanged = (name: string, fingerprint: string, among: { name: string; fingerprint: string }[]) => {
    if (!among.some((begun) => begun.name === name && begun.fingerprint === fingerprint))
      throw new Error(`${name} has changed since the series began. Undo the change.`);
  };

  return async (running, signal, onSpend) => {
    const seats = running.fixture.seats.map((name) => entrants.get(name)!);
    const battlePlan = await planBattle(scenarios.get(running.fixture.scenario)!.folder!, {
      ...options,
      ...seated(seats),
      // A size of its own keeps the terminals from following the panes of whoever looks in.
      size: options.size ?? SIZE,
      budget: options.fighterBudget,
      out: running.folder,
      json: true,
    });
    assertUnchanged(battlePlan.scenario.name, fingerprintScenario(battlePlan.scenario), series.scenarios);
    for (const [seat, fighter] of battlePlan.fighters.entries())
      assertUnchanged(fighter.name, fingerprintOf(fighter, seats[seat]!.script), series.fighters);
    await playPlan(battlePlan, signal, (battle) => {
      running.battle = battle;
      running.glance = () => glanceAt(battle.state, battle.now());
      // Not from within the event, which the battle has yet to finish with.
      battle.journal.listen(({ type }) => type === 'reply' && queueMicrotask(onSpend));
    });
  };
}

function seated(seats: Entrant[]) {
  return {
    fighter: seats.map(({ fighter: { name, spec } }) => `${name}=${spec}`),
    script: seats.flatMap(({ fighter, script }) => (script ? `${fighter.name}=${script}` : [])),
  };
}
