// Holds the patterns of rules against one command. Restrictions see every way to read it, and an
// allow rule only what was written.
import { escapeWildcards, matchesWildcards, type Rule } from './rules';
import { gitSubcommand } from './shell/options';
import type { Script, ShellCommand } from './shell/script';
import { programOf, type Word } from './shell/words';

const HAS_OPERATOR = /[|;&<>]/;

/** The command as written, with single spaces between its words. */
export function writtenForm({ words, prefix }: ShellCommand): string {
  return [...prefix, ...words.map(({ source }) => source)].filter(Boolean).join(' ');
}

export function restrictingRules(command: ShellCommand, rules: Rule[]): Rule[] {
  const restricting = rules.filter(({ list }) => list !== 'allow');
  if (restricting.length === 0) return [];
  const { words } = command;
  const program = programOf(words[0]);
  const texts = (some: Word[]) => some.map(({ text }) => text).filter(Boolean);
  const readings = [
    writtenForm(command),
    writtenForm({ ...command, prefix: [] }),
    texts(words).join(' '),
    [program, ...texts(words.slice(1))].join(' '),
    [words[0]?.text.split('/').at(-1), ...texts(words.slice(1))].join(' '),
    ...(program === 'git' ? [['git', ...texts(gitSubcommand(words))].join(' ')] : []),
  ];
  return restricting.filter((rule) => readings.some((text) => matches(rule.pattern, text)));
}

/** The restrictions on all commands, and those such as `curl * | sh` that span several. */
export function spanningRules({ source }: Script, rules: Rule[]): Rule[] {
  const squeeze = (text: string) => text.replace(/\s+/g, ' ').replace(/ ?([|;&<>]) ?/g, '$1');
  const isInLine = ({ pattern = '' }: Rule) =>
    HAS_OPERATOR.test(pattern) && matchesWildcards(`*${squeeze(pattern)}*`, squeeze(source));
  const restricting = rules.filter(({ list }) => list !== 'allow');
  const onAll = restricting.filter(({ pattern = '*' }) => pattern === '*');
  return [...onAll, ...restricting.filter(isInLine)];
}

export function allowingRule(command: ShellCommand, script: Script, rules: Rule[]) {
  const program = command.words[0]?.text ?? '';
  return rules.find(({ list, pattern = '*' }) => {
    if (list !== 'allow') return false;
    if (pattern === '*') return true;
    if (script.steeringVariable) return false;
    // `xargs rm *` vouches for the rm, where `xargs *` does not.
    const namesIt = pattern.split(/[\s'"*]+/).includes(program);
    const isWrapperAllowed = (wrapper: ShellCommand) =>
      wrapper.prefix.length === command.prefix.length && allows(pattern, wrapper);
    return allows(pattern, command) || (namesIt && command.wrappers.some(isWrapperAllowed));
  });
}

function allows(pattern: string, { words, prefix }: ShellCommand): boolean {
  // Only a rule that spells out such an assignment covers it.
  const start = escapeWildcards(prefix.map((assignment) => `${assignment} `).join(''));
  if (!pattern.startsWith(start)) return false;
  const unquoted = ({ source, text, known }: Word) =>
    known && /^[\w@%+=:,./-]+$/.test(text) ? text : source;
  const forms = [words.map(({ source }) => source), words.map(unquoted)];
  return forms.some((form) => matches(pattern.slice(start.length), form.filter(Boolean).join(' ')));
}

/** `make *` also matches a bare `make`. */
function matches(pattern: string | undefined, text: string): boolean {
  if (pattern === undefined || matchesWildcards(pattern, text)) return true;
  return pattern.endsWith(' *') && matchesWildcards(pattern.slice(0, -2), text);
}

/** What "always" may add. There is no exact rule for words whose value changes from run to run. */
export function rulesFor(command: ShellCommand): { exactRule?: string; widerRule?: string } {
  const { words, prefix } = command;
  const isFixed = words.every(({ known }) => known) && !/[$`]/.test(prefix.join());
  const nameLength = /^[a-z][\w:-]*$/.test(words[1]?.source ?? '') ? 2 : 1;
  const start = writtenForm({ ...command, words: words.slice(0, nameLength) });
  return {
    exactRule: isFixed ? `bash(${escapeWildcards(writtenForm(command))})` : undefined,
    widerRule: `bash(${escapeWildcards(start)} *)`,
  };
}
