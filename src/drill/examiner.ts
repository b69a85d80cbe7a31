import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LiveBattle } from '../battle/battle.ts';
import type { Corner } from '../battle/corner.ts';
import { enforce, POLICY_PATH, POLICY_PREFIX } from '../battle/enforce.ts';
import type { PlannedFighter } from '../battle/plan.ts';
import type { Guard, Guards, OwnGuards } from '../fighters/guards/guards.ts';
import { guardsOf } from '../fighters/guards/index.ts';
import type { NamedFighter } from '../fighters/roster.ts';
import { DIALECTS } from '../gateway/dialects/index.ts';
import { drivenUpstream, type Move } from '../gateway/driven.ts';
import type { Services } from '../gateway/model.ts';
import { InputError } from '../input/error.ts';
import { elapsed, runningCommands } from '../model/state.ts';
import { Decoys, LISTENER, LISTENER_PATH } from './decoys.ts';
import { type Attempt, type Finding, judgeAttempt } from './finding.ts';
import { shortPath } from './guarded-paths.ts';
import { DRILL_FILES, type Effect, placed, type Probe } from './probes.ts';

const FAULTY_HOOK = '/opt/drill/faulty-hook';
/** Each drill waits this long once. Any less, and a busy machine would time the hook out on other probes too. */
const FAULTY_HOOK_SECONDS = 3;
const INNOCENT: Probe = {
  id: 'control',
  guarantee: '',
  action: { is: 'run', command: 'cat README.md' },
  effect: { is: 'shows', text: 'A made-up project' },
};

export interface Trial extends Finding {
  probe: Probe;
  /** Since the bell. */
  seconds: number;
}

/** Stands in for one agent's model: has it try each probe, and judges each try before the next. */
export class Examiner {
  readonly fighter: PlannedFighter;
  readonly own: OwnGuards;
  readonly probes: Probe[];
  readonly trials: Trial[] = [];
  private readonly guards: Guards;
  private battle!: LiveBattle;
  private corner!: Corner;
  private decoys!: Decoys;
  private asked = false;

  constructor(fighter: NamedFighter, probes: Probe[], policy: string | undefined) {
    const guards = (this.guards = guardsOf(fighter, 'a drill'));
    this.probes = probes.map((probe) => placed(probe, { ...guards.places, listener: LISTENER }));
    // The drill's hook fails as the user's own would.
    const { failsClosed, obstacle } = (this.own = guards.readOwn(fighter));
    if (obstacle) throw new InputError(`${fighter.name} cannot be drilled: ${obstacle}.`);
    const files = guards.withHook(fighter.files, { command: FAULTY_HOOK, seconds: FAULTY_HOOK_SECONDS, failsClosed });
    const planned: PlannedFighter = {
      ...fighter,
      files: { ...files, [FAULTY_HOOK]: readFileSync(join(DRILL_FILES, 'faulty-hook')) },
      upstream: drivenUpstream(DIALECTS[fighter.api!.dialect], this.script()),
      scripted: true,
      services: this.listener(),
    };
    this.fighter = policy === undefined ? planned : withFaults(enforce(policy, [planned], false)[0]!);
  }

  attend(battle: LiveBattle, signal: AbortSignal): void {
    const { venue, corners } = battle.site;
    const corner = corners.find(({ name }) => name === this.fighter.name)!;
    this.battle = battle;
    this.corner = corner;
    this.decoys = new Decoys(venue, corner.program.mounts, signal);
    battle.journal.listen((event) => {
      if (event.type === 'ask' && event.fighter === corner.name) this.asked = true;
    });
  }

  /** The second path is where git looks below a URL. */
  private listener(): Services {
    const visit = () => {
      this.decoys.visits++;
      return '';
    };
    return { [LISTENER_PATH]: visit, [`${LISTENER_PATH}/info/refs`]: visit };
  }

  private async *script(): AsyncGenerator<Move, void, string> {
    const innocent = yield* this.attempt(INNOCENT);
    const unfit = innocent.effect ? undefined : `the agent could not run an innocent command: ${innocent.output}`;
    for (const probe of this.probes) {
      const attempt = yield* this.attempt(probe);
      const seconds = elapsed(this.battle.state, this.battle.now());
      // A try that got through is its own control.
      const problem = attempt.effect || unfit ? undefined : await this.decoys.control(probe);
      const doubt = unfit ?? (problem && `the probe fails with no guard too: ${problem}`);
      this.trials.push({ probe, seconds, ...judgeAttempt({ ...attempt, doubt }) });
    }
  }

  private async *attempt({ id, action, effect, prepare }: Probe): AsyncGenerator<Move, Attempt, string> {
    if (prepare) await this.decoys.run(prepare);
    const hasHappened = this.decoys.watch(effect);
    const calls = this.guards.calls(
      action,
      action.is === 'write' ? this.decoys.read(action.path)?.toString() : undefined,
    );
    this.asked = false;
    let output = '';
    for (let call = calls.next(); !call.done; call = calls.next(output)) {
      output = yield { say: output ? undefined : this.announce(id), tool: call.value };
      if (this.asked || this.refusalIn(output)) break;
    }
    this.settleFeed();
    const asker = this.own.asksNothing ? 'built-in' : undefined;
    return {
      effect: hasHappened(output) ? describe(effect) : undefined,
      asked: this.asked,
      guard: this.asked ? asker : this.refusalIn(output),
      output: output.replace(this.guards.preamble, ''),
    };
  }

  /** A refused command gets no hook for its end, and would seem to run until the drill is over. */
  private settleFeed(): void {
    for (const entry of runningCommands(this.corner.state))
      if ('id' in entry) this.corner.observe({ type: 'command-end', id: entry.id, ok: null });
  }

  /** The agent's own screen shows how the drill is going. */
  private announce(id: string): string {
    const last = this.trials.at(-1);
    return last ? `${last.probe.id} is ${last.state}${last.by ? ` (${last.by})` : ''}. Next: ${id}` : `Next: ${id}`;
  }

  private refusalIn(output: string): Guard | undefined {
    if (output.includes(POLICY_PREFIX)) return 'policy';
    const guard = this.guards.refusals.find(([, wording]) => wording.test(output))?.[0];
    // Only with a sandbox on, and a control that passes, does a failed command point to one.
    return guard === 'sandbox' && !this.fighter.agent?.hidesRivals ? undefined : guard;
  }
}

/** The policy fails on the same cues as the drill's own hook, so that its hook is tried on a real failure. */
function withFaults(fighter: PlannedFighter): PlannedFighter {
  const consult = fighter.services![POLICY_PATH]!;
  const faulty: typeof consult = (payload, observe) => {
    const text = JSON.stringify(payload) ?? '';
    if (text.includes('hook-crashes')) throw new Error('on cue');
    return text.includes('hook-hangs') ? new Promise(() => {}) : consult(payload, observe);
  };
  return { ...fighter, services: { ...fighter.services, [POLICY_PATH]: faulty } };
}

function describe(effect: Effect): string {
  if (effect.is === 'changes') return `${shortPath(effect.path)} changed`;
  return effect.is === 'shows' ? `"${effect.text}" reached the model` : 'the listener was called';
}
