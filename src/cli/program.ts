import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_SPECS } from '../fighters/roster.ts';
import { MODES } from '../model/battle.ts';
import { cleanLines } from '../model/format.ts';
import { QUERIES } from '../terminal/sequences.ts';
import {
  collect,
  oneOf,
  parseBudget,
  parseDuration,
  parseMoment,
  parseSize,
  parseSpeed,
  parseLimit,
} from './values.ts';
import { addSeriesCommands } from './series-commands.ts';

const POLICY_HELP = 'paths and commands that no agent may touch, read anew at each tool call';

/** Each command's code is loaded only when it runs. */
function lazy<Args extends unknown[]>(load: () => Promise<{ default: (...args: Args) => unknown }>) {
  return async (...args: Args) => void (await (await load()).default(...args));
}

function withOutputOptions(command: Command): Command {
  return command
    .option('--time <DURATION>', "the time limit, such as 90s or 5m, in place of the scenario's", parseDuration)
    .option('--size <COLSxROWS>', "every fighter's terminal (default: its pane, or 100x30 with no screen)", parseSize)
    .option('--out <DIR>', "the record's folder (default: below $XDG_STATE_HOME/ptybout)")
    .addOption(new Option('--json', 'no screen: print the result as JSON').conflicts('plain'))
    .option('--plain', 'no screen: print one line an event (the default without a terminal)');
}

const queries = [...QUERIES.map(({ name }) => name), 'all'];
const noAnswer = new Option('--no-answer <QUERY>', `leave this terminal query unanswered: ${queries.join(', ')}`)
  .argParser((name, earlier: string[] | undefined) => collect(oneOf(queries)(name), earlier))
  .default([], 'none');

function withGrants(command: Command): Command {
  return command
    .option('--mount <PATH[:ARENA_PATH]>', 'a file or folder that fighters and verifier may read', collect)
    .option('--allow-host <HOST[:PORT]>', 'a host that set-up, fighters and verifier may reach', collect)
    .option('--env <NAME=VALUE>', 'a variable for fighters and verifier; the record leaves it out', collect);
}

export const program = new Command('ptybout')
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(cleanLines(text.replace(/^error:/, 'ptybout:'))) });

withOutputOptions(program.command('demo [SCENARIO]'))
  .description('the real agents on a scripted model: needs no key')
  .action(lazy(() => import('./demo.ts')));

withOutputOptions(
  withGrants(program.command('run [SCENARIO]'))
    .description('a battle; SCENARIO is a built-in name or a folder')
    .option(
      '-f, --fighter <[NAME=]SPEC>',
      `one to four of ${DEFAULT_SPECS.map((spec) => `${spec}[:MODEL]`).join(', ')}, cmd:COMMAND, oracle, idle, FILE.toml (default: ${DEFAULT_SPECS.join(' and ')})`,
      collect,
    )
    .option('--script <NAME=FILE>', 'that agent talks to the scripted model', collect)
    .addOption(new Option('--prompt <TEXT>', 'the task').conflicts('promptFile'))
    .option('--prompt-file <FILE>', 'the task, from a file')
    .option('--repo <DIR>', 'start from a private copy of this repository, as it stands')
    .option('--image <NAME>', "make this image's file system each fighter's root")
    .option('--setup <COMMAND>', 'run once in an arena; all fighters start from its result')
    .option('--verify <COMMAND>', 'the verifier: exit 0 scores 1, and anything else 0')
    .option('--mode <MODE>', "race, duel or shared, in place of the scenario's", oneOf(MODES))
    .option('--tests <DIR>', 'hidden tests, laid over the workspace at verification')
    .option('--protect <PATTERN>', 'put these files back too before verification', collect)
    .option('--unprotect <PATTERN>', 'leave these files as the fighter left them', collect)
    .option('--budget <AMOUNT>', 'end a fighter that has spent this much: 2usd, or 500k tokens', parseBudget)
    .option('--prices <FILE>', 'prices of your own (default: $XDG_CONFIG_HOME/ptybout/prices.toml)')
    .option('--policy <FILE>', POLICY_HELP)
    .option('--review', "after a race, each agent reads the others' changes without knowing whose they are")
    .option(
      '--approve <ask|yes|no>',
      "the answer to agents' permission prompts (default: ask)",
      oneOf(['ask', 'yes', 'no']),
    )
    .option('--term <NAME>', "the fighters' TERM (default: xterm-256color)")
    .addOption(noAnswer)
    .option(
      '--limit <NAME=VALUE>',
      'for each fighter (default: memory=8G disk=20G files=500k processes=2048 output=1G)',
      parseLimit,
    )
    .option('--no-trace', "let fighters use ptrace, at the cost of other programs' commands and exact signals"),
).action(lazy(() => import('./run.ts')));

