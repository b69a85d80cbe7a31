/** One escape sequence, one control character, or a run of text. A sequence that is cut short matches to the end. */
const TOKEN =
  /\x1b\[[0-?]*[ -/]*(?:[@-~]|$)|\x1b[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\|\x1b?$)?|\x1bO[A-DFHP-S]|\x1b[ -/]*[0-~]?|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+/g;
const UNFINISHED = /^\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b]*\x1b?|[ -/]*)$/;

export function splitSequences(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export function isText(token: string): boolean {
  return !/^[\x00-\x1f\x7f]/.test(token);
}

export function isUnfinished(token: string): boolean {
  return UNFINISHED.test(token);
}

export interface Query {
  /** What `--no-answer` calls it. */
  name: string;
  about: string;
  asks: RegExp;
  reply: RegExp;
}

// prettier-ignore
export const QUERIES: Query[] = [
  { name: 'cursor', about: 'where the cursor is', asks: /^\x1b\[\??6n$/, reply: /^\x1b\[\??\d+;\d+(;\d+)?R$/ },
  { name: 'health', about: 'whether it is well', asks: /^\x1b\[5n$/, reply: /^\x1b\[[03]n$/ },
  { name: 'device', about: 'what kind of device it is', asks: /^\x1b\[0?c$/, reply: /^\x1b\[\?[\d;]*c$/ },
  { name: 'device2', about: 'which model it is', asks: /^\x1b\[>0?c$/, reply: /^\x1b\[>[\d;]*c$/ },
  { name: 'device3', about: 'its unit number', asks: /^\x1b\[=0?c$/, reply: /^\x1bP!\|/ },
  { name: 'version', about: 'its name and version', asks: /^\x1b\[>0?q$/, reply: /^\x1bP>\|/ },
  { name: 'mode', about: 'whether a mode is set', asks: /^\x1b\[\??\d+\$p$/, reply: /^\x1b\[\??[\d;]+\$y$/ },
  { name: 'setting', about: 'one of its settings', asks: /^\x1bP\$q/, reply: /^\x1bP[01]\$r/ },
  { name: 'size', about: 'its size', asks: /^\x1b\[1[468]t$/, reply: /^\x1b\[[468];\d+;\d+t$/ },
  { name: 'foreground', about: 'its foreground colour', asks: /^\x1b\]10;\?/, reply: /^\x1b\]10;/ },
  { name: 'background', about: 'its background colour', asks: /^\x1b\]11;\?/, reply: /^\x1b\]11;/ },
  { name: 'palette', about: 'a colour of its palette', asks: /^\x1b\](4;\d+|12);\?/, reply: /^\x1b\](4|12);/ },
  { name: 'clipboard', about: 'what is on the clipboard', asks: /^\x1b\]52;\w*;\?/, reply: /^\x1b\]52;/ },
  { name: 'keyboard', about: "whether it has kitty's keyboard protocol", asks: /^\x1b\[\?u$/, reply: /^\x1b\[\?\d+u$/ },
  { name: 'capability', about: 'a terminfo capability', asks: /^\x1bP\+q/, reply: /^\x1bP[01]\+r/ },
  { name: 'status', about: 'whether it takes status reports', asks: /^\x1b\]7501;\?/, reply: /^\x1b\]7501;\?/ },
];

/** The last query in a program's latest output, if it has printed no text since. */
export function trailingQuery(output: string): Query | undefined {
  const tokens = splitSequences(output);
  const sinceText = tokens.slice(tokens.findLastIndex((token) => isText(token) && token.trim() !== '') + 1);
  return sinceText.map((token) => QUERIES.find(({ asks }) => asks.test(token))).findLast(Boolean);
}
