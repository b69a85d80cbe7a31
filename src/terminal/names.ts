import { isText, QUERIES } from './sequences.ts';

type Names = Record<string, string | undefined>;

// prettier-ignore
const CONTROLS: Names = { '\x07': 'bell', '\b': 'backspace', '\t': 'tab', '\n': 'line feed', '\r': 'carriage return', '\x0e': 'shift out', '\x0f': 'shift in', '\x1b': 'escape' };
// prettier-ignore
const KEYS: Names = { '\r': 'Enter', '\t': 'Tab', '\x7f': 'Backspace', '\x1b': 'Escape', A: 'Up', B: 'Down', C: 'Right', D: 'Left', H: 'Home', F: 'End', Z: 'Shift-Tab', '3~': 'Delete', '5~': 'Page Up', '6~': 'Page Down', '200~': 'start of a paste', '201~': 'end of a paste', I: 'focus gained', O: 'focus lost' };
// prettier-ignore
const ESCAPES: Names = { 7: 'save the cursor', 8: 'restore the cursor', c: 'full reset', D: 'down a line', E: 'next line', H: 'set a tab stop', M: 'up a line', '=': 'application keypad on', '>': 'application keypad off', '(B': 'ASCII characters', '(0': 'line-drawing characters' };
// prettier-ignore
const COMMANDS: Names = { A: 'cursor up', B: 'cursor down', C: 'cursor right', D: 'cursor left', E: 'cursor to a later line', F: 'cursor to an earlier line', G: 'cursor to column', H: 'cursor to row;column', f: 'cursor to row;column', d: 'cursor to row', J: 'erase in the screen', K: 'erase in the line', L: 'insert lines', M: 'delete lines', P: 'delete characters', X: 'erase characters', '@': 'insert characters', S: 'scroll up', T: 'scroll down', b: 'repeat the last character', r: 'scroll region', s: 'save the cursor', u: 'restore the cursor', t: 'window operation', ' q': 'cursor shape', '!p': 'soft reset', '>u': "push kitty's keyboard flags", '<u': "pop kitty's keyboard flags", '>m': 'modified keys' };
// prettier-ignore
const MODES: Names = { 4: 'insert', '?1': 'application cursor keys', '?6': 'origin', '?7': 'wrapping', '?12': 'cursor blinking', '?25': 'visible cursor', '?47': 'alternate screen', '?1047': 'alternate screen', '?1049': 'alternate screen', '?1000': 'mouse clicks', '?1002': 'mouse drags', '?1003': 'mouse motion', '?1004': 'focus reports', '?1006': 'SGR mouse reports', '?1007': 'wheel as arrow keys', '?2004': 'bracketed paste', '?2026': 'synchronized output', '?2031': 'theme reports' };
// prettier-ignore
const STRINGS: Names = { 0: 'window title', 1: 'icon name', 2: 'window title', 7: 'working folder', 8: 'hyperlink', 9: 'notification or progress', 52: 'set the clipboard', 133: 'shell prompt mark', 7501: 'program status' };
// prettier-ignore
const STYLES: Names = { 0: 'plain', 1: 'bold', 2: 'dim', 3: 'italic', 4: 'underline', 7: 'inverse', 9: 'struck out', 22: 'normal weight', 23: 'not italic', 24: 'no underline', 27: 'not inverse', 39: 'default foreground', 49: 'default background' };
const COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** What a token that a program wrote means, in words. */
export function nameOutput(token: string): string {
  if (isText(token)) return 'text';
  const query = QUERIES.find(({ asks }) => asks.test(token));
  if (query) return `query (${query.name}): ${query.about}`;

  const [, prefix, params = '', final] = /^\x1b\[([<=>?]?)([\d:;]*)(.+)$/s.exec(token) ?? [];
  if (final === 'h' || final === 'l') {
    return `mode: ${params
      .split(';')
      .map((mode) => MODES[prefix + mode] ?? prefix + mode)
      .join(', ')} ${final === 'h' ? 'on' : 'off'}`;
  }
  if (final === 'm' && !prefix) return `style: ${nameStyles(params)}`;
  if (final) return `${COMMANDS[prefix + final] ?? 'unknown control sequence'} ${params}`.trim();
  const code = /^\x1b\](\d+)/.exec(token)?.[1];
  if (code) return STRINGS[code] ?? `operating system command ${code}`;
  return (
    CONTROLS[token] ??
    (token.length === 1 ? 'control character' : (ESCAPES[token.slice(1)] ?? 'unknown escape sequence'))
  );
}

/** What a token that a program was sent means, unless it is a reply. */
export function nameInput(token: string): string {
  if (isText(token)) return 'typed';
  const key = KEYS[token] ?? KEYS[token.replace(/^\x1b[[O]/, '')];
  if (key) return `key: ${key}`;
  return token.length === 1 ? `key: Ctrl-${String.fromCharCode(token.charCodeAt(0) + 64)}` : 'key';
}

function nameStyles(params: string): string {
  const styles = params.match(/[34]8[;:]2(?:[;:]\d*){3,4}?(?=;|$)|[34]8[;:]5[;:]\d+|[\d:]+/g) ?? ['0'];
  const name = (style: string) => {
    const [, layer, colour, more] = /^(3|4|9|10)([0-8])(?:[;:][25][;:]+(.*))?$/.exec(style) ?? [];
    if (!layer) return STYLES[Number(style)] ?? style;
    return `${layer === '9' || layer === '10' ? 'bright ' : ''}${more ?? COLOURS[Number(colour)]} ${layer === '3' || layer === '9' ? 'foreground' : 'background'}`;
  };
  return styles.map(name).join(', ');
}
