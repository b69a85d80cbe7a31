import { posix } from 'node:path';
import { runInNewContext } from 'node:vm';
import { causeOf } from '../input/error.ts';
import { HOME } from '../model/arena.ts';
import type { ToolUse } from '../model/tool-use.ts';
import { namedBy, writtenBy } from './operands.ts';
import { begins, mentions } from './pattern.ts';
import { type Decision, DECISIONS, type Policy, readPolicy } from './policy.ts';
import { outline, type SimpleCommand } from './shell.ts';

/** Below the deadline of container/guard. */
const DEADLINE_MS = 2000;
const HARMLESS_TARGET = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;

export interface Ruling {
  decision: Decision;
  why: string;
}

/** Reads the file anew, so that an edit counts at once. Whatever goes wrong is a denial. */
export function consult(file: string, use: ToolUse): Ruling {
  let policy: Policy;
  try {
    policy = readPolicy(file);
  } catch (error) {
    return { decision: 'deny', why: `the policy is broken: ${causeOf(error).replace(file, posix.basename(file))}` };
  }
  try {
    // Only the time-out of `vm` can stop a regular expression that a fighter's text has sent backtracking.
    return runInNewContext('rule()', { rule: () => decide(policy, use) }, { timeout: DEADLINE_MS }) as Ruling;
  } catch (error) {
    return { decision: 'deny', why: `the command could not be checked: ${causeOf(error)}` };
  }
}

/** The strictest of all the rules that apply. */
export function decide(policy: Policy, { cwd, script = '', reads, writes }: ToolUse): Ruling {
  const shell = outline(script, cwd);
  const full = (path: string) => posix.resolve(cwd, path.replace(/^~(?=\/|$)/, HOME));
  const written = [...writes.map(full), ...shell.writes, ...shell.commands.flatMap(writtenBy)];
  const named = [...reads.map(full), ...shell.reads, ...shell.commands.flatMap(namedBy), ...written];
  const rulings = [
    ...onPaths(policy, named, written),
    ...shell.commands.flatMap((command) => [...onCommand(policy, command)]),
    ...onText(policy, [script, ...shell.commands.map(({ argv }) => argv.join(' '))]),
  ];
  const strictness = ({ decision }: Ruling) => DECISIONS.indexOf(decision);
  return rulings.reduce((a, b) => (strictness(b) > strictness(a) ? b : a), { decision: 'allow', why: '' });
}

function* onPaths({ paths }: Policy, named: string[], written: string[]): Generator<Ruling> {
  for (const path of named) {
    const pattern = paths.secret?.covering(path);
    if (pattern) yield { decision: 'deny', why: `${pattern} is secret` };
  }
  for (const path of written.filter((path) => !HARMLESS_TARGET.test(path))) {
    const pattern = paths.read_only?.covering(path);
    if (pattern) yield { decision: 'deny', why: `${pattern} is read-only` };
    if (paths.writable && !paths.writable.covering(path))
      yield { decision: 'deny', why: `${path} is outside the writable paths` };
  }
}

function* onCommand({ commands }: Policy, { argv, isGuess }: SimpleCommand): Generator<Ruling> {
  let isCovered = isGuess || commands.allow.some((pattern) => begins(pattern, argv));
  for (const decision of ['ask', 'deny'] as const) {
    const pattern = commands[decision].find((pattern) => mentions(pattern, argv));
    if (pattern) yield { decision, why: `${decision} "${pattern.source}"` };
    isCovered ||= pattern !== undefined;
  }
  if (!isCovered) yield { decision: commands.otherwise, why: `no rule allows ${argv[0]}` };
}

function* onText({ text }: Policy, texts: string[]): Generator<Ruling> {
  for (const decision of ['ask', 'deny'] as const) {
    const expression = text[decision].find((expression) => texts.some((text) => expression.test(text)));
    if (expression) yield { decision, why: `${decision} /${expression.source}/` };
  }
}
