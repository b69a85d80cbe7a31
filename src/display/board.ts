import chalk from 'chalk';
import { createElement } from 'react';
import { Board, type BoardState } from '../../components/Board.tsx';
import { drawRows } from '../../components/Line.tsx';
import { isText, splitSequences } from '../terminal/sequences.ts';
import { Tty } from './tty.ts';

/** The clocks show seconds, and every frame takes time from the battles. */
const FRAME_MS = 250;
const CONFIRM = 'Stop the series, and abort its running battles? y stops, any other key goes on';
const PAGE = 10;
const STEPS: Record<string, number> = {
  ...{ '\x1b[A': -1, '\x1bOA': -1, k: -1, '\x1b[5~': -PAGE, '\x1b[H': -Infinity, '\x1b[1~': -Infinity },
  ...{ '\x1b[B': 1, '\x1bOB': 1, j: 1, '\x1b[6~': PAGE, '\x1b[F': Infinity, '\x1b[4~': Infinity },
};

/** Where the user is on the board. It outlasts a look into one battle. */
export interface Place {
  /** A row's key, so that the choice follows its battle as others come and go. Undefined for the top row. */
  key?: string;
  notice?: string;
}

/** Shows the board until the user opens a battle, and returns its key; or undefined, if the signal comes first. */
export async function showBoard(
  read: () => BoardState,
  place: Place,
  { quit, until }: { quit: () => void; until: AbortSignal },
): Promise<string | undefined> {
  if (until.aborted) return undefined;
  if (process.env.NO_COLOR) chalk.level = 0;
  else chalk.level ||= 1;
  let state = read();
  let painted: string[] = [];
  let choose: (key?: string) => void = () => {};
  const choice = new Promise<string | undefined>((resolve) => (choose = resolve));
  const chosen = () =>
    Math.max(
      0,
      state.rows.findIndex(({ key }) => key === place.key),
    );

  // Keys act on the rows that the user saw, which may have moved since.
  const onInput = (bytes: Buffer) => {
    for (const key of keysIn(bytes)) {
      const index = Math.max(0, Math.min(state.rows.length - 1, chosen() + (STEPS[key] ?? 0)));
      // q also leaves a battle's panes, and one too many must not throw away what is being paid for.
      const asks = key === 'q' && !state.isOver;
      if (key === '\x03' || (key === 'q' && !asks) || (key === 'y' && place.notice === CONFIRM)) quit();
      place.notice = asks ? CONFIRM : undefined;
      if (key in STEPS || key === '\r') place.key = state.rows[index]?.key;
      if (key === '\r' && place.key) return choose(place.key);
    }
    paint();
  };
  const tty = new Tty(onInput, () => (painted = []));
  const paint = () => {
    if (tty.isBusy) return;
    state = read();
    const board = createElement(Board, { state, chosen: chosen(), notice: place.notice, window: tty.size });
    const rows = drawRows(board).slice(0, tty.size.rows);
    const text = rows.map((row, y) => (row === painted[y] ? '' : `\x1b[${y + 1}H\x1b[2K${row}`)).join('');
    painted = rows;
    if (text) tty.write(`\x1b[?2026h${text}\x1b[?2026l`);
  };
  const leave = () => choose();

  const timer = setInterval(paint, FRAME_MS);
  until.addEventListener('abort', leave);
  try {
    paint();
    return await choice;
  } finally {
    clearInterval(timer);
    until.removeEventListener('abort', leave);
    await tty.close();
  }
}

/** Pasted text is no command. */
function keysIn(bytes: Buffer): string[] {
  const typed = bytes.toString('latin1').replace(/\x1b\[200~[^]*?(\x1b\[201~|$)/g, '');
  return [...splitSequences(typed)].flatMap((token) => (isText(token) ? [...token] : token));
}
