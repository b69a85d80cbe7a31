import { listed } from '../model/format.ts';
import type { Agent, Files } from './fighter.ts';

const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md'];

/** The text of a file at the top of the starting files. A link reads as the name that it points to. */
export type ReadTop = (file: string) => string | undefined;

/** Where the project has instructions only for the other agent, the files outside the workspace that point this one at them. */
export function briefingFor({ instructions }: Agent, read: ReadTop): Files {
  const other = INSTRUCTIONS.find((file) => read(file) !== undefined);
  return other && read(instructions.file) === undefined ? instructions.pointAt(other) : {};
}

export function briefingWarning(agents: Agent[], read: ReadTop): string | undefined {
  const files = [...new Set(agents.map(({ instructions }) => instructions.file))];
  const texts = files.flatMap((file) => read(file) ?? []);
  const refers = texts.some((text, index) => text.includes(files[1 - index] ?? ''));
  if (texts.length < 2 || refers || texts[0] === texts[1]) return undefined;
  return `The agents were briefed differently: ${listed(files)} both exist, and neither refers to the other.`;
}
