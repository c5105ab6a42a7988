// Programs that run other commands.
import { splitOptions } from './options';
import { literal, programOf, UNKNOWN_WORD, type Word } from './words';

export interface Wrapped {
  commands?: Word[][];
  /** A command line that it hands to a shell. */
  script?: string;
  /** It is a shell that takes its commands from its input. */
  runsInput?: boolean;
  /** It adds nothing that needs a permission of its own. */
  transparent?: boolean;
  /** `NAME=value` for the inner command. */
  assignments?: Word[];
  /** Where the inner command runs. */
  folder?: string;
}

interface Wrapper {
  valued?: string;
  /** How many operands come before the command. */
  operands?: number;
  /** The options under which it is transparent. Without this, it never is. */
  harmless?: string;
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    env: { valued: '-u -C -S -P -a --unset --chdir --split-string --argv0', harmless: '' },
    time: { valued: '-f -o --format --output', harmless: '-p' },
    timeout: {
      valued: '-k -s --kill-after --signal',
      operands: 1,
      harmless: '-k -s --kill-after --signal --foreground --preserve-status',
    },
    nice: { valued: '-n --adjustment', harmless: '-n --adjustment' },
    stdbuf: { valued: '-i -o -e', harmless: '-i -o -e' },
    nohup: { harmless: '' },
    command: { harmless: '' },
    builtin: { harmless: '' },
    exec: { valued: '-a', harmless: '' },
    xargs: {
      valued:
        '-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars',
    },
    sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group' },
    doas: { valued: '-u -C' },
    ionice: { valued: '-c -n' },
    flock: { valued: '-w -E --timeout', operands: 1 },
    chroot: { operands: 1 },
    taskset: { operands: 1 },
    chrt: { operands: 1 },
    strace: { valued: '-e -o -p -s -u -E -P' },
    watch: { valued: '-n --interval' },
    parallel: { valued: '-j -n -S --jobs' },
    caffeinate: { valued: '-t -w' },
    npx: { valued: '-p -c --package --call' },
    bunx: {},
    setsid: {},
    unbuffer: {},
    busybox: {},
    coproc: {},
  }),
);

const SHELLS = /^(?:(?:ba|da|a|z|k|mk|c|tc)?sh|fish)$/;
const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

export function unwrap([name, ...args]: Word[]): Wrapped {
  const program = programOf(name) ?? '';
  if (SHELLS.test(program)) return unwrapShell(args);
  if (program === 'source' || program === '.') {
    return { runsInput: STANDARD_INPUT.test(args[0]?.text ?? '') };
  }
  if (program === 'eval') return { script: textOf(splitOptions(args).rest) };
  if (program === 'trap') return { script: splitOptions(args).rest[0]?.text.replace(/^-$/, '') };
  if (program === 'find') return { commands: findActions(args) };
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return {};

  const { options, rest } = splitOptions(args, wrapper.valued);
  if (program === 'command' && (options.has('-v') || options.has('-V'))) return {};
  let words = rest.slice(wrapper.operands ?? 0);
  const harmless = wrapper.harmless?.split(' ');
  const transparent =
    name?.text === program &&
    harmless !== undefined &&
    [...options.keys()].every((option) => harmless.includes(option)) &&
    args.slice(0, args.length - words.length).every((word) => word.known && !word.expands) &&
    !/^(?:-|!)$/.test(words[0]?.text ?? '');
  const split = program === 'env' && (options.get('-S') ?? options.get('--split-string'));
  if (split) return { script: `env ${split} ${words.map(({ source }) => source).join(' ')}` };
  if (program === 'watch') return { script: textOf(words) };
  if (program === 'flock' && words[0]?.text === '-c') return { script: words[1]?.text };
  if (program === 'npx' && options.has('-c')) return { script: options.get('-c') };

  const start = words.findIndex(({ text }) => !/^(?:\w+=|[-!{]$)/.test(text));
  if (start < 0) return {};
  const assignments = words.slice(0, start).filter(({ text }) => text.includes('='));
  words = words.slice(start);
  if (program === 'xargs') words.push(UNKNOWN_WORD);
  const folder = program === 'env' ? (options.get('-C') ?? options.get('--chdir')) : undefined;
  return { commands: [words], assignments, transparent, folder };
}

function unwrapShell(args: Word[]): Wrapped {
  const dashed = args.map((word) =>
    /^\+\w/.test(word.text) ? literal(`-${word.text.slice(1)}`) : word,
  );
  const { options, rest } = splitOptions(dashed, '-o -O --rcfile --init-file');
  if (options.has('-c')) return rest[0]?.text ? { script: rest[0].text } : { runsInput: true };
  if (options.has('--version') || options.has('-n')) return {};
  return { runsInput: options.has('-s') || STANDARD_INPUT.test(rest[0]?.text ?? '-') };
}

/** Whether it is a shell, or `source`, whose script is the output of `<(…)`. */
export function runsSubstitution([name, ...args]: Word[]): boolean {
  const script = splitOptions(args).rest[0];
  const program = programOf(name) ?? '';
  const runs = SHELLS.test(program) || program === 'source' || program === '.';
  return runs && script?.source.startsWith('<(') === true;
}

function findActions(args: Word[]): Word[][] {
  const actions: Word[][] = [];
  let action: Word[] | undefined;
  for (const word of args) {
    if (action && /^[;+]$/.test(word.text)) action = undefined;
    else if (action) action.push(word.text === '{}' ? UNKNOWN_WORD : word);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word.text)) actions.push((action = []));
  }
  return actions;
}

function textOf(words: Word[]): string {
  return words.map(({ text }) => text).join(' ');
}
