import type { Stall } from './events.ts';
import { formatSeconds } from './format.ts';
import { type FighterState, runningCommands, type State } from './state.ts';

/** A model or a command that takes less than this is not worth a word. */
const LONG_SECONDS = 1.5;
const STUCK_SECONDS = 60;

const TAKE_OVER = 'Take over with Enter and answer it';
const RULE = 'give its fighter file an [[answer]] rule';

/** Nothing will change for these kinds until someone types. */
export function needsPerson({ kind }: Pick<Stall, 'kind'>): boolean {
  return ['permission', 'question', 'dialog', 'input', 'query'].includes(kind);
}

/** What a fighter is waiting on. Process state and events come first; a guess from the screen comes after them. */
export function diagnose(state: State, fighter: FighterState, now: number): Stall | null {
  if (fighter.end || fighter.exit) return null;
  return (
    stopped(fighter) ?? reported(fighter) ?? seen(fighter) ?? (state.bell === null ? null : busy(state, fighter, now))
  );
}

function stopped({ stopped: since }: FighterState): Stall | undefined {
  if (since === null) return undefined;
  return {
    kind: 'stopped',
    since,
    evidence: 'its process has been stopped by a signal',
    fix: 'Only a SIGCONT from inside the arena lets it go on.',
  };
}

function reported(fighter: FighterState): Stall | undefined {
  const { report, ready, asked, turnEnd, openRequests, hasBeenAnswered } = fighter;
  if (report?.state === 'idle' && hasBeenAnswered && !turnEnd && openRequests === 0) {
    const evidence = 'it reports that it is idle, though its turn was cut short and did not end';
    return { kind: 'question', since: report.t, evidence, fix: 'Take over with Enter and tell it how to go on.' };
  }
  if (report?.state !== 'blocked') return undefined;
  const since = report.t;
  const said = (text: string | undefined) => `it reports that it is blocked${text ? `: ${text}` : ''}`;
  if (!ready || report.kind === 'auth') return dialog(since, said(report.message ?? report.id));
  if (report.kind !== 'permission')
    return { kind: 'question', since, evidence: said(report.message), fix: `${TAKE_OVER}, or ${RULE}.` };
  const evidence = said(asked ?? runningCommands(fighter).at(-1)?.text ?? report.message);
  return { kind: 'permission', since, evidence, fix: `${TAKE_OVER}, or run with --approve yes or --approve no.` };
}

function dialog(since: number, evidence: string): Stall {
  return {
    kind: 'dialog',
    since,
    evidence,
    fix: `${TAKE_OVER}, or ${RULE}. Read it first: its default may be to exit.`,
  };
}

function seen({ sight, agent, openRequests, turnEnd, lastReply }: FighterState): Stall | undefined {
  if (!sight?.is) return undefined;
  const { is, text, process, t } = sight;
  // An agent that is asking its model, or has ended its turn, is not waiting for any command of its own.
  if (agent && process && (openRequests > 0 || turnEnd)) return undefined;
  const since = agent ? Math.max(t, lastReply?.t ?? t) : t;
  switch (is) {
    case 'dialog':
      return dialog(since, `a guess from its screen, since it has asked its model nothing: "${text}"`);
    case 'query':
      return {
        kind: 'query',
        since,
        evidence: `it asked its terminal ${text}, and has had no answer`,
        fix: 'The program needs a time-out, or a terminal that answers. See --no-answer and --term.',
      };
    case 'stopped':
      return {
        kind: 'stopped',
        since,
        evidence: `${process} has been stopped by a signal`,
        fix: 'A background job is stopped when it uses the terminal. Give it its input another way.',
      };
    case 'reading': {
      const fix = agent
        ? 'Interrupt it, and have the command run without prompts or a pager.'
        : `${TAKE_OVER}, or ${RULE}.`;
      return {
        kind: 'input',
        since,
        evidence: `${process} is blocked reading its terminal${text && `: "${text}"`}`,
        fix,
      };
    }
  }
}

function busy(state: State, fighter: FighterState, now: number): Stall | null {
  const { openRequests, requestedAt, apiTrouble, activeAt, turnEnd } = fighter;
  if (apiTrouble && !turnEnd) {
    const [kind, what] = apiTrouble.retrying
      ? (['api-retrying', 'the gateway is asking again'] as const)
      : (['api-failing', 'the agent has been told'] as const);
    return {
      kind,
      since: apiTrouble.t,
      evidence: `its model API failed (${apiTrouble.cause}), and ${what}`,
      fix: "Wait, or check the vendor's status and the account's limits.",
    };
  }
  if (openRequests > 0) {
    const since = Math.max(requestedAt, state.bell ?? 0);
    const isSlow = now - since >= LONG_SECONDS + state.battle.leastReplySeconds;
    return isSlow
      ? {
          kind: 'api-slow',
          since,
          evidence: 'its model request is open, and has no whole reply yet',
          fix: 'Wait, or choose a faster model or less effort.',
        }
      : null;
  }
  const isResting = turnEnd !== null || fighter.kind === 'idle';
  const command = runningCommands(fighter).at(-1);
  if (!isResting && now - activeAt >= STUCK_SECONDS) {
    const evidence = `no output, process activity or model request for ${formatSeconds(STUCK_SECONDS)}${command ? `, in \`${command.text}\`` : ''}`;
    return {
      kind: 'stuck',
      since: activeAt,
      evidence,
      fix: 'Look at its processes with p, and its last bytes with b.',
    };
  }
  if (!command || fighter.kind === 'idle' || now - command.t < LONG_SECONDS) return null;
  return {
    kind: 'command',
    since: command.t,
    evidence: `\`${command.text}\` is still running, and is not reading a terminal`,
    fix: 'Wait for it.',
  };
}
