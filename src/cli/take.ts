import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { clean, listed } from '../model/format.ts';
import { SCRIPTED_NOTICE } from '../model/scoreboard.ts';
import { chooseFighter, openRecord, readBytes } from '../record/reader.ts';
import { findRecord } from '../record/store.ts';
import { askGit } from '../scenario/repo.ts';
import { takeWork } from '../workspace/take.ts';

export default function take(
  record: string,
  fighter: string,
  options: { repo?: string; branch?: string; into?: string },
): void {
  const { folder, battle, result } = openRecord(findRecord(record));
  const name = chooseFighter(battle, fighter);
  if (!battle.repo)
    throw new InputError(`that battle was not on a repository. Its work is in ${join(folder, `${name}.patch`)}.`);
  const origin = { ...battle.repo, path: resolve(options.repo ?? battle.repo.path) };
  if (askGit(origin.path, ['cat-file', '-e', origin.commit]) === undefined) {
    throw new InputError(
      `${origin.path} does not have the battle's commit, ${origin.commit}. Name a repository that does with --repo.`,
    );
  }
  const read = (owner: string) => {
    const problem = result.warnings.find((warning) => warning.startsWith(`${owner}: its patch`));
    if (problem) throw new InputError(`the work cannot be taken: ${problem}.`);
    return existsSync(join(folder, `${owner}.patch`)) ? readBytes(join(folder, `${owner}.patch`)) : Buffer.alloc(0);
  };
  const patch = read(name);
  if (patch.length === 0) throw new InputError(`the record holds no change of ${name}'s, so there is nothing to take.`);

  const branch = options.branch ?? `ptybout/${battle.id}/${name}`;
  const into = resolve(options.into ?? `${origin.path}-${name}-${battle.id}`);
  if (existsSync(into))
    throw new InputError(`${into} already exists. Name another folder with --into, and another branch with --branch.`);
  const subject = clean(battle.scenario.task.trim().split('\n')[0] ?? '').slice(0, 72) || `Work of ${name}`;
  const message = `${subject}\n\nBy ${name} in battle ${battle.id}. ${battle.scripted ? SCRIPTED_NOTICE : ''}`;
  takeWork(origin, { branch, folder: into, author: name, message, startPatch: read('baseline'), patch });

  const { restored = [] } = result.fighters.find((entry) => entry.name === name) ?? {};
  const lines = [
    `Branch:   ${branch}`,
    `Worktree: ${into}`,
    ...(battle.scenario.setup
      ? [
          `What the set-up installed is not in it: run \`${battle.scenario.setup}\` there, once you have read the change.`,
        ]
      : []),
    ...(restored.length > 0
      ? [`It has ${name}'s changes to ${listed(restored)}, which the verifier did not see.`]
      : []),
  ];
  console.log(lines.map(clean).join('\n'));
}
