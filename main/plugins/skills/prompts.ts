// What the model is told of skills.
import { clipped, type Skill } from './skill';

const SMALL_WINDOW = 16_384;
/** About two in a hundred of the window's tokens. */
const LIST_BYTES_PER_TOKEN = 0.08;
const LIST_BYTES = { least: 300, most: 16_000 };
const DESCRIPTION_LENGTHS = [1024, 400, 250, 160, 100, 60, 40];
const PLACEHOLDER = /\$ARGUMENTS(?:\[(\d+)\]|\b)|\$\{(?:CLAUDE_)?SKILL_DIR\}|\{baseDir\}/g;

export const LIST_HEADING =
  'When a task fits a skill, call load_skill first and follow it. Skills:';

/** In a small window, the built-in skills are not worth their room. */
export function offered(skills: Iterable<Skill>, window = 0): Skill[] {
  const isRoomy = window > SMALL_WINDOW;
  return [...skills].filter((skill) => skill.isForModel && (isRoomy || skill.path));
}

export function listBytes(window = 0): number {
  return Math.min(LIST_BYTES.most, Math.max(LIST_BYTES.least, window * LIST_BYTES_PER_TOKEN));
}

/** Descriptions are shortened to fit, then left out, and then the last names are. */
export function listOf(skills: Pick<Skill, 'name' | 'description'>[], bytes: number): string {
  for (const length of DESCRIPTION_LENGTHS) {
    const lines = skills.map(
      ({ name, description }) => `- ${name}: ${clipped(description, length)}`,
    );
    if (Buffer.byteLength(lines.join('\n')) <= bytes) return lines.join('\n');
  }
  const rest = (count: number) => `${count} more (load_skill with keywords finds them)`;
  let left = bytes - rest(skills.length).length;
  const names = skills
    .map(({ name }) => name)
    .filter((name) => (left -= Buffer.byteLength(name) + 2) >= 0);
  const more = skills.length - names.length;
  return [...names, ...(more > 0 ? [rest(more)] : [])].join(', ');
}

export function openingTag(name: string): string {
  return `<skill name="${name}">`;
}

/** Quotes keep words together. */
export function wordsIn(argument: string): string[] {
  return [...argument.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
}

export function instructionsOf(skill: Skill, argument: string): string {
  const { name, body, folder, tools } = skill;
  const words = wordsIn(argument);
  // In one pass, so that nothing in the user's words is taken for a placeholder.
  const filled = body.replace(PLACEHOLDER, (placeholder, index: string | undefined) => {
    if (!placeholder.startsWith('$ARGUMENTS')) return folder ?? placeholder;
    return index === undefined ? argument : (words[Number(index)] ?? '');
  });
  return [
    openingTag(name),
    folder && `Its files, and its relative paths, are in ${folder}`,
    tools.length > 0 &&
      `It allows only these tools${skill.limitsOneTask ? ", until the user's next message" : ''}: ${tools.join(', ')}`,
    filled,
    argument && !/\$ARGUMENTS\b/.test(body) && `\nArguments: ${argument}`,
    '</skill>',
  ]
    .filter(Boolean)
    .join('\n');
}

/** For text that goes inside a note, and must not be able to end it. */
export function quoted(text: string): string {
  return text.replace(/<(?=\/?note>)/gi, '&lt;');
}
