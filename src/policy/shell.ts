import { posix } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { HOME } from '../model/arena.ts';

/** Programs that run the rest of their arguments. */
const WRAPPERS =
  /^(sudo|doas|env|command|builtin|exec|nohup|nice|ionice|time|timeout|setsid|stdbuf|xargs|watch|flock|find|npx|busybox)$/;
const SHELLS = /^(ba|da|z|k|a)?sh$/;
const MAX_DEPTH = 8;

/** A command with its quotes off and its known variables filled in. */
export interface SimpleCommand {
  argv: string[];
  cwd: string;
  /** It is only a guess at what a wrapper runs, so it can be forbidden, but needs no leave. */
  isGuess: boolean;
}

/** All that the text of a script shows it to do. */
export interface Outline {
  commands: SimpleCommand[];
  /** Redirections and values of variables, as full paths. */
  reads: string[];
  writes: string[];
}

/** Throws if the script is not valid shell: what it would do is then anyone's guess. */
export function outline(script: string, cwd: string): Outline {
  const reader = new Reader(cwd);
  reader.script(script);
  return reader.found;
}

class Reader {
  readonly found: Outline = { commands: [], reads: [], writes: [] };
  private variables = new Map([['HOME', HOME]]);
  private depth = 0;

  constructor(private cwd: string) {}

  script(text: string): void {
    if (++this.depth > MAX_DEPTH) throw new Error('its shells are nested too deeply');
    this.visit(parse(text));
    this.depth--;
  }

  private readonly visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.[0]) throw new Error(node.errors[0].message);
    const { cwd } = this;
    forEachChild(node, this.visit);
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') this.cwd = cwd;
    if (node.type === 'Command') this.command(node);
    if (node.type === 'Pipeline') this.pipeline(node.commands.filter((part) => part.type === 'Command'));
    if (node.type === 'Assignment' && node.value.type === 'Word')
      this.variables.set(node.name, this.expand(node.value));
    if (node.type === 'For') this.found.reads.push(...(node.wordlist ?? []).map((word) => this.pathOf(word)));
    if (node.type === 'Redirect' && node.target) {
      const isDescriptor = node.operator.endsWith('&') && /^(\d+|-)$/.test(node.target.value);
      if (!isDescriptor) this.found[node.operator.includes('>') ? 'writes' : 'reads'].push(this.pathOf(node.target));
    }
  };

  private command(node: Command): void {
    const argv = this.argvOf(node);
    if (argv.length === 0) return;
    for (const tail of tailsOf(argv)) {
      this.found.commands.push({ argv: tail, cwd: this.cwd, isGuess: tail !== argv });
      const [name = '', ...args] = tail;
      if (name === 'eval') this.script(args.join(' '));
      if (!isShell(name)) continue;
      const option = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
      const script = option < 0 ? this.inputOf(node) : args.slice(option + 1).find((arg) => !arg.startsWith('-'));
      this.script(script ?? '');
    }
    if (/^(cd|pushd)$/.test(argv[0]!))
      this.cwd = posix.resolve(this.cwd, argv.slice(1).find((arg) => !arg.startsWith('-')) ?? HOME);
  }

  /** `echo 'git push' | sh` */
  private pipeline(commands: Command[]): void {
    commands.slice(1).forEach((command, index) => {
      if (!isShell(this.argvOf(command)[0] ?? '')) return;
      const [name = '', ...args] = this.argvOf(commands[index]!);
      const printed = args.filter((arg) => !/^[-%]/.test(arg)).join(' ');
      this.script(/^(echo|printf)$/.test(name) ? printed.replaceAll('\\n', '\n') : this.inputOf(commands[index]!));
    });
  }

  private inputOf({ redirects }: Command): string {
    return redirects
      .map((from) => (from.type === 'HereDoc' ? from.body.text : from.type === 'HereString' ? from.target?.value : ''))
      .join('\n');
  }

  private argvOf({ name, args }: Command): string[] {
    if (!name) return [];
    return [name, ...args].flatMap((word) => {
      if (word.type !== 'Word') return word.text;
      if (word.parts?.some(({ type }) => type === 'BraceExpansion')) return unbraced(this.expand(word));
      // The shell splits a variable that has no quotes around it.
      return /^\$\{?\w+\}?$/.test(word.text) ? this.expand(word).split(/\s+/) : this.expand(word);
    });
  }

  private pathOf(word: Word): string {
    return posix.resolve(this.cwd, this.expand(word));
  }

  private expand(word: Word): string {
    const value = word.parts?.map(this.expandPart).join('') ?? word.value;
    return /^~(\/|$)/.test(word.text) ? HOME + value.slice(1) : value;
  }

  private readonly expandPart = (part: WordPart): string => {
    if (part.type === 'DoubleQuoted') return part.parts.map(this.expandPart).join('');
    if ('value' in part) return part.value;
    const name = /^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? '';
    return (name === 'PWD' ? this.cwd : this.variables.get(name)) ?? part.text;
  };
}

/** `a{b,c}` is `ab` and `ac`. */
function unbraced(text: string): string[] {
  const [whole, choices] = /\{([^{}]*,[^{}]*)\}/.exec(text) ?? [];
  return whole ? choices!.split(',').flatMap((choice) => unbraced(text.replace(whole, () => choice))) : [text];
}

export function isShell(name: string): boolean {
  return SHELLS.test(posix.basename(name));
}

/** Each wrapper has options of its own, so any of its arguments may be where the real command begins. */
function tailsOf(argv: string[]): string[][] {
  return WRAPPERS.test(posix.basename(argv[0]!)) ? argv.map((_, index) => (index ? argv.slice(index) : argv)) : [argv];
}
