import { create } from 'asciinema-player';
import 'asciinema-player/dist/bundle/asciinema-player.css';
import type { PageData } from './data.ts';
import './page.css';

const TICK_MS = 100;
/** A player further than this from the page's clock is put back in step. */
const DRIFT_SECONDS = 0.3;
const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', d: 'file' };

const data = JSON.parse(document.getElementById('battle')!.textContent) as PageData;

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}

function clock(seconds: number): string {
  const whole = Math.floor(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

const button = element('button', '', 'Play');
const slider = Object.assign(element('input', ''), {
  type: 'range',
  min: data.start,
  max: data.end,
  step: 'any',
  ariaLabel: 'Time',
});
const time = element('output', '');
let position = data.start;
let playingSince: number | undefined;

const panes = data.fighters.map(({ name, cast, feed, patch }, seat) => {
  const screen = element('div', 'screen');
  const rows = feed.map(({ t, mark, text }) => {
    const row = element(
      'li',
      '',
      element('time', '', clock(t)),
      element('b', mark === '✗' ? 'removed' : mark === '✓' ? 'added' : '', mark),
      text,
    );
    row.onclick = () => void seek(t);
    return { t, row };
  });
  const list = element('ol', 'feed');
  for (const { row } of rows) list.append(row);
  const diff = element('pre', '', patch ? '' : 'No change.');
  for (const line of patch ? patch.split('\n') : [])
    diff.append(element('span', LINE_KINDS[line[0] ?? ''] ?? '', `${line}\n`));
  const heading = (text: string) => element('h2', `seat-${seat}`, text);
  return {
    cast,
    screen,
    rows,
    list,
    live: element('section', '', heading(name), screen, list),
    change: element('section', '', heading(`${name}'s change`), diff),
  };
});

const { headline, reason, table, remarks } = data.verdict;
const rows = table.map((cells, y) =>
  element('tr', '', ...cells.map((cell) => element(y === 0 ? 'th' : 'td', '', cell))),
);
document.title = `${data.title} · ptybout`;
document.body.append(
  element('header', '', element('h1', '', data.title), element('p', 'notice', data.notice)),
  element('nav', '', button, slider, time),
  element('div', 'columns', ...panes.map(({ live }) => live)),
  element(
    'section',
    'verdict',
    element('h2', '', headline),
    element('p', '', reason),
    element('table', '', ...rows),
    ...remarks.map((text) => element('p', 'remark', text)),
  ),
  ...data.reviews.map(({ heading, text }) =>
    element('section', '', element('h2', '', heading), element('pre', 'review', text)),
  ),
  element('div', 'columns', ...panes.map(({ change }) => change)),
);
const players = panes.map(({ cast, screen }) =>
  create({ data: cast }, screen, { controls: false, preload: true, fit: 'width' }),
);

function show(): void {
  slider.value = String(position);
  time.value = `${clock(position)} / ${clock(data.end)}`;
  button.textContent = playingSince === undefined ? 'Play' : 'Pause';
  for (const { rows, list } of panes) {
    for (const { t, row } of rows) row.classList.toggle('later', t > position);
    const latest = rows.findLast(({ t }) => t <= position)?.row;
    list.scrollTop = (latest ? latest.offsetTop + latest.offsetHeight : 0) - list.clientHeight;
  }
}

async function seek(t: number): Promise<void> {
  position = t;
  playingSince &&= performance.now();
  show();
  await Promise.all(players.map((player) => player.seek(t - data.start)));
}

async function setPlaying(isPlaying: boolean): Promise<void> {
  playingSince = isPlaying ? performance.now() : undefined;
  await seek(isPlaying && position >= data.end ? data.start : position);
  await Promise.all(players.map((player) => (isPlaying ? player.play() : player.pause())));
}

async function tick(): Promise<void> {
  if (playingSince === undefined) return;
  position = Math.min(data.end, position - (playingSince - (playingSince = performance.now())) / 1000);
  if (position === data.end) return setPlaying(false);
  show();
  for (const player of players) {
    if (Math.abs((await Promise.resolve(player.getCurrentTime())) + data.start - position) > DRIFT_SECONDS)
      await player.seek(position - data.start);
  }
}

button.onclick = () => void setPlaying(playingSince === undefined);
slider.oninput = () => void seek(Number(slider.value));
setInterval(() => void tick(), TICK_MS);
// It opens on the last screens, which say more than blank ones.
void seek(data.end);
