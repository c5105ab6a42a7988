import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Jail } from './jail.js';
import { writeFiles } from './tasks.js';
import { LANGUAGES, toolchainOf } from './toolchains.js';

const TIMEOUT_MS = 120_000;

/** Runs the hidden test on a workspace, in a jail that shares nothing else with the agent's. */
export async function grade({ language, hidden, project }, workspace) {
  const jail = new Jail(toolchainOf(language), workspace);
  try {
    const mark = randomUUID();
    const folder = join(jail.folder, 'hidden');
    writeFiles(folder, LANGUAGES[language].hidden(hidden, mark, project));
    const options = { shown: { '/hidden': folder }, timeoutMs: TIMEOUT_MS };
    const { status, output } = await jail.run(LANGUAGES[language].grade, options);
    return { passed: status === 0 && output.includes(mark), output };
  } finally {
    jail.remove();
  }
}

/** The grades of the task as it is given, and of its reference solution. */
export async function verify(task) {
  const jail = new Jail({});
  try {
    writeFiles(jail.workspace, task.files);
    const untouched = await grade(task, jail.workspace);
    writeFiles(jail.workspace, task.solution);
    return { untouched, reference: await grade(task, jail.workspace) };
  } finally {
    jail.remove();
  }
}
