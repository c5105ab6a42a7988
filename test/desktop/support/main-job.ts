import { sandboxWorks } from '../../support/sandbox-works';
import { calls, FAILING_PROJECT, FIX } from '../../support/world';
import { expect } from './app';

/** What `launch` needs for the main job: no project yet, and the default sandbox. */
export const MAIN_JOB = {
  args: [],
  files: FAILING_PROJECT,
  settings: { sandbox: {} },
  script: [calls('grep', { pattern: 'Adds two' }), ...FIX],
};

export async function doMainJob(app) {
  const { window, world } = app;
  await app.drop(world.project);
  await window.send('Fix the failing test');
  // In the sandbox, the command runs unasked.
  if (!sandboxWorks) await window.button('Allow').click();
  await expect(window.log).toContainText('Fixed: sum subtracted.');
  expect(world.results).toEqual(
    ['sum.js', 'a - b', 'sum.js', '1 passed'].map((words) => expect.stringContaining(words)),
  );
  await expect(window.changes).toContainText('return a + b;');
  await window.type('node check.js');
  await expect(window.screen).toContainText('1 passed');
}
