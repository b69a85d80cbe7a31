import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_SPECS } from '../fighters/roster.ts';
import { cleanLines } from '../model/format.ts';
import { collect, parseDuration, parseMode, parseMoment, parseSize, parseBytes } from './values.ts';

/** Each command's code is loaded only when it runs. */
function lazy<Args extends unknown[]>(load: () => Promise<{ default: (...args: Args) => unknown }>) {
  return async (...args: Args) => void (await (await load()).default(...args));
}

function withOutputOptions(command: Command): Command {
  return command
    .option('--time <DURATION>', "the time limit, such as 90s or 5m, in place of the scenario's", parseDuration)
    .option('--size <COLSxROWS>', "every fighter's terminal (default: its pane, or 100x30 with no screen)", parseSize)
    .option('--out <DIR>', "the record's folder (default: below $XDG_STATE_HOME/ptybout)")
    .addOption(new Option('--json', 'no screen: print result.json').conflicts('plain'))
    .option('--plain', 'no screen: print one line an event (the default without a terminal)');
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
  program
    .command('run [SCENARIO]')
    .description('a battle; SCENARIO is a built-in name or a folder')
    .option(
      '-f, --fighter <[NAME=]SPEC>',
      `one to four of ${DEFAULT_SPECS.map((spec) => `${spec}[:MODEL]`).join(', ')}, cmd:COMMAND, oracle, idle (default: ${DEFAULT_SPECS.join(' and ')})`,
      collect,
    )
    .option('--script <NAME=FILE>', 'that agent talks to the scripted model', collect)
    .addOption(new Option('--prompt <TEXT>', 'the task').conflicts('promptFile'))
    .option('--prompt-file <FILE>', 'the task, from a file')
    .option('--verify <COMMAND>', 'the verifier: exit 0 scores 1, and anything else 0')
    .addOption(new Option('--mode <MODE>', "race, duel or shared, in place of the scenario's").argParser(parseMode))
    .option('--mount <PATH[:ARENA_PATH]>', 'a file or folder that fighters and verifier may read', collect)
    .option('--env <NAME=VALUE>', 'a variable for fighters and verifier; the record leaves it out', collect)
    .option('--memory <SIZE>', 'end a fighter that uses more (default: 8G)', parseBytes)
    .option('--no-trace', "let fighters use ptrace, at the cost of other programs' commands and exact signals"),
).action(lazy(() => import('./run.ts')));

program
  .command('scenarios')
  .description('list the built-in scenarios')
  .action(lazy(() => import('./scenarios.ts')));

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
  .command('screen <RECORD|FILE.cast> [FIGHTER]')
  .description("a fighter's screen as text")
  .option('--at <TIME>', 'since the bell, such as 12.5 or 1:30 (default: the end)', parseMoment)
  .action(lazy(() => import('./screen.ts')));

program
  .command('setup')
  .description('install the system packages and agents that are missing')
  .action(lazy(() => import('./setup.ts')));
