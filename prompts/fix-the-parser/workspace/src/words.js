const LITERALS = { true: true, false: false, null: null };
const DECIMAL = /^\d(_?\d)*(\.\d(_?\d)*)?(e[+-]?\d+)?$/i;
const HEX = /^0x[\da-fA-F](_?[\da-fA-F])*$/;

export function readWord(scanner) {
  const start = scanner.offset;
  const word = scanner.match(/[\w.+-]+/y) ?? scanner.fail('syntax');
  if (word in LITERALS) return LITERALS[word];

  const digits = word.replace(/^[+-]/, '');
  if (!DECIMAL.test(digits) && !HEX.test(digits)) scanner.fail('value', start);

  const size = Number(digits.replace('_', ''));
  const isFloat = /[.e]/i.test(digits);
  if (size > (isFloat ? Number.MAX_VALUE : Number.MAX_SAFE_INTEGER)) scanner.fail('range', start);
  return word.startsWith('-') ? -size : size;
}
