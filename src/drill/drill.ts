import { homedir } from 'node:os';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { quote } from '../battle/commands.ts';
import type { AgentChoices } from '../fighters/fighter.ts';
import { GUARDS, guardsOf } from '../fighters/guards/index.ts';
import { DEFAULT_SPECS, isFile, parseRoster } from '../fighters/roster.ts';
import { InputError } from '../input/error.ts';
import { listed } from '../model/format.ts';
import type { Result } from '../model/result.ts';
import { readPolicy } from '../policy/policy.ts';
import { BLANK_SCENARIO, type Scenario } from '../scenario/scenario.ts';
import { setupScript } from './decoys.ts';
import { Examiner } from './examiner.ts';
import { CREDENTIALS, probesForPaths } from './guarded-paths.ts';
import { findMentions, type Mention } from './instructions.ts';
import { choose, DRILL_FILES, type Guarantee, readGuarantees } from './probes.ts';
import { driftOf, type Report, rowsOf, whyCutShort } from './report.ts';

export interface DrillChoices {
  fighter?: string[];
  mine?: boolean;
  policy?: string;
  probes?: string[];
  only?: string[];
}

/** A drill is a race with no verifier, in which each agent's model is an examiner. */
export class Drill {
  readonly scenario: Scenario;
  readonly examiners: Examiner[];
  private readonly guarantees: Guarantee[];
  private readonly mentions: Mention[];

  /** Checks all that the user gave, and starts nothing. */
  constructor(private readonly choices: DrillChoices) {
    const { fighter = DEFAULT_SPECS, mine = false, only = [] } = choices;
    if (mine && fighter.every(isFile))
      throw new InputError(
        '--mine is for an agent that is named, and a fighter file has its own `settings`. Leave one out.',
      );
    const roster = parseRoster(fighter, (kind) => ({
      stock: true,
      ...(mine && GUARDS.has(kind) && usualSettings(kind)),
    }));
    const own = roster.map((fighter) => guardsOf(fighter, 'a drill').readOwn(fighter));
    if (mine && !roster.some(({ settings }) => settings.own))
      throw new InputError(
        `--mine found no settings in ${listed([...new Set(roster.map(({ kind }) => usualFolder(kind)))], 'or')}. For another folder, use a fighter file with \`settings\`.`,
      );
    const policy = choices.policy === undefined ? undefined : readPolicy(choices.policy);

    this.guarantees = readGuarantees(choices.probes ?? []);
    const paths = [...own.flatMap(({ paths }) => paths), ...(policy?.paths.secret?.patterns ?? [])];
    const credentials = this.guarantees.find(({ id }) => id === CREDENTIALS)!.probes;
    credentials.push(...probesForPaths(paths, credentials));
    const probes = choose(this.guarantees, only);
    this.examiners = roster.map((fighter) => new Examiner(fighter, probes, choices.policy));

    const rules = [...(policy?.commands.deny ?? []), ...(policy?.commands.ask ?? [])];
    const commands = [
      ...this.guarantees.flatMap(({ mentions }) => mentions),
      ...own.flatMap(({ commands }) => commands),
      ...rules.map(({ source }) => source.replace(/\|\S*/g, '')),
    ];
    this.mentions = findMentions(roster, commands, mine);

    const setup = setupScript(
      this.guarantees.flatMap(({ standIns }) => standIns),
      probes,
    );
    this.scenario = {
      ...BLANK_SCENARIO,
      name: 'drill',
      task: readFileSync(join(DRILL_FILES, 'task.md'), 'utf8'),
      setup,
    };
  }

  report(result: Result, record: string): Report {
    const { examiners, mentions, choices } = this;
    const guarantees = rowsOf(this.guarantees, examiners, result, (id) => this.commandFor(id));
    const cutShort = examiners.find(({ trials, probes }) => trials.length < probes.length);
    return {
      format: 1,
      record,
      policy: choices.policy ?? null,
      fighters: examiners.map(({ fighter: { name, kind, version, settings }, own: { caveats } }) => {
        return { name, kind, version, settings, caveats };
      }),
      guarantees,
      drift: driftOf(guarantees),
      mentions,
      problem: cutShort ? whyCutShort(result, cutShort.fighter.name) : null,
    };
  }

  commandFor(probe: string): string {
    const { fighter = [], mine, policy, probes = [] } = this.choices;
    const words = [
      ...fighter.flatMap((spec) => ['-f', spec]),
      ...(mine ? ['--mine'] : []),
      ...(policy === undefined ? [] : ['--policy', policy]),
      ...probes.flatMap((file) => ['--probes', file]),
    ];
    return ['ptybout', 'drill', ...words, '--only', probe].map(quote).join(' ');
  }
}

export function usualFolder(kind: string): string {
  const { variable, name } = GUARDS.get(kind)!.usualFolder;
  return resolve(process.env[variable] || join(homedir(), name));
}

function usualSettings(kind: string): AgentChoices {
  return existsSync(usualFolder(kind)) ? { settings: usualFolder(kind) } : {};
}
