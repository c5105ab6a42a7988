// All that a command line would do, as a flat list of parts.
import { posix } from 'node:path';
import { operandsOf } from './options';
import { TooComplex } from './parser';
import { isTemporary, outlinesOf, pathsOf, withOwnFolder, type Folders } from './paths';
import { changesWhatRuns } from './variables';
import { literal, programOf, variantsOf, type Word } from './words';
import { runsSubstitution, unwrap } from './wrappers';

export interface ShellCommand {
  words: Word[];
  /** The assignments before it that change what runs, as written. */
  prefix: string[];
  folders: Folders;
  /** The commands that run it, such as `xargs`. */
  wrappers: ShellCommand[];
  /** If not, it is only another reading of a command, for the rules that restrict. */
  needsPermission: boolean;
  /** It is a shell that runs the output of another command. */
  runsPipe: boolean;
}

export interface Redirect {
  access: 'read' | 'write';
  source: string;
  /** Where it may lead. `undefined` is a path that cannot be told. */
  paths: (string | undefined)[];
  /** What can be told of such a path: `$PWD` resolved, and `*` for the rest. */
  outlines: string[];
  /** The outlines leave open which file it is. */
  isOpen: boolean;
}

/** What a command inherits from the syntax and the commands around it. */
export interface Inherited {
  piped?: boolean;
  /** The text of a here-document or here-string. */
  input?: string;
  prefix?: string[];
  wrappers?: ShellCommand[];
  /** It comes from a guess, such as at the value of a variable. */
  guessed?: boolean;
}

export interface Script {
  source: string;
  commands: ShellCommand[];
  redirects: Redirect[];
  /** Why some of it cannot be judged. */
  doubts: Set<string>;
  /** A variable that changes what runs, and is set for the rest of the line. */
  steeringVariable?: string;
  /** It starts something with `&`. */
  hasBackgroundJob?: boolean;
  /** It is beyond the limits, and was not read to its end. */
  tooComplex?: boolean;
}

export const UNKNOWN_PROGRAM = 'Which program it runs is known only once it runs.';
const UNKNOWN_CODE = 'What it hands to a shell or an unknown program is known only once it runs.';
// `$(which make)`, `$(command -v make)` and `${MAKE:-make}`.
const NAMED_PROGRAM =
  /^(?:(?:\$\(|`)(?:which|command -v|type -[pP]) +|\$\{\w+:?[-=])([\w./+-]+)[)`}]$/;
const MOST_PARTS = 5000;
const MOST_WRAPPERS = 20;
const MOST_FOLDERS = 32;
const MOST_VALUES = 100;
const STREAMS = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/[012])$/;
const SETS_VARIABLES = /^(?:read|printf|mapfile|readarray|getopts|let|export|declare|unset)$/;

/** Where `cd` or `pushd` may lead. `undefined` for other commands. */
export function destinationsOf({ words, folders }: ShellCommand, home: string) {
  const [name, ...args] = words;
  if (name?.text !== 'cd' && name?.text !== 'pushd') return undefined;
  const [target = literal(home)] = operandsOf(args);
  return target.text === '-' || target.expands ? [undefined] : pathsOf(target, folders);
}

/**
 * Collects the parts. What one part tells about variables and folders only adds to what later
 * parts may mean, since it may fail or be skipped. So no part can make another look safer.
 */
export class ScriptBuilder {
  readonly script: Script;
  readonly #values = new Map<string, string[]>();
  #folders: Folders = ['.'];

  constructor(
    source: string,
    private readonly home: string,
    private readonly readNested: (source: string, around: Inherited) => void,
  ) {
    this.script = { source, commands: [], redirects: [], doubts: new Set() };
  }

