import { expect, test } from 'vitest';
import { calls, says } from '../support/world';
import { agentInWorktree } from './app/agents';
import { App, createBenchWorld, LONG, report } from './app/app';
import { projectOf } from './app/material';
import { descendantsOf, descriptorsOf, watchesOf } from './app/processes';

const SESSIONS = 100;
/** Enough to load all the code, and to fill the engine's cache of ten sessions. */
const WARM_UP = 15;

function script({ toolResults, toolNames }) {
  if (toolNames.length === 0) return undefined;
  return toolResults.length === 0
    ? calls('bash', { command: 'date +%N > notes.txt' })
    : says('Noted');
}

test('open and close 100 sessions and terminals', LONG, async () => {
  const world = await createBenchWorld({ files: projectOf(50), script });
  const app = await App.open(world);
  const folder = world.project;

  const until = (...sight) =>
    app.page.waitForFunction(
      ([selector, text]) =>
        [...document.querySelectorAll(selector)].some((each) => each.textContent.includes(text)),
      sight,
    );

  /** One in five has a worktree, which is removed afterwards. */
  async function round(number) {
    const name = number % 5 === 0 ? `work-${number}` : undefined;
    const params = { folder, choices: { mode: 'auto' } };
    const sessionId = name
      ? await agentInWorktree(app, name)
      : (await app.call('session/start', params)).sessionId;
    await app.call('session/send', { sessionId, text: `Note ${number}` });
    await until('nav [title]', `Note ${number}`);
    await app.sidebar.getByTitle(`Note ${number}`, { exact: true }).dispatchEvent('click');
    await until('[role=log]', `Note ${number}`);
    await until('[role=log]', 'Noted');
    const { id: terminalId } = await app.call('terminal/open', {
      sessionId,
      columns: 80,
      rows: 24,
    });
    await app.call('terminal/write', { terminalId, data: 'seq 1000; echo shown-$((1 + 1))\n' });
    await until('.xterm-rows', 'shown-2');
    await app.call('terminal/close', { terminalId });
    await expect
      .poll(() => app.call('history/archive', { sessionId, archived: true }).then(() => true))
      .toBe(true);
    if (name) await app.call('worktree/remove', { folder, name, discard: true });
    app.socket.messages.length = 0;
  }

  async function count() {
    await app.settled();
    const heaps = await app.heaps();
    const { nodes, jsEventListeners } = await app.devtools.send('Memory.getDOMCounters');
    return {
      "engine's heap, MB": heaps.engine,
      "window's heap, MB": heaps.window,
      'DOM nodes': nodes,
      'DOM listeners': jsEventListeners,
      watchers: watchesOf(app.pid),
      descriptors: descriptorsOf(app.pid),
      'child processes': descendantsOf(app.pid).length,
    };
  }

  let number = 0;
  while (number < WARM_UP) await round(number++);
  const before = await count();
  while (number < WARM_UP + SESSIONS) await round(number++);
  const after = await count();

  report('Before opening and closing 100 sessions and terminals', before);
  report('After', after);
  for (const [name, value] of Object.entries(after)) {
    // Compiled code and the list of sessions grow a little.
    const slack = /heap|DOM/.test(name) ? 1.15 : 1;
    expect.soft(value, name).toBeLessThanOrEqual(before[name] * slack);
  }
});
