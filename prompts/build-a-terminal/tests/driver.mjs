import { Terminal } from 'file:///app/src/terminal.js';

// A write is a text or a list of bytes. The snapshot is taken before the `later` text is written.
export default function answer({ columns, rows, writes, later }) {
  const terminal = new Terminal(columns, rows);
  for (const data of writes) terminal.write(new Uint8Array(Buffer.from(data)));
  const snapshot = terminal.snapshot();
  if (later) terminal.write(new Uint8Array(Buffer.from(later)));
  return snapshot;
}
