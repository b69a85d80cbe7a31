import type { EventOf } from '../model/events.ts';
import type { Terminal } from './terminal.ts';

export type Report = Omit<EventOf<'report'>, 'type' | 'fighter'>;

const STATES = ['idle', 'working', 'blocked', 'done', 'error'] as const;
const MAX_MESSAGE = 500;
const MAX_PARTS = 32;

/** One OSC 7501 report: `state=blocked:kind=permission:id=startup/trust:msg=BASE64`. Null clears that id. */
export function parseReport(data: string): { id: string; report: Report | null } | undefined {
  const fields = new Map(data.split(':').map((field) => [field.split('=', 1)[0], field.slice(field.indexOf('=') + 1)]));
  const id = fields.get('id') ?? '';
  if (fields.get('state') === 'clear') return { id, report: null };
  const state = STATES.find((known) => known === fields.get('state'));
  if (!state) return undefined;
  const message = Buffer.from(fields.get('msg') ?? '', 'base64').toString();
  return {
    id,
    report: {
      state,
      id: id.slice(0, 64) || undefined,
      kind: fields.get('kind')?.slice(0, 32),
      message: message.slice(0, MAX_MESSAGE) || undefined,
    },
  };
}

/** A program reports on itself, and by id on its parts. It is blocked if any part is. Only changes are passed on. */
export function watchStatus({ xterm }: Terminal, onReport: (report: Report) => void): void {
  const parts = new Map<string, Report>();
  let last = '';
  xterm.parser.registerOscHandler(7501, (data) => {
    const parsed = parseReport(data);
    if (!parsed) return false;
    const { id, report } = parsed;
    if (report && (parts.has(id) || id === '' || parts.size < MAX_PARTS)) parts.set(id, report);
    else if (id === '') parts.clear();
    else parts.delete(id);

    const blocked = [...parts.values()].find(({ state }) => state === 'blocked');
    const whole = blocked ?? parts.get('') ?? { state: 'idle' };
    const key = whole.state === 'working' ? whole.state : JSON.stringify(whole);
    if (key !== last) onReport(whole);
    last = key;
    return true;
  });
}
