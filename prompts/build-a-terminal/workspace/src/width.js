// A small part of Unicode's tables: enough for accents, Chinese, Japanese, Korean and most emoji.
const ZERO = /[\p{Mn}\u200b-\u200d]/u;
const WIDE = /[\u3000-\u9fff\uac00-\ud7a3\uff01-\uff60\u{1f300}-\u{1faff}]/u;

/** The number of cells that one code point, given as a string, takes. */
export function width(character) {
  if (ZERO.test(character)) return 0;
  return WIDE.test(character) ? 2 : 1;
}
