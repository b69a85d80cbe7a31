import { readFileSync, statSync } from 'node:fs';
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import type * as z from 'zod';
import { causeOf, InputError } from './error.ts';
import { suggest } from './suggest.ts';

/** Far above any task, script or settings file, and low enough to refuse a wrong file at once. */
const MAX_MEGABYTES = 16;

/** Reads a file that a person wrote: UTF-8, with or without a byte-order mark, with either kind of line ending. */
export function readText(file: string): string {
  let bytes: Buffer;
  try {
    if (statSync(file).size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    bytes = readFileSync(file);
  } catch (error) {
    throw new InputError(`cannot read ${file}: ${causeOf(error)}.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export function readJson<T>(file: string, schema: z.ZodType<T>): T {
  const text = readText(file);
  const lineAt = (offset = 0) => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0] || !tree) {
    const problem = errors[0] ? printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&') : 'empty';
    throw new InputError(`${file}:${lineAt(errors[0]?.offset)}: not valid JSON: ${problem.toLowerCase()}.`);
  }
  return validate(file, getNodeValue(tree), schema, (path) => lineAt(findNodeAtLocation(tree, path)?.offset));
}

export function readToml<T>(file: string, schema: z.ZodType<T>): T {
  const text = readText(file);
  try {
    return validate(file, parseToml(text), schema, (path) => tomlLine(text, path));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const problem = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new InputError(`${file}:${error.line}: not valid TOML: ${problem}.`);
  }
}

type Path = (string | number)[];

function validate<T>(file: string, value: unknown, schema: z.ZodType<T>, lineOf: (path: Path) => number): T {
  const parsed = schema.safeParse(value, { reportInput: true, error: explain });
  if (parsed.success) return parsed.data;
  // A misspelt key is the likely cause of any missing one.
  const issue = parsed.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? parsed.error.issues[0]!;
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])] as Path;
  const key = path.filter((part) => typeof part === 'string').join('.');
  throw new InputError(`${file}:${lineOf(path)}: ${key && `${key}: `}${issue.message.replace('Invalid input: ', '')}`);
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') {
    return `"${String(issue.input)}" is not valid. ${suggest(String(issue.input), issue.values.map(String))}`;
  }
  if (issue.code === 'unrecognized_keys') {
    return `unknown key. ${suggest(issue.keys[0] ?? '', Object.keys((issue.inst as z.ZodObject).shape))}`;
  }
  return undefined;
}

/** The TOML parser keeps no positions, so this looks for each part of the key in turn. */
function tomlLine(text: string, path: Path): number {
  const keys = text.split('\n').map((line) => line.split(/[=#]/)[0]?.split(/[\s.[\]"']+/) ?? []);
  let line = 0;
  for (const part of path) {
    const found = keys.findIndex((words, index) => index >= line && words.includes(String(part)));
    line = Math.max(line, found);
  }
  return line + 1;
}
