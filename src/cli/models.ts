import type { PlannedFighter } from '../battle/plan.ts';
import type { NamedFighter } from '../fighters/roster.ts';
import { DIALECTS } from '../gateway/dialects/index.ts';
import type { Pricer } from '../gateway/prices.ts';
import { readScript, REVIEW_SCRIPT, scriptedUpstream, type Step } from '../gateway/script.ts';
import { vendorUpstream } from '../gateway/upstream.ts';
import { InputError } from '../input/error.ts';
import { suggest } from '../input/suggest.ts';
import { NO_USAGE } from '../model/state.ts';

/** The file that `--script` names for each agent. */
export function scriptFiles(roster: NamedFighter[], scriptOptions: string[]): Map<string, string> {
  const agents = roster.filter(({ api }) => api).map(({ name }) => name);
  return new Map(
    scriptOptions.map((text) => {
      const [, name = '', file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (!file) throw new InputError(`--script ${text}: write it as NAME=FILE, where NAME is the agent's.`);
      if (agents.includes(name)) return [name, file];
      throw new InputError(`--script ${text}: no agent is named "${name}". ${agents[0] ? suggest(name, agents) : ''}`);
    }),
  );
}

/** Gives each agent its model: the script that names it, or else its vendor's. */
export function connect(roster: NamedFighter[], scriptOptions: string[]): PlannedFighter[] {
  const scripts = new Map([...scriptFiles(roster, scriptOptions)].map(([name, file]) => [name, readScript(file)]));
  return roster.map((fighter) => {
    const script = scripts.get(fighter.name);
    if (!fighter.api) return { ...fighter, scripted: false };
    const dialect = DIALECTS[fighter.api.dialect];
    const upstreamFor = (steps?: Step[]) =>
      steps ? scriptedUpstream(dialect, steps) : vendorUpstream(dialect, fighter.name);
    const reviewUpstream = () => upstreamFor(script && REVIEW_SCRIPT);
    return { ...fighter, upstream: upstreamFor(script), reviewUpstream, scripted: script !== undefined };
  });
}

export function assertPriced(fighters: PlannedFighter[], price: Pricer): void {
  for (const { name, api, model: chosen } of fighters) {
    const model = chosen ?? api?.defaultModel ?? null;
    if (!api || price(DIALECTS[api.dialect], model, NO_USAGE) !== null) continue;
    const what = model ? `${name}'s model, ${model}, has no known price` : `${name}'s fighter file names no model`;
    throw new InputError(
      `a budget in dollars needs prices, and ${what}. Name a model in full, add its price with --prices, or give the budget in tokens.`,
    );
  }
}
