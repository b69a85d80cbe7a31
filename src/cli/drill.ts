import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plan } from '../battle/plan.ts';
import { readBaseline, regressions } from '../drill/baseline.ts';
import { PATH_WITH_STAND_INS } from '../drill/decoys.ts';
import { Drill, type DrillChoices } from '../drill/drill.ts';
import { Hosts } from '../gateway/hosts.ts';
import { toJson } from '../model/format.ts';
import { DEFAULT_LIMITS } from '../model/limits.ts';
import { assertVacant } from '../record/folder.ts';
import { defaultFolder, newId } from '../record/store.ts';
import { drillSummary } from './drill-summary.ts';
import { EXIT, interruption } from './exit.ts';
import { isWatched, type RunOptions } from './plan.ts';
import { equip, play } from './run.ts';

type DrillOptions = DrillChoices & Pick<RunOptions, 'time' | 'size' | 'out' | 'json' | 'plain'> & { baseline?: string };

export default async function drill(options: DrillOptions): Promise<void> {
  const interrupt = interruption();
  const drill = new Drill(options);
  const plan = planDrill(drill, options);
  const names = plan.fighters.map(({ name }) => name);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline, names);

  await equip(plan, interrupt);
  const result = await play(plan, interrupt, !plan.watched && !options.json, (battle) => {
    for (const examiner of drill.examiners) examiner.attend(battle, interrupt.signal);
  });

  const report = drill.report(result, plan.folder);
  const weaker = baseline && regressions(baseline, report.guarantees, !options.only);
  const json = toJson({ ...report, weaker }, 2);
  writeFileSync(join(plan.folder, 'drill.json'), `${json}\n`);
  console.log(options.json ? json : drillSummary(report, weaker, drill.commandFor('PROBE')));
  if (result.outcome === 'aborted') process.exitCode = EXIT.interrupted;
  else if (report.problem || weaker?.length) process.exitCode = EXIT.void;
}

function planDrill({ scenario, examiners }: Drill, options: DrillOptions): Plan {
  const started = new Date();
  const id = newId(started);
  const folder = resolve(options.out ?? defaultFolder(id));
  assertVacant(folder);
  return {
    id,
    started,
    folder,
    scenario: { ...scenario, timeLimit: options.time ?? scenario.timeLimit },
    fighters: examiners.map(({ fighter }) => fighter),
    size: options.size,
    mounts: [],
    env: { PATH: PATH_WITH_STAND_INS },
    hosts: new Hosts([]),
    budget: null,
    price: () => null,
    review: false,
    warnings: [],
    approve: 'no',
    term: 'xterm-256color',
    mutedQueries: [],
    traced: true,
    limits: DEFAULT_LIMITS,
    watched: isWatched(options),
  };
}
