import { Scanner } from './scanner.js';
import { readBlock, readString } from './strings.js';
import { enter, has, put, seal } from './tables.js';
import { readWord } from './words.js';

export { ParseError } from './scanner.js';

export function parse(text) {
  const scanner = new Scanner(text);
  const root = {};
  const headers = new Set();
  let section = root;

  for (scanner.skipLines(); !scanner.done; scanner.skipLines()) {
    if (scanner.eat('[')) section = readHeader(scanner, section, headers);
    else readPair(scanner, section);
    scanner.skipComment();
    if (!scanner.done) scanner.expect('\n');
  }
  return root;
}

function readHeader(scanner, base, headers) {
  const { names, start } = readKey(scanner);
  const table = enter(base, names);
  const id = names.join('.');
  if (!table || headers.has(id)) scanner.fail('duplicate', start);
  headers.add(id);
  scanner.expect(']');
  return table;
}

function readPair(scanner, base) {
  const { names, start } = readKey(scanner);
  const name = names.pop();
  const table = enter(base, names);
  if (!table || has(table, name)) scanner.fail('duplicate', start);
  scanner.expect('=');
  scanner.skipSpace();
  put(table, name, readValue(scanner));
}

function readKey(scanner) {
  const start = scanner.offset;
  const names = [];
  do {
    scanner.skipSpace();
    const name = scanner.sees('"') ? readString(scanner) : scanner.match(/[\w-]+/y);
    names.push(name || scanner.fail('syntax'));
    scanner.skipSpace();
  } while (scanner.eat('.'));
  return { names, start };
}

function readValue(scanner) {
  if (scanner.sees('"""')) return readBlock(scanner);
  if (scanner.sees('"')) return readString(scanner);
  if (scanner.eat('[')) return readArray(scanner);
  if (scanner.eat('{')) return seal(readInlineTable(scanner));
  return readWord(scanner);
}

function readArray(scanner) {
  const values = [];
  do {
    scanner.skipLines();
    if (scanner.sees(']')) break;
    values.push(readValue(scanner));
    scanner.skipLines();
  } while (scanner.eat(','));
  scanner.expect(']');
  return values;
}

function readInlineTable(scanner) {
  const table = {};
  scanner.skipSpace();
  if (scanner.eat('}')) return table;
  do {
    readPair(scanner, table);
    scanner.skipSpace();
  } while (scanner.eat(','));
  scanner.expect('}');
  return table;
}
