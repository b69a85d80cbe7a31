import { coreOf } from './internals.ts';
import type { Terminal } from './terminal.ts';

// xterm.js can save a screen only as text to play back, which drops the scroll region, the saved cursor, the tab stops
// and more. So this copies its fields, and a property test holds it to "seeking is the same as playing".

const BUFFER_FIELDS = [
  'x',
  'y',
  'ybase',
  'ydisp',
  'scrollTop',
  'scrollBottom',
  'tabs',
  'savedX',
  'savedY',
  'savedCharset',
];

/** Makes a new terminal of the same size the same as `source`, which must be at rest. */
export function copyState(source: Terminal, target: Terminal): Terminal {
  const [from, to] = [coreOf(source.xterm), coreOf(target.xterm)];
  if (from.buffers.active === from.buffers.alt) to.buffers.activateAltBuffer();
  for (const name of ['normal', 'alt'] as const) {
    const [{ lines, savedCurAttrData }, buffer] = [from.buffers[name], to.buffers[name]];
    Object.assign(buffer.lines, { length: 0, maxLength: lines.maxLength });
    for (let index = 0; index < lines.length; index++) buffer.lines.push(lines.get(index).clone());
    buffer.savedCurAttrData = savedCurAttrData.clone();
    copyFields(from.buffers[name], buffer, BUFFER_FIELDS);
  }
  copyFields(from.coreService, to.coreService, ['isCursorHidden', 'modes', 'decPrivateModes']);
  copyFields(from._charsetService, to._charsetService, ['charset', 'glevel', '_charsets']);
  copyFields(from._inputHandler._parser, to._inputHandler._parser, ['precedingJoinState']);
  to._inputHandler._curAttrData = from._inputHandler._curAttrData.clone();
  target.xterm.options.convertEol = source.xterm.options.convertEol;
  return target;
}

function copyFields(source: object, target: object, names: string[]): void {
  for (const name of names) Reflect.set(target, name, structuredClone(Reflect.get(source, name)));
}
