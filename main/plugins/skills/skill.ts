// What a skill's file says.
import { isUtf8 } from 'node:buffer';
import type { SubagentOrder } from '../../core/plugin';
import { FrontMatter } from '../../core/text/front-matter';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { entriesIn } from '../../core/text/tool-list';

export interface SkillText {
  name: string;
  /** Empty if it has none. */
  description: string;
  argumentHint: string;
  /** How much of the conversation its subagent gets. `undefined` for a skill that runs inline. */
  fork: SubagentOrder['history'];
  /** As written. Empty if it narrows nothing. */
  tools: string[];
  /** The list ends with the user's next message, as `allowed-tools` does for other agents. */
  limitsOneTask: boolean;
  /** Only a file in `.claude/commands` has these: the names that it gives its arguments. */
  argumentNames?: string[];
  /** The fields of such a file that have no effect here. */
  unused?: string[];
  isForModel: boolean;
  isCommand: boolean;
  body: string;
}

export interface Skill extends SkillText {
  /** A built-in skill's description, for people. */
  label?: Words;
  origin: 'project' | 'user' | 'plugin' | 'built-in';
  isTrusted: boolean;
  /** As it was found. A built-in skill has none. */
  path?: string;
  /** Holds its other files, with links resolved. A single file has none. */
  folder?: string;
}

export const LARGEST_SKILL_BYTES = 256 * 1024;
export const SKILL_FILE = /^skill\.md$/i;
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;
const LONGEST_BRIEF = 160;
const LONGEST_HINT = 80;
const MOST_TOOLS = 200;
/** The model never starts a command, and the file's route is its name. */
const USED_IN_COMMAND =
  /^(?:name|description|argument[-_]?hint|arguments|context|disable-model-invocation)$/i;

/** Throws the reason why the text is no skill, as a clause. */
export async function parseSkill(text: string, fileName: string): Promise<SkillText> {
  const matter = new FrontMatter(text);
  const written = (await matter.word('name')) || fileName;
  const name = skillName(written);
  if (!name || name.length > LONGEST_NAME || /^[[{]/.test(written))
    throw new PhrasedError(msg`its name must be 1 to ${LONGEST_NAME} letters, digits, - and _`);
  if (!matter.body) throw new PhrasedError(msg`it has no instructions`);
  const description = clipped(await matter.text('description'), LONGEST_DESCRIPTION);
  const lasting = (await matter.list('tools')).flatMap(entriesIn);
  const tools = [...lasting, ...(await matter.list('allowed-tools')).flatMap(entriesIn)];
  if (tools.length > MOST_TOOLS)
    throw new PhrasedError(msg`it names more than ${MOST_TOOLS} tools`);
  return {
    name,
    description,
    argumentHint: clipped(await matter.text('argument-hint'), LONGEST_HINT),
    fork: forkOf(await matter.word('mode'), await matter.word('context')),
    tools,
    limitsOneTask: lasting.length === 0,
    isForModel:
      !!description && !/^(true|yes)$/.test(await matter.word('disable-model-invocation')),
    isCommand: !/^(false|no)$/.test(await matter.word('user-invocable')),
    body: matter.body,
  };
}

/**
 * A file in `.claude/commands`, which is named by its route: `git/commit` is `git:commit`. Its
 * `allowed-tools` are what Claude Code runs unasked, and no limit.
 */
export async function parseCommand(text: string, route: string[]): Promise<SkillText> {
  const name = route.map(skillName).join(':');
  if (/^:|::|:$|^$/.test(name)) throw new PhrasedError(msg`its name has no letter or digit`);
  const matter = FrontMatter.ofAnyText(text);
  const description = await matter.text('description');
  const body = matter.body || description;
  if (!body) throw new PhrasedError(msg`it has no instructions`);
  const firstLine = /[\p{L}\p{N}].*/u.exec(body)?.[0] ?? '';
  return {
    name,
    description: clipped(description || firstLine, LONGEST_DESCRIPTION),
    argumentHint: clipped(await matter.text('argument-hint'), LONGEST_HINT),
    argumentNames: matter.items('arguments').flatMap((item) => item.split(' ')),
    fork: (await matter.word('context')) === 'fork' ? 'none' : undefined,
    unused: matter.names.filter((field) => !USED_IN_COMMAND.test(field)),
    tools: [],
    limitsOneTask: false,
    isForModel: false,
    isCommand: true,
    body,
  };
}

/** `Release Notes` is `release-notes`. */
export function skillName(written: string): string {
  const words = written.normalize().toLowerCase();
  return words.match(/[\p{L}\p{N}_]+/gu)?.join('-') ?? '';
}

export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

function forkOf(mode: string, context: string): SkillText['fork'] {
  // Other agents give `mode` other meanings, such as `true`.
  if (mode === 'inline' || context === 'inline') return undefined;
  if (context === 'full' || context === 'recent' || context === 'none') return context;
  if (context && context !== 'fork')
    throw new PhrasedError(msg`"context" must be full, recent or none`);
  return mode === 'fork' || context ? 'none' : undefined;
}

export async function decodeSkill(bytes: Buffer): Promise<string> {
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  const [{ detect }, { default: iconv }] = await Promise.all([
    import('jschardet'),
    import('iconv-lite'),
  ]);
  const encoding = detect(bytes).encoding ?? '';
  if (!iconv.encodingExists(encoding)) throw new PhrasedError(msg`it is not text`);
  return iconv.decode(bytes, encoding);
}

/** For the lists that people see. */
export function briefOf({ label, description }: Skill): Words {
  return label ?? clipped(description, LONGEST_BRIEF);
}
