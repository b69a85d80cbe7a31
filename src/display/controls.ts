import { FIRST_VIEW, type View } from '../../components/view.ts';
import type { Transport } from '../model/playback.ts';
import { topLine } from '../terminal/rows.ts';
import { isText, splitSequences } from '../terminal/sequences.ts';
import type { Keyboard, Show } from './show.ts';

/** Asks the user's terminal for its default colours, so that fighters pick a theme that reads on it. */
export const ASK_COLOURS = '\x1b]10;?\x1b\\\x1b]11;?\x1b\\';

const [PASTE_START, PASTE_END, GIVE_BACK] = ['\x1b[200~', '\x1b[201~', '\x1d'];
// prettier-ignore
const NAMES: Record<string, string> = { A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', '1~': 'home', F: 'end', '4~': 'end', '5~': 'pageup', '6~': 'pagedown', Z: 'backtab', '1;2C': 'far-right', '1;2D': 'far-left' };
const SEEK_SECONDS = 5;
const FAR_SECONDS = 60;

/** Turns what the user types into a new view, a move of the replay, or keys for a fighter. */
export class Controls {
  view = FIRST_VIEW;
  /** How many rows of the focused terminal can be seen. */
  pageRows = 1;
  private keyboard?: Keyboard;
  private isPasting = false;

  constructor(
    private readonly show: Show,
    private readonly quit: () => void,
  ) {}

  /** Bytes are held as latin1, so that a fighter gets exactly what was typed. */
  input(bytes: Buffer): void {
    let typed = '';
    const flush = () => typed && this.keyboard?.type(Buffer.from(typed, 'latin1'));
    for (const token of splitSequences(bytes.toString('latin1'))) {
      const [, code, colour] = /^\x1b\](1[01]);(rgb:[\da-f/]+)/i.exec(token) ?? [];
      if (token === PASTE_START || token === PASTE_END) this.isPasting = token === PASTE_START;
      if (colour) this.show.setColours?.({ [code === '10' ? 'foreground' : 'background']: colour });
      else if (!this.keyboard) this.own(token);
      else if (token !== GIVE_BACK || this.isPasting) typed += this.translate(token);
      else {
        flush();
        typed = '';
        this.giveBack();
      }
    }
    flush();
  }

  /** Call this when the state has changed: a fighter that has ended cannot keep the keyboard. */
  update(): void {
    const { fighters, halt } = this.show.state;
    if (this.keyboard && (halt || fighters[this.view.focus]?.end))
      this.giveBack('That fighter has ended, so the keyboard is yours again.');
  }

  giveBack(message?: string): void {
    this.keyboard?.release();
    this.keyboard = undefined;
    this.change({ takeover: false, message });
  }

  private get terminal() {
    return this.show.terminals[this.view.focus]!;
  }

  private change(changes: Partial<View>): void {
    this.view = { ...this.view, ...changes };
  }

  /** The user's terminal stays in one mode, so keys are put as the fighter's terminal would send them. */
  private translate(token: string): string {
    const { bracketedPasteMode, applicationCursorKeysMode } = this.terminal.xterm.modes;
    if (token === PASTE_START || token === PASTE_END) return bracketedPasteMode ? token : '';
    return this.isPasting
      ? token
      : token.replace(/^\x1b[[O](?=[A-DHF]$)/, applicationCursorKeysMode ? '\x1bO' : '\x1b[');
  }

  private own(token: string): void {
    if (this.view.message) this.change({ message: undefined });
    if (token === '\x03' && !this.isPasting) return this.quit();
    // A `q` in pasted text is no command.
    if (this.isPasting && !(this.view.typing && isText(token))) return;
    const keys = isText(token)
      ? [...Buffer.from(token, 'latin1').toString()]
      : [NAMES[/^\x1b[[O](.+)/.exec(token)?.[1] ?? ''] ?? token];
    for (const key of keys) {
      if (this.view.typing) this.edit(this.view.typing, key, isText(token));
      else if (!this.scroll(key) && !(this.show.transport && this.move(this.show.transport, key))) this.command(key);
    }
  }

  private edit(field: 'search' | 'filter', key: string, isCharacter: boolean): void {
    const text = this.view[field];
    if (isCharacter) this.change({ [field]: text + key });
    if (key === '\x7f' || key === '\b') this.change({ [field]: [...text].slice(0, -1).join('') });
    if (key === '\x1b') this.change({ [field]: '', typing: undefined });
    if (key !== '\r') return;
    this.change({ typing: undefined });
    if (field === 'search') this.find(-1);
  }

  private command(key: string): void {
    const { view, show } = this;
    const count = show.terminals.length;
    const focusOn = (seat: number) => ({ focus: (seat + count) % count, scroll: undefined });
    const changes: Record<string, Partial<View>> = {
      '\t': focusOn(view.focus + 1),
      backtab: focusOn(view.focus - 1),
      z: { zoom: !view.zoom },
      p: { swapDrawer: !view.swapDrawer },
      b: { bytes: !view.bytes },
      '?': { help: !view.help },
      '/': view.bytes ? { typing: 'filter' } : { typing: 'search', search: '' },
      '\x1b': { help: false, bytes: false, scroll: undefined },
    };
    if (key === 'q') this.quit();
    else if (key === '\r' && show.takeOver) this.takeOver(show.takeOver.bind(show));
    else if (/^[1-9]$/.test(key) && Number(key) <= count) this.change(focusOn(Number(key) - 1));
    else if (changes[key]) this.change(changes[key]);
  }

  private takeOver(take: (seat: number) => Keyboard): void {
    const { fighters, halt } = this.show.state;
    if (halt || fighters[this.view.focus]?.end) return this.change({ message: 'That fighter has ended.' });
    this.keyboard = take(this.view.focus);
    this.change({ takeover: true, help: false, scroll: undefined });
  }

  private scroll(key: string): boolean {
    const by = { up: -1, down: 1, pageup: -this.pageRows, pagedown: this.pageRows }[key];
    if (by)
      this.scrollTo((this.view.scroll?.top ?? topLine(this.terminal, this.pageRows)) + by, this.view.scroll?.found);
    else if (key === 'n' || key === 'N') this.find(key === 'n' ? -1 : 1);
    else return false;
    return true;
  }

  private scrollTo(line: number, found?: number): void {
    const latest = topLine(this.terminal, this.pageRows);
    const top = Math.max(0, Math.min(line, latest));
    this.change({ scroll: top < latest || found !== undefined ? { top, found } : undefined });
  }

  private find(direction: 1 | -1): void {
    const { search, scroll } = this.view;
    if (!search) return;
    const found = this.terminal.search(search, scroll?.found ?? Infinity, direction);
    if (found === undefined)
      this.change({ message: `No ${direction < 0 ? 'older' : 'newer'} line holds "${search}".` });
    else this.scrollTo(found - Math.floor(this.pageRows / 2), found);
  }

  private move(transport: Transport, key: string): boolean {
    const { paused, speed, skipIdle, loop, start, end, marks } = transport.playback;
    const now = this.show.now();
    const to = (t: number) => () => transport.seek(t);
    const moves: Record<string, () => void> = {
      ' ':
        now >= end
          ? () => (transport.set({ paused: false }), transport.seek(start))
          : () => transport.set({ paused: !paused }),
      left: to(now - SEEK_SECONDS),
      right: to(now + SEEK_SECONDS),
      'far-left': to(now - FAR_SECONDS),
      'far-right': to(now + FAR_SECONDS),
      home: to(start),
      end: to(end),
      // While it plays, the mark that was just passed is not the one that the viewer wants to go back to.
      '[': to(marks.findLast(({ t }) => t < now - (paused ? 0 : 0.5 * speed))?.t ?? start),
      ']': to(marks.find(({ t }) => t > now)?.t ?? end),
      ',': () => transport.step(-1),
      '.': () => transport.step(1),
      '-': () => transport.set({ speed: speed / 2 }),
      '+': () => transport.set({ speed: speed * 2 }),
      '=': () => transport.set({ speed: speed * 2 }),
      i: () => transport.set({ skipIdle: !skipIdle }),
      l: () => transport.set({ loop: !loop }),
    };
    moves[key]?.();
    return key in moves;
  }
}
