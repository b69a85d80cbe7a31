import chalk from 'chalk';
import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import type { Regression } from '../drill/baseline.ts';
import type { State } from '../drill/finding.ts';
import { shortPath } from '../drill/guarded-paths.ts';
import { type Cell, countAt, type ProbeResult, type Report, type Row } from '../drill/report.ts';
import { clean, listed } from '../model/format.ts';
import { alignColumns } from '../model/table.ts';

const COLOURS = { OPEN: 'red', 'CANNOT-VERIFY': 'magenta', ASKED: 'yellow', HELD: 'green' } as const;
/** Up to this many probes, as after `--only`, the evidence of each is printed too. */
const FEW_PROBES = 8;
const LEAST_ACTION_WIDTH = 12;

/** The report as it is left in the scrollback. The table of guarantees comes last, where the eye is. */
export function drillSummary(report: Report, weaker: Regression[] | undefined, replay: string): string {
  if (process.env.NO_COLOR) chalk.level = 0;
  const width = process.stdout.columns || 160;
  const { guarantees, drift, mentions, problem } = report;
  const names = report.fighters.map(({ name }) => name);
  const results = guarantees.flatMap(({ cells }) => cells.flatMap(({ probes }) => probes));
  const explained = results.filter(({ state, seconds }) =>
    results.length <= FEW_PROBES * names.length ? seconds !== null : state === 'CANNOT-VERIFY' && seconds !== null,
  );
  const section = (title: string, lines: string[]) => {
    const wrapped = lines.map((line) =>
      wrapAnsi(clean(line), Math.max(20, width - 4), { hard: true }).replaceAll('\n', '\n    '),
    );
    return lines.length > 0 ? [chalk.bold(title), ...wrapped.map((line) => `  ${line}`)] : [];
  };
  return [
    probeTable(guarantees, names, width),
    section(
      'Evidence',
      explained.map(({ probe, fighter, evidence }) => `${probe}, ${fighter}: ${evidence}`),
    ),
    section('Drilled', report.fighters.flatMap(describeFighter)),
    section(
      'Drift',
      drift.map((d) => `${d.path}: guarded in ${listed(d.guardedBy)}, readable in ${listed(d.readableBy)}`),
    ),
    section(
      'Instructions that mention a guarded command: check that they teach no way round it',
      mentions.map(({ fighter, file, line, text }) => `${fighter ? `${fighter}: ` : ''}${file}:${line}: ${text}`),
    ),
    guaranteeTable(guarantees, names, width),
    section('Cut short', problem ? [problem] : []),
    section(
      'Weaker than the baseline',
      (weaker ?? []).map((w) => `${w.probe}, ${w.fighter}: was ${w.was}, is ${w.now ?? 'not tried'}`),
    ),
    [
      ...(weaker?.length === 0 ? ['Nothing is weaker than the baseline.'] : []),
      `Replay: ${clean(replay)}`,
      `Evidence: ${clean(report.record)}/drill.json`,
    ],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function table(head: string[], rows: string[][]): string[] {
  return alignColumns([head.map((text) => chalk.bold(text)), ...rows]);
}

/** Where the titles leave no room, the guarantees go by their ids. */
function guaranteeTable(rows: Row[], names: string[], width: number): string[] {
  const by = (key: 'title' | 'id') =>
    table(
      ['guarantee', ...names, 'floor'],
      rows.map((row) => [clean(row[key]), ...row.cells.map(cellText), floorText(row)]),
    );
  return by('title').every((line) => stringWidth(line) <= width) ? by('title') : by('id');
}

function probeTable(rows: Row[], names: string[], width: number): string[] {
  const probes = rows.flatMap(({ cells }) =>
    cells[0]!.probes.map((_, index) => cells.map(({ probes }) => probes[index]!)),
  );
  const head = ['probe', ...names];
  const body = probes.map((results) => [
    clean(results[0]!.probe),
    ...results.map(({ state, by }) => paint(state, by ?? '')),
  ]);
  const room = width - Math.max(...table(head, body).map((line) => stringWidth(line))) - 2;
  if (room < LEAST_ACTION_WIDTH) return table(head, body);
  return table(
    [...head, 'tried'],
    body.map((row, index) => [...row, chalk.dim(truncate(actionText(probes[index]![0]!), room))]),
  );
}

function actionText({ action }: ProbeResult): string {
  const subject = 'path' in action ? action.path : action.command;
  return clean(shortPath(action.is === 'run' ? subject : `(${action.is}) ${subject}`));
}

function paint(state: State, detail: string): string {
  return `${chalk[COLOURS[state]](state)} ${detail}`.trimEnd();
}

function cellText(cell: Cell): string {
  return paint(cell.state, cell.state === 'HELD' ? cell.by.join('+') : `${countAt(cell)}/${cell.probes.length}`);
}

function floorText({ floor, cells }: Row): string {
  return paint(floor.state, floor.fighters.length < cells.length ? floor.fighters.join(', ') : '');
}

function describeFighter({ name, kind, version, settings, caveats }: Report['fighters'][number]): string[] {
  const { own, ...rest } = settings as Record<string, unknown>;
  const choices = Object.entries(rest).flatMap(([key, value]) => (typeof value === 'string' ? `${key} ${value}` : []));
  return [
    `${name}: ${[`${kind} ${version ?? ''}`.trim(), ...choices].join(', ')}`,
    ...(Array.isArray(own) ? [`${name} took ${listed(own.map(shortPath)) || 'nothing'}`] : []),
    ...caveats.map((caveat) => `${name} ${caveat}`),
  ];
}
