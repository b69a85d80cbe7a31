import { openStdout } from '../host/stdout.ts';
import { InputError } from '../input/error.ts';
import { clean, plural, toJson } from '../model/format.ts';
import { headline, SCRIPTED_NOTICE } from '../model/scoreboard.ts';
import { type Ending, LiveSeries, type Player } from '../series/live.ts';
import { lockFolder } from '../series/lock.ts';
import { buildReport, type Report } from '../series/report/report.ts';
import { toText } from '../series/report/text.ts';
import { isScripted, type Series, settleSeries } from '../series/series.ts';
import { Shelf } from '../series/shelf.ts';
import { EXIT, hasTerminal, interruption } from './exit.ts';
import { planSeries, type SeriesOptions, type SeriesPlan } from './series-plan.ts';

const DEFAULT_JOBS = { here: 2, queued: 16 };

/** Where the battles are played. */
interface Field {
  playerFor(series: Series): Player;
  close(): Promise<void> | void;
}

export default async function series(names: string[], options: SeriesOptions): Promise<void> {
  const plan = planSeries(names, options);
  const interrupt = interruption();
  const field = await openField(plan, options, interrupt.signal);
  let unlock = () => {};
  try {
    unlock = await lockFolder(plan.folder);
    const settled = settleSeries(plan.folder, plan.series);
    const pace = {
      jobs: options.jobs ?? DEFAULT_JOBS[options.queue ? 'queued' : 'here'],
      budget: options.budget ?? null,
      backoffSeconds: options.backoff,
      untilDecided: options.untilDecided ?? false,
    };
    const live = new LiveSeries(Shelf.open(plan.folder, settled), pace, field.playerFor(settled));
    interrupt.signal.throwIfAborted();
    interrupt.signal.addEventListener('abort', () => live.stop({ is: 'interrupted' }));
    const ending = await follow(live, options, interrupt);
    // A machine that cannot hold an arena shows that only at the first battle.
    if (ending.is === 'fault' && ending.error instanceof InputError && live.ledger.attempts.length === 0)
      throw ending.error;

    const report = buildReport(live.ledger);
    console.log(options.json ? toJson(report, 2) : `\n${toText(report)}\n\nSeries: ${clean(plan.folder)}`);
    const advice = adviceAfter(ending, report);
    if (advice) console.error(`ptybout: ${clean(advice)}`);
    const isVoid = ending.is === 'fault' || report.battles.void > 0;
    process.exitCode = ending.is === 'interrupted' ? EXIT.interrupted : isVoid ? EXIT.void : EXIT.ok;
  } finally {
    unlock();
    await field.close();
  }
}

async function openField(plan: SeriesPlan, options: SeriesOptions, signal: AbortSignal): Promise<Field> {
  if (options.queue === undefined) {
    const player = await (await import('./series-local.ts')).localPlayer(plan, options, signal);
    return { playerFor: () => player, close: () => {} };
  }
  const [{ ordersFor, parseQueue }, { connect }, { Dispatch }] = await Promise.all([
    import('./series-queue.ts'),
    import('../series/queue/connect.ts'),
    import('../series/queue/dispatch.ts'),
  ]);
  const orders = ordersFor(plan, options);
  const log = (line: string) => void (hasBoard(options) || console.error(clean(line)));
  const dispatch = new Dispatch(await connect(parseQueue(options.queue), log), orders);
  if (!(await dispatch.hasWorkers())) log('no worker is on this queue yet. Start one with `ptybout worker --queue`.');
  return { playerFor: ({ id }) => dispatch.playerFor(id), close: () => dispatch.close() };
}

function hasBoard({ json, plain }: SeriesOptions): boolean {
  return !json && !plain && hasTerminal();
}

async function follow(live: LiveSeries, options: SeriesOptions, interrupt: AbortController): Promise<Ending> {
  if (hasBoard(options)) return (await import('./series-board.ts')).runOnBoard(live, interrupt);
  if (options.json) return live.run();
  const lines = openStdout();
  printAttempts(live, (line) => lines.write(`${line}\n`));
  return live.run().finally(() => new Promise((written) => lines.write('', written)));
}

function printAttempts(live: LiveSeries, print: (line: string) => void): void {
  const { ledger } = live;
  const progress = () => `${ledger.results.length}/${ledger.fixtures.length}`;
  if (isScripted(ledger.series)) print(SCRIPTED_NOTICE);
  if (ledger.attempts.length > 0) print(`resuming at ${progress()}`);
  live.on('attempt', (attempt) => {
    const { record, fixture, outcome, reason } = attempt;
    const parts = [record, fixture.scenario, fixture.seats.join(' vs '), headline(attempt)];
    print(`${progress()}  ${[...parts, ...(outcome === 'void' ? [reason] : [])].map(clean).join(' · ')}`);
  });
}

function adviceAfter(ending: Ending, { battles }: Report): string | undefined {
  switch (ending.is) {
    case 'fault':
      return `the series stopped: ${ending.cause} Then run the same command to resume.`;
    case 'interrupted':
      return 'interrupted. Run the same command to resume.';
    case 'budget':
      return 'the budget is spent. Run the same command with a larger --budget to go on.';
    case 'decided':
      return `decided with ${plural(battles.unplayed, 'battle')} to spare.`;
    case 'finished':
      return battles.void > 0
        ? `${plural(battles.void, 'battle')} stayed void. Raise --retries to try again.`
        : undefined;
  }
}
