import { parse, ParseError } from 'file:///app/src/parse.js';

export default function answer(text) {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return `${error.code} at ${error.line}:${error.column}`;
  }
}
