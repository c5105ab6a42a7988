// Code, projects and conversations of the sizes that real work has.
import { assistant, exchange, user } from '../../features/history/support';

const ENTRIES_PER_COMPACTION = 500;
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Before the day on which the sidebar counts a session's lines, for which it loads the log. */
export const LAST_WEEK = Date.now() - 7 * 86_400_000;

export const codeLine = (number) =>
  `export const price${number} = (cart) => total(cart.items, 'EUR') * ${number}; // gross\n`;
export const code = (lines) => range(lines, codeLine).join('');
export const pathOf = (index) => `src/part-${index % 50}/file-${index}.ts`;

export const projectOf = (files, lines = 40) =>
  Object.fromEntries(range(files, (index) => [pathOf(index), `// ${index}\n${code(lines)}`]));

function turn(number) {
  const path = pathOf(number);
  const lines = [`-${codeLine(1).trim()}`, `+${codeLine(2).trim()}`];
  const hunks = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines }];
  const view = { type: 'diff', path, hunks, added: 1, removed: 1 };
  const edit = { path, old_string: codeLine(1), new_string: codeLine(2) };
  return [
    user(`The total in ${path} is wrong for a cart with a discount. Mend it, and run the tests.`),
    ...exchange('read', { path }, code(40)),
    ...exchange('edit', edit, `Updated ${path}`, { view }),
    ...exchange('bash', { command: 'npm test' }, 'ok - adds up a cart\n'.repeat(20)),
    assistant(
      `The discount was taken off **twice**.\n\n- \`total\` has it already\n- the tests pass\n\n\`\`\`ts\n${code(4)}\`\`\``,
    ),
    { type: 'run_end', cause: 'done' },
  ];
}

/** Turns of reading, editing and testing, compacted as a window of 128k would have them. */
export function conversationOf(length, lastWords) {
  const summary = 'Discounts were mended in many files. '.repeat(50);
  const content = [{ type: 'text', text: summary, hidden: true }];
  const sizes = { tokensBefore: 100_000, tokensAfter: 3000 };
  const bodies = [];
  for (let number = 0, compacted = 0; bodies.length < length; number++) {
    if (bodies.length - compacted > ENTRIES_PER_COMPACTION)
      compacted = bodies.push({ type: 'compaction', kept: 8, content, summary, ...sizes });
    bodies.push(...turn(number));
  }
  return [...bodies, user('Is that all?'), assistant(lastWords)];
}
