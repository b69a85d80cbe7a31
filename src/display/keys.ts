import type { View } from '../../components/layout.ts';
import type { Colours } from '../terminal/queries.ts';

/** Asks the user's terminal for its default colours, so that fighters pick a theme that reads on it. */
export const ASK_COLOURS = '\x1b]10;?\x1b\\\x1b]11;?\x1b\\';

/** Splits what a terminal sent into keys and replies. */
export function splitInput(text: string): string[] {
  return text.match(/\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|[^]/gu) ?? [];
}

export function coloursIn(reply: string): Partial<Colours> | undefined {
  const [, code, colour] = /^\x1b\](1[01]);(rgb:[\da-f/]+)/i.exec(reply) ?? [];
  return colour ? { [code === '10' ? 'foreground' : 'background']: colour } : undefined;
}

export function viewAfter(view: View, key: string, fighters: number): View {
  const focusOn = (seat: number) => ({ ...view, focus: (seat + fighters) % fighters });
  if (/^[1-9]$/.test(key) && Number(key) <= fighters) return focusOn(Number(key) - 1);
  switch (key) {
    case '\t':
      return focusOn(view.focus + 1);
    case '\x1b[Z':
      return focusOn(view.focus - 1);
    case 'z':
      return { ...view, zoom: !view.zoom };
    case 'p':
      return { ...view, swapDrawer: !view.swapDrawer };
    case '?':
      return { ...view, help: !view.help };
    case '\x1b':
      return { ...view, help: false };
    default:
      return view;
  }
}
