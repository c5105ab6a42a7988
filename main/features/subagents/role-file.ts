// A role is Markdown with front matter, as other agents have it too.
import { modeNamed, MODES, type Mode } from '../../core/permissions';
import { FrontMatter } from '../../core/text/front-matter';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { entriesIn } from '../../core/text/tool-list';

export interface Role {
  name: string;
  description: string;
  /** Added to the system prompt. */
  instructions: string;
  tools?: string[];
  disallowedTools?: string[];
  /** `provider/model`, or the model's id alone. */
  model?: string;
  maxTurns?: number;
  permissionMode?: Mode;
  background?: boolean;
  isolation?: 'worktree';
  /** It has hooks of its own for Claude Code, which do not run here. */
  hasHooks?: true;
  origin: 'project' | 'user' | 'plugin' | 'built-in';
  /** The role comes with a project that is not trusted. */
  isUntrusted?: boolean;
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,63}$/u;
const MOST_TURNS = 10_000;
const ANY_MODE = msg`one of ${MODES.join(', ')}`;
/** Another agent's names for its own models, which say nothing about the providers here. */
const PARENTS_MODEL = /^(|inherit|default|sonnet|opus|haiku)$/i;

/** Claude Code's modes that run nothing unasked, beside `default`. */
const ASKING_MODE = /^(dontask|manual)$/;

export const roleName = (written: string) => written.toLowerCase().replaceAll(' ', '-');

/** Throws the reason, as a clause. */
export async function parseRole(text: string, fileName: string): Promise<Omit<Role, 'origin'>> {
  const matter = new FrontMatter(text);
  // A name such as "UI/UX Designer" is a title, and the file's name will do.
  const name = [await matter.word('name'), fileName].map(roleName).find((each) => NAME.test(each));
  if (!name) throw new PhrasedError(msg`its name is not up to 64 letters, digits, - and _`);
  const description = await matter.text('description');
  if (!description) throw new PhrasedError(msg`it has no description in its front matter`);
  const model = (await matter.text('model')).replace(/(^| )#.*/, '');
  return {
    name,
    description,
    instructions: matter.body,
    hasHooks: matter.names.includes('hooks') || undefined,
    tools: await toolsIn(matter, 'tools'),
    disallowedTools: await toolsIn(matter, 'disallowedTools'),
    model: PARENTS_MODEL.test(model) ? undefined : model,
    maxTurns: await field(matter, 'maxTurns', msg`a number from 1 to ${MOST_TURNS}`, (word) =>
      /^[1-9]\d*$/.test(word) && Number(word) <= MOST_TURNS ? Number(word) : undefined,
    ),
    permissionMode: await field(matter, 'permissionMode', ANY_MODE, (word) =>
      ASKING_MODE.test(word) ? 'review' : modeNamed(word),
    ),
    background: await field(matter, 'background', msg`true or false`, (word) =>
      /^(true|yes|false|no)$/.test(word) ? /^[ty]/.test(word) : undefined,
    ),
    isolation: await field(matter, 'isolation', '"worktree"', (word) =>
      word === 'worktree' ? word : undefined,
    ),
  };
}

/** An empty list means none. A missing one sets no limit. */
async function toolsIn(matter: FrontMatter, key: string): Promise<string[] | undefined> {
  const items = await matter.list(key);
  return items.length === 1 && items[0] === '' ? undefined : items.flatMap(entriesIn);
}

async function field<Value>(
  matter: FrontMatter,
  key: string,
  expected: Words,
  read: (word: string) => Value | undefined,
): Promise<Value | undefined> {
  const word = await matter.word(key);
  if (word === '' || word === 'none') return undefined;
  const value = read(word);
  if (value === undefined)
    throw new PhrasedError(msg`its "${key}" is "${word}", and not ${expected}`);
  return value;
}
