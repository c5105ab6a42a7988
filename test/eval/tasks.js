// Reads tasks/NAME.txt. After its `key: value` lines come sections, each under a line `-- TITLE --`:
//   prompt          what the user asks for
//   file PATH       a file of the repository
//   hidden          the test, as toolchains.js frames it for the language
//   solution PATH   the reference: a whole file, or replacements as `<<<<`, old, `====`, new, `>>>>`
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LANGUAGES } from './toolchains.js';

export const DIFFICULTIES = ['easy', 'medium', 'hard'];
export const SETS = ['tuning', 'held-out'];

const FOLDER = join(import.meta.dirname, 'tasks');
const REPLACEMENT = /^<<<<\n(.*?)^====\n(.*?)^>>>>$/gms;

/** The easiest first. `names` may hold whole names or their beginnings, such as `go-`. */
export function pickTasks({ names = [], difficulties = DIFFICULTIES, set } = {}) {
  const all = readdirSync(FOLDER).toSorted().map(readTask);
  const unknown = names.find((start) => !all.some(({ name }) => name.startsWith(start)));
  if (unknown) throw new Error(`No task is named ${unknown}. --list shows them.`);
  const picked = all
    .filter(({ name }) => names.length === 0 || names.some((start) => name.startsWith(start)))
    .filter((task) => difficulties.includes(task.difficulty) && (!set || task.set === set));
  if (picked.length === 0) throw new Error('No task fits all of these flags. --list shows them.');
  const rank = ({ difficulty }) => DIFFICULTIES.indexOf(difficulty);
  return picked.toSorted((one, other) => rank(one) - rank(other));
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

function readTask(file) {
  const [head, ...rest] = readFileSync(join(FOLDER, file), 'utf8').split(/^-- (.+) --\r?\n/m);
  const { language, difficulty, set, project } = Object.fromEntries(
    [...head.matchAll(/^(\w+): (.+)$/gm)].map(([, key, value]) => [key, value]),
  );
  const task = { name: basename(file, '.txt'), language, difficulty, set, project, solution: {} };
  if (!LANGUAGES[language] || !DIFFICULTIES.includes(difficulty) || !SETS.includes(set) || !project)
    throw new Error(`${file} needs a language, a difficulty, a set and a project.`);
  task.files = LANGUAGES[language].scaffold(project);
  while (rest.length > 0) {
    const [title, text] = rest.splice(0, 2);
    const [kind, path] = title.split(' ');
    if (kind === 'prompt' || kind === 'hidden') task[kind] = text.trim();
    else if (kind === 'file') task.files[path] = text;
    else if (kind === 'solution') task.solution[path] = solved(task.files[path], text, file);
    else throw new Error(`${file} has an unknown section: ${title}`);
  }
  return task;
}

function solved(original, solution, file) {
  if (!solution.startsWith('<<<<')) return solution;
  return [...solution.matchAll(REPLACEMENT)].reduce((text, [, old, replacement]) => {
    const around = text.split(old);
    if (around.length !== 2) throw new Error(`In ${file}, this must occur exactly once:\n${old}`);
    return around.join(replacement);
  }, original);
}