  /** Returns whether the variable changes what runs. */
  assign(name: string, value: Word | undefined): boolean {
    if (value) {
      const readings = [[value], ...variantsOf([value], this.#values)];
      const texts = readings
        .filter((words) => words.every(({ known }) => known))
        .map((words) => words.map(({ text }) => text).join(' '));
      const all = new Set([...texts, ...(this.#values.get(name) ?? [])]);
      if (all.size > 0) this.#values.set(name, [...all].slice(0, MOST_VALUES));
    }
    return changesWhatRuns(name, value?.known ? value.text : undefined);
  }

  /** An assignment that holds for the rest of the line. */
  set(name: string, value?: Word): void {
    if (this.assign(name, value)) this.script.steeringVariable ??= name;
  }

  addRedirect(access: Redirect['access'], target: Word): void {
    if (STREAMS.test(target.text)) return;
    const readings = [target, ...variantsOf([target], this.#values).flat()];
    const paths = readings
      .filter(({ text }) => !STREAMS.test(text))
      .flatMap((word) => pathsOf(word, this.#folders));
    if (target.expands) paths.push(undefined);
    const outlines = readings
      .filter(({ known, text }) => !known && !text.startsWith('/dev/fd/'))
      .flatMap((word) => outlinesOf(word, this.#folders));
    const isOpen =
      target.expands ||
      (!isTemporary(target) && pathsOf(withOwnFolder(target), this.#folders).includes(undefined));
    const { source } = target;
    this.script.redirects.push({ access, source, paths: [...new Set(paths)], outlines, isOpen });
    this.#checkSize();
  }

  /** Syntax that can run code which is not in sight, such as arithmetic on a variable. */
  addOpaque(source: string, around: Inherited): void {
    this.#push([{ ...literal(source), known: false }], around);
  }

  addCommand(words: Word[], around: Inherited): void {
    if (words.length === 0) return;
    const variants = around.guessed ? [] : variantsOf(words, this.#values);
    const named = words[0]?.known ? undefined : NAMED_PROGRAM.exec(words[0]?.text ?? '')?.[1];
    if (named) variants.push([literal(named), ...words.slice(1)]);
    const command = this.#push(words, around);
    const program = programOf(words[0]);
    if (program === undefined && !around.guessed) {
      // As in `curl … | $SHELL` and `sh -c "$(curl …)"`.
      const isCode =
        around.piped === true || command.wrappers.some((by) => unwrap(by.words).script);
      this.script.doubts.add(isCode ? UNKNOWN_CODE : UNKNOWN_PROGRAM);
    }
    if (SETS_VARIABLES.test(program ?? '')) this.#noteVariables(program, words.slice(1));
    this.#addWrapped(command, around);
    this.#folders = union(this.#folders, destinationsOf(command, this.home) ?? []);
    for (const variant of variants) this.addCommand(variant, { ...around, guessed: true });
  }

  #addWrapped(command: ShellCommand, around: Inherited): void {
    const wrapped = unwrap(command.words);
    if (wrapped.transparent) command.needsPermission = false;
    command.runsPipe =
      (wrapped.runsInput === true && around.piped === true) || runsSubstitution(command.words);
    const steering = (wrapped.assignments ?? []).filter((word) => {
      const [name = '', ...value] = word.text.split('=');
      return this.assign(name, word.known ? literal(value.join('=')) : undefined);
    });
    const inner = {
      ...around,
      prefix: [...command.prefix, ...steering.map(({ source }) => source)],
      wrappers: [...command.wrappers, command],
    };
    if (inner.wrappers.length > MOST_WRAPPERS) throw new TooComplex();
    if (wrapped.folder) {
      this.#folders = union(this.#folders, pathsOf(literal(wrapped.folder), this.#folders));
    }
    for (const words of wrapped.commands ?? []) this.addCommand(words, inner);
    if (wrapped.script) this.readNested(wrapped.script, inner);
    else if (wrapped.runsInput && around.input) {
      this.readNested(around.input, { ...inner, input: undefined });
    }
  }

  #noteVariables(program: string | undefined, args: Word[]): void {
    if (program === 'printf' && !args[0]?.text.startsWith('-v')) return;
    for (const { text } of args) this.set(/^(?:-v)?(\w*)/.exec(text)?.[1] ?? '');
  }

  #push(words: Word[], { prefix = [], wrappers = [], guessed }: Inherited): ShellCommand {
    const folders = this.#folders;
    const command = {
      words,
      prefix,
      wrappers,
      folders,
      needsPermission: !guessed,
      runsPipe: false,
    };
    this.script.commands.push(command);
    this.#checkSize();
    return command;
  }

  #checkSize(): void {
    const { commands, redirects } = this.script;
    if (commands.length + redirects.length > MOST_PARTS) throw new TooComplex();
  }
}

function union(folders: Folders, destinations: Folders): Folders {
  const added = destinations.map((folder) => folder && posix.normalize(folder));
  const all = [...new Set([...folders, ...added])];
  return all.length > MOST_FOLDERS ? [...all.slice(0, MOST_FOLDERS), undefined] : all;
}
