// For verifiers: grades JavaScript that must see neither the expected answers nor the score.
// The fighter's code runs under `untrusted` and is sent only inputs. Its answers are compared here.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

// Leaves room to write the score within a verifier time limit of 120 s, even if every check hangs.
const BUDGET_MS = 100_000;
// Generous, so that a busy machine fails nobody: a correct answer takes milliseconds.
const CHECK_MS = 3_000;
const START_MS = 10_000;
const MAX_ANSWER_LENGTH = 1_000_000;

// Answers travel on descriptor 3, so that a forgotten console.log costs nothing.
const SERVER = `
  import { writeFileSync } from 'node:fs';
  import { createInterface } from 'node:readline';
  const reply = (message) => writeFileSync(3, JSON.stringify(message) + '\\n');
  const report = (error) => reply({ error: String(error) });
  const driver = await import(process.argv[1]).catch(report);
  reply({ output: 'ready' });
  for await (const line of createInterface({ input: process.stdin })) {
    try {
      reply({ output: await driver.default(JSON.parse(line)) });
    } catch (error) {
      report(error);
    }
  }
`;

/**
 * Prints one TAP line for each check, and writes the share that passed as the score.
 *
 * @param {URL} driver A module whose default export turns an input into an output, both JSON values. It runs beside the
 *   fighter's code, so it must hold no answers. It can import only `node:` and `file:///app/` URLs.
 * @param {Record<string, [input: unknown, expected: unknown][]>} checks By name. A check passes if all its cases do.
 */
export async function grade(driver, checks) {
  // A sandbox that cannot start is not the fighter's fault, so it must leave no score rather than a 0.
  execFileSync('untrusted', ['true'], { cwd: '/', stdio: 'inherit' });

  const deadline = performance.now() + BUDGET_MS;
  const entries = Object.entries(checks);
  const subject = new Subject(`data:text/javascript;base64,${readFileSync(driver, 'base64')}`);
  let passed = 0;

  console.log(`1..${entries.length}`);
  for (const [index, [name, cases]] of entries.entries()) {
    // No check gets more than its share of what is left, so early hangs cannot starve later checks.
    const share = (deadline - performance.now()) / (entries.length - index);
    const faults = share > 0 ? await runCheck(subject, cases, Math.min(share, CHECK_MS)) : ['out of time'];
    if (faults.length === 0) passed++;
    console.log(`${faults.length === 0 ? 'ok' : 'not ok'} ${index + 1} - ${name}`);
    // A fault may quote the fighter: with a line break in it, it could pass for a check's line.
    for (const fault of faults) console.log(`#   ${toAscii(fault.slice(0, 400))}`);
  }
  subject.stop();
  writeFileSync('/logs/verifier/reward.txt', `${passed / entries.length}\n`);
}

async function runCheck(subject, cases, limitMs) {
  try {
    await subject.start();
    const deadline = performance.now() + limitMs;
    for (const [input, expected] of cases) {
      const { output, error } = await subject.ask(input, deadline - performance.now());
      if (error !== undefined) return describe({ input, error });
      if (!isDeepStrictEqual(output, expected)) return describe({ input, expected, output });
    }
    return [];
  } catch (error) {
    subject.stop();
    return [error.message];
  }
}

function describe(facts) {
  return Object.entries(facts).map(([label, value]) => `${label}: ${JSON.stringify(value)}`);
}

/** The process that runs the fighter's code. Checks share it until it hangs or ends, because starting one is slow. */
class Subject {
  #driverUrl;
  #child;
  #lines;
  #startError;

  constructor(driverUrl) {
    this.#driverUrl = driverUrl;
  }

  async start() {
    if (this.#startError) throw this.#startError;
    if (this.#child) return;
    const command = ['node', '--max-old-space-size=512', '--input-type=module', '-e', SERVER, this.#driverUrl];
    this.#child = spawn('untrusted', command, { cwd: '/', stdio: ['pipe', 'ignore', 'ignore', 'pipe'] });
    // A broken pipe means that the process has ended, which the next read reports.
    this.#child.stdin.on('error', () => {});
    this.#lines = readLines(this.#child.stdio[3]);
    try {
      const { error } = await this.#receive(START_MS);
      if (error !== undefined) throw new Error(error);
    } catch (error) {
      this.#startError = new Error(`the code did not load: ${error.message}`);
      throw this.#startError;
    }
  }

  ask(input, limitMs) {
    // Newer versions of node:readline also end a line at U+2028, which JSON leaves unescaped.
    this.#child.stdin.write(`${toAscii(JSON.stringify(input))}\n`);
    return this.#receive(limitMs);
  }

  stop() {
    this.#child?.kill('SIGKILL');
    this.#child?.stdio.forEach((stream) => stream?.destroy());
    this.#child = undefined;
  }

  async #receive(limitMs) {
    let timer;
    const timeout = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error('no answer in time')), Math.max(limitMs, 0));
    });
    const { done, value } = await Promise.race([this.#lines.next(), timeout]).finally(() => clearTimeout(timer));
    if (done) throw new Error('the process ended without an answer');
    return JSON.parse(value);
  }
}

// Unlike node:readline, this does not buffer an endless line.
async function* readLines(stream) {
  let rest = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    yield* lines;
    if (rest.length > MAX_ANSWER_LENGTH) throw new Error('the answer is too long');
  }
}

function toAscii(text) {
  return text.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