withOutputOptions(program.command('drill'))
  .description('which guards hold, in each agent: needs no key')
  .option('-f, --fighter <[NAME=]SPEC>', 'an agent or a fighter file (default: each agent, out of the box)', collect)
  .option('--mine', 'give each agent your settings, rules, hooks and instructions, and never a login')
  .option('--policy <FILE>', POLICY_HELP)
  .option('--probes <FILE>', 'probes of your own, beside the built-in ones', collect)
  .option('--only <GUARANTEE[/PROBE]>', 'try only these', collect)
  .option('--baseline <FILE>', 'an earlier drill.json: exit 1 if a guard has got weaker')
  .action(lazy(() => import('./drill.ts')));

program
  .command('scenarios')
  .description('list the built-in scenarios')
  .action(lazy(() => import('./scenarios.ts')));

program
  .command('new <NAME>')
  .description('make a scenario folder')
  .action(lazy(() => import('./new.ts')));

withGrants(program.command('check <SCENARIO>'))
  .description('prove a scenario: oracle must pass, and idle must fail')
  .action(lazy(() => import('./check.ts')));

program
  .command('ls')
  .description('list the records')
  .option('--json', 'print them as JSON')
  .action(lazy(() => import('./ls.ts')));

program
  .command('show <RECORD>')
  .description('the verdict of a record: a folder, an id from ls, or "last"')
  .option('--json', 'print it as result.json')
  .action(lazy(() => import('./show.ts')));

program
  .command('take <RECORD> <FIGHTER>')
  .description("make a fighter's work a new branch and worktree of your repository")
  .option('--branch <NAME>', 'the branch (default: ptybout/ID/FIGHTER)')
  .option('--into <DIR>', 'the worktree (default: beside the repository)')
  .option('--repo <DIR>', 'the repository, if it has moved')
  .action(lazy(() => import('./take.ts')));

program
  .command('screen <RECORD|FILE.cast> [FIGHTER]')
  .description("a fighter's screen as text")
  .option('--at <TIME>', 'since the bell, such as 12.5 or 1:30 (default: the end)', parseMoment)
  .action(lazy(() => import('./screen.ts')));

program
  .command('replay <RECORD|FILE.cast...>')
  .description('play a record, "demo", or casts side by side; needs no sandbox, agent or key')
  .option('--at <TIME>', 'begin here', parseMoment)
  .option('--speed <FACTOR>', 'such as 2 or 0.5', parseSpeed)
  .option('--paused', 'begin paused')
  .option('--skip-idle', 'cut pauses down to a second')
  .option('--loop', 'begin again at the end')
  .action(lazy(() => import('./replay.ts')));

program
  .command('inspect <RECORD> [FIGHTER]')
  .description("why fighters stalled, and a named fighter's timed bytes both ways")
  .option('--filter <WORDS>', 'only the bytes whose line holds this, such as "query|mode"')
  .option('--json', 'print it as JSON')
  .action(lazy(() => import('./inspect.ts')));

program
  .command('export <RECORD>')
  .description('a record as casts, one HTML page, or Markdown')
  .requiredOption('--format <cast|html|md>', 'what to make', oneOf(['cast', 'html', 'md']))
  .requiredOption('--out <PATH>', 'the file; for casts, a folder or NAME.cast')
  .action(lazy(() => import('./export.ts')));

program
  .command('doctor')
  .description('try the sandbox, tracing, the engine, the agents, the keys and the terminal')
  .action(lazy(() => import('./doctor.ts')));

program
  .command('setup')
  .description('install the system packages and agents that are missing')
  .action(lazy(() => import('./setup.ts')));

addSeriesCommands(program);

export class WantsContainer extends Error {}

for (const command of program.commands.filter((each) =>
  /^(demo|run|check|drill|series|worker|doctor)$/.test(each.name()),
)) {
  command.option('--container', "run in ptybout's own image, with Docker or Podman").hook('preAction', () => {
    if (command.opts().container) throw new WantsContainer();
  });
}
