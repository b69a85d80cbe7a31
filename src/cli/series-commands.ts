import { type Command, InvalidArgumentError, Option } from 'commander';
import { MODES } from '../model/battle.ts';
import type { ReportOptions } from './report.ts';
import type { SeriesOptions } from './series-plan.ts';
import { collect, oneOf, parseBudget, parseDuration, parseLimit, parseSize } from './values.ts';
import type { WorkerOptions } from './worker.ts';

const MAX_JOBS = 256;
const MAX_ROUNDS = 10_000;
const MAX_RETRIES = 20;

export function parseCount(least: number, most: number): (text: string) => number {
  return (text) => {
    const count = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
    if (count >= least && count <= most) return count;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function addSeriesCommands(program: Command): void {
  program
    .command('series <SCENARIO...>')
    .description('many battles: each pair of fighters on each scenario, in both seats; run it again to resume')
    .option('-f, --fighter <[NAME=]SPEC>', 'two or more, as for run', collect)
    .option('--script <NAME=FILE>', 'that agent talks to the scripted model', collect)
    .option('--rounds <N>', 'a round is two battles for each pair and scenario', parseCount(1, MAX_ROUNDS), 5)
    .requiredOption('--out <DIR>', "the series' folder")
    .option('--jobs <N>', 'battles at a time (default: 2, or 16 with --queue)', parseCount(1, MAX_JOBS))
    .option('--budget <AMOUNT>', 'stop when the whole series has spent this much: 50usd, or 20m tokens', parseBudget)
    .option('--fighter-budget <AMOUNT>', 'end a fighter that has spent this much in one battle', parseBudget)
    .option('--until-decided', 'stop as soon as a sequential test has decided every pair')
    .option('--retries <N>', 'how often a void battle is tried again', parseCount(0, MAX_RETRIES), 2)
    .option('--backoff <DURATION>', 'the wait before the first retry, doubled for each next', parseDuration, 10)
    .option('--queue <URL>', 'play on workers, through the Redis at redis://HOST:PORT')
    .option('--verify <COMMAND>', "the verifier, in place of the scenarios'")
    .option('--mode <MODE>', "race, duel or shared, in place of the scenarios'", oneOf(MODES))
    .option('--time <DURATION>', "each battle's time limit, in place of the scenarios'", parseDuration)
    .option('--size <COLSxROWS>', "every fighter's terminal (default: 100x30)", parseSize)
    .option('--limit <NAME=VALUE>', 'for each fighter, as for run', parseLimit)
    .option('--approve <yes|no>', "answer every agent's requests for permission this way", oneOf(['yes', 'no']))
    .option('--no-trace', "let fighters use ptrace, at the cost of other programs' commands and exact signals")
    .option('--prices <FILE>', 'prices of your own (default: $XDG_CONFIG_HOME/ptybout/prices.toml)')
    .option('--mount <PATH[:ARENA_PATH]>', 'a file or folder that fighters and verifiers may read', collect)
    .option('--allow-host <HOST[:PORT]>', 'a host that fighters and verifiers may reach', collect)
    .option('--env <NAME=VALUE>', 'a variable for fighters and verifiers', collect)
    .addOption(new Option('--json', 'no board: print the report as JSON').conflicts('plain'))
    .option('--plain', 'no board: print one line a battle (the default without a terminal)')
    .action(async (names: string[], options: SeriesOptions) => (await import('./series.ts')).default(names, options));

  program
    .command('report <SERIES>')
    .description('the standings and statistics of a series, from its folder')
    .addOption(new Option('--json', 'print them as JSON').conflicts(['csv', 'html']))
    .addOption(new Option('--csv', 'print one row a battle').conflicts('html'))
    .option('--html', 'print a page with plots')
    .action(async (folder: string, options: ReportOptions) => (await import('./report.ts')).default(folder, options));

  program
    .command('worker')
    .description("play the battles of any series on a queue, with this machine's keys")
    .requiredOption('--queue <URL>', 'the Redis at redis://HOST:PORT')
    .option('--jobs <N>', 'battles at a time', parseCount(1, MAX_JOBS), 2)
    .option('--allow-host <HOST[:PORT]>', 'a host that a series may ask for', collect)
    .option('--allow-image <NAME>', 'an image that a scenario may name', collect)
    .option('--allow-package <NAME@VERSION>', "an npm package that a series' fighter file may install", collect)
    .option('--prices <FILE>', 'prices of your own (default: $XDG_CONFIG_HOME/ptybout/prices.toml)')
    .option('--lease <DURATION>', 'after this much silence, its battles go to another worker', parseDuration, 30)
    .action(async (options: WorkerOptions) => (await import('./worker.ts')).default(options));
}
