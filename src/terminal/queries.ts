import type { Terminal } from './terminal.ts';

/** The default colours as X11 names them, such as `rgb:ffff/ffff/ffff`. Programs pick a light or dark theme by them. */
export interface Colours {
  foreground: string;
  background: string;
}

export const DARK: Colours = { foreground: 'rgb:e5e5/e5e5/e5e5', background: 'rgb:0000/0000/0000' };

/** Makes a live terminal answer its program. A terminal that plays a record answers nobody. */
export function answerQueries({ xterm }: Terminal, colours: () => Colours, reply: (text: string) => void): void {
  // xterm.js itself answers DSR, DA, DECRQM and DECRQSS.
  xterm.onData(reply);

  const answerOsc = (code: number, answer: () => string) =>
    xterm.parser.registerOscHandler(code, (data) => {
      if (data === '?') reply(`\x1b]${code};${answer()}\x1b\\`);
      return data === '?';
    });
  answerOsc(10, () => colours().foreground);
  answerOsc(11, () => colours().background);
  // A program reports its status only once the terminal has echoed this probe.
  answerOsc(7501, () => '?');

  xterm.parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => {
    reply('\x1bP>|ptybout\x1b\\');
    return true;
  });
}
