// Fills in the text of a file in `.claude/commands`: arguments, the output of commands, and files.
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { HookContext, JsonObject, PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import { shownText } from '../../core/text/results';
import { wordsIn } from './prompts';
import type { Skill } from './skill';

const MOST_CALLS = 20;
/** `` !`git status` ``, or a fence that starts with `!`. */
const SHELL = /^```![ \t]*\n([^]*?)\n```|(?<![^\s(])!`([^`\n]+)`/gm;
const PLACEHOLDER =
  /\$ARGUMENTS(?:\[\d+\]|\b)|\$\d(?![\w]|[.,]\d)|\$\{CLAUDE_(?:PROJECT_DIR|SESSION_ID)\}|\$[A-Za-z_]\w*/;
const MENTION = /(?<![^\s(])@([^\s`"']{1,500})/g;

/** Text, or a command whose output takes its place. */
type Piece = string | { command: string };

export class CommandText {
  readonly #pieces: Piece[] = [];
  readonly #words: string[];
  #usesArguments = false;

  constructor(
    private readonly skill: Skill,
    private readonly argument: string,
    private readonly session: { id: string; cwd: string },
  ) {
    this.#words = wordsIn(argument);
    // The commands are found first, so that nothing in the user's words is taken for one.
    const { body } = skill;
    let end = 0;
    for (const { 0: whole, 1: fenced, 2: inline = '', index } of body.matchAll(SHELL)) {
      this.#pieces.push(this.#filled(body.slice(end, index)), {
        command: this.#filledCommand(fenced ?? inline),
      });
      end = index + whole.length;
    }
    this.#pieces.push(this.#filled(body.slice(end)));
    if (argument && !this.#usesArguments) this.#pieces.push(`\n\nArguments: ${argument}`);
  }

  /** With the commands as they are written. */
  get plain(): string {
    return this.#pieces
      .map((piece) => (typeof piece === 'string' ? piece : `!\`${piece.command}\``))
      .join('');
  }

  get needsCalls(): boolean {
    return this.#pieces.some((piece) => typeof piece !== 'string') || this.#mentions.length > 0;
  }

  /** Each command and each file is a call under the session's rules. One that is refused says so. */
  async complete(api: PluginApi, { session, signal }: HookContext): Promise<string> {
    let calls = 0;
    const call = async (tool: string, args: JsonObject, subject: string) => {
      signal.throwIfAborted();
      if (++calls > MOST_CALLS) return `[Not run, as only ${MOST_CALLS} are: ${subject}]`;
      const { content, isError } = await api.experimental.callTool(session, tool, args);
      const text = shownText(content).trim();
      if (!isError) return text;
      session.notify(
        msg`/${this.skill.name} goes on without ${subject}: ${text.slice(0, 300)}`,
        'warning',
      );
      return `[${subject} failed: ${text}]`;
    };
    const parts: string[] = [];
    for (const piece of this.#pieces) {
      if (typeof piece === 'string') parts.push(piece);
      else
        parts.push(
          await call('bash', { ...piece, description: `For /${this.skill.name}` }, piece.command),
        );
    }
    for (const named of this.#mentions.slice(0, 10 * MOST_CALLS)) {
      const path = named.startsWith('~/') ? join(api.host.folders.user, named.slice(2)) : named;
      // Windows would log in to whatever machine a path such as //host/share names.
      if (/^[\\/]{2}/.test(path)) continue;
      const found = await stat(resolve(session.cwd, path)).catch(() => undefined);
      if (found)
        parts.push(
          `\n<file path=${JSON.stringify(named)}>\n${await call('read', { path }, `@${named}`)}\n</file>`,
        );
    }
    return parts.join('');
  }

  /** Those in the user's own words come with their message. */
  get #mentions(): string[] {
    const pathsIn = (text: string) =>
      [...text.matchAll(MENTION)].map(([, path = '']) => path.replace(/[.,;:!?)]+$/, ''));
    const typed = pathsIn(this.argument);
    const all = this.#pieces.flatMap((piece) => (typeof piece === 'string' ? pathsIn(piece) : []));
    return [...new Set(all)].filter((path) => path && !typed.includes(path));
  }

  #filled(text: string): string {
    return text.replace(new RegExp(PLACEHOLDER, 'g'), (placeholder) =>
      placeholder === '$ARGUMENTS' && this.#valueOf(placeholder)
        ? this.argument
        : (this.#valueOf(placeholder)?.join(' ') ?? placeholder),
    );
  }

  /** The user's words stay words, in whatever quotes their placeholder stands. */
  #filledCommand(command: string): string {
    const open: string[] = [];
    const marks = new RegExp(String.raw`${PLACEHOLDER.source}|\\[^]|\$\(|[()'"]`, 'g');
    return command.replace(marks, (mark) => {
      const within = open.at(-1) ?? '';
      if (/^\$[^(]/.test(mark)) {
        // In single quotes, `$1` is meant for a program such as awk.
        const words = within === "'" && /\$\d/.test(mark) ? undefined : this.#valueOf(mark);
        if (!words) return mark;
        return /['"]/.test(within)
          ? within + quote(words.join(' ')) + within
          : words.map(quote).join(' ');
      }
      if (within === "'" ? mark.endsWith("'") : mark === within) open.pop();
      else if (within === '"' ? mark === '$(' : within !== "'" && /^(?:\$?\(|['"])$/.test(mark))
        open.push(mark.endsWith('(') ? ')' : mark);
      return mark;
    });
  }

  /** `undefined` for what is no placeholder, and for a number that no argument has. */
  #valueOf(placeholder: string): string[] | undefined {
    if (placeholder === '${CLAUDE_PROJECT_DIR}') return [this.session.cwd];
    if (placeholder === '${CLAUDE_SESSION_ID}') return [this.session.id];
    const { argumentNames = [], body } = this.skill;
    const name = placeholder.slice(1);
    let words: string[] | undefined;
    if (name === 'ARGUMENTS') words = this.#words;
    else if (name.startsWith('ARGUMENTS[')) words = this.#wordAt(Number(name.slice(10, -1)));
    else if (argumentNames.includes(name)) words = this.#wordAt(argumentNames.indexOf(name));
    else if (/^\d$/.test(name)) {
      // Claude Code counted from 1 at first, and now from 0. A file that has `$0` is of the later kind.
      const word = this.#words[Number(name) - (/\$0(?![\w]|[.,]\d)/.test(body) ? 0 : 1)];
      words = word === undefined ? undefined : [word];
    }
    this.#usesArguments ||= words !== undefined;
    return words;
  }

  #wordAt(index: number): string[] {
    return this.#words.slice(index, index + 1);
  }
}

export function runsCommands({ body }: Skill): boolean {
  return body.search(SHELL) >= 0;
}

function quote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
