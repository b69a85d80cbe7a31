const ESCAPES = { n: '\n', t: '\t', '"': '"', '\\': '\\' };

export function readString(scanner) {
  const start = scanner.offset;
  scanner.expect('"');
  let value = '';
  while (!scanner.eat('"')) {
    if (scanner.sees('\\')) value += readEscape(scanner);
    else value += scanner.match(/[^"\\]+/y) ?? scanner.fail('unterminated', start);
  }
  return value;
}

function readEscape(scanner) {
  const start = scanner.offset;
  const escape = scanner.match(/\\([nt"\\]|u\{[\da-fA-F]{1,6}\})/y) ?? scanner.fail('escape');
  if (escape[1] !== 'u') return ESCAPES[escape[1]];

  const point = parseInt(escape.slice(3), 16);
  if (point > 0x10ffff) scanner.fail('escape', start);
  return String.fromCharCode(point);
}

export function readBlock(scanner) {
  const start = scanner.offset;
  scanner.expect('"""');
  scanner.expect('\n');

  const lines = [];
  let closer;
  while (!(closer = scanner.match(/ *"""/y))) {
    const offset = scanner.offset;
    const line = scanner.match(/[^\n]*\n/y) ?? scanner.fail('unterminated', start);
    lines.push({ offset, text: line.slice(0, -1) });
  }

  const margin = closer.slice(0, -3);
  const dedent = ({ offset, text }) => {
    if (!text.trim()) return '';
    if (!text.startsWith(margin)) scanner.fail('margin', offset);
    return text.trimStart();
  };
  return lines.map(dedent).join('\n');
}
