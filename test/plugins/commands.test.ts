import { expect, test } from 'vitest';
import { startAgent } from '../support/agent';

test('the reports answer without the model', async () => {
  const agent = await startAgent();
  const text = async (command) => (await agent.send(command)).view.rows.flat().join(' ');
  for (const name of 'help model effort permission clear resume session status tools copy exit'.split(
    ' ',
  )) {
    expect(await text('/help')).toContain(`/${name}`);
  }
  expect(await text('/session')).toContain(agent.id);
  expect(await text('/status')).toContain('test/scripted');
  expect(await text('/tools')).toContain('grep');
  expect(agent.requests).toEqual([]);
});

test.each([
  ['/nope', 'no command /nope'],
  ['/effort huge', 'not one of off, low'],
  ['/model bare', 'PROVIDER/MODEL'],
  ['/model none/x', 'no provider "none"'],
  ['/copy', 'no reply'],
])('%s is refused with its reason', async (command, reason) => {
  const agent = await startAgent();
  await expect(agent.send(command)).rejects.toThrow(reason);
  expect(agent.requests).toEqual([]);
});

test.each(['/exit', '/quit'])('%s closes the app', async (command) => {
  expect((await (await startAgent()).send(command)).action).toEqual({ type: 'exit' });
});

test('a plugin is told no more of a session than its id, title and time', async () => {
  let api;
  const agent = await startAgent({ plugins: { nosy: (given) => void (api = given) } });
  await agent.run('Hello');
  expect(await api.experimental.listSessions()).toEqual([
    { id: agent.id, title: 'Hello', updatedAt: expect.any(Number) },
  ]);
});

test.each(['/usr/bin/env fails', ' /help'])('"%s" is a message', async (text) => {
  const agent = await startAgent();
  await agent.run(text);
  expect(agent.requests[0].userTexts).toEqual([text]);
});

test('a mention brings a file of the workspace, and nothing from outside it', async () => {
  const agent = await startAgent({ files: { 'my notes.txt': 'inside' } });
  await agent.run('See @"my notes.txt", @../.gitconfig and me@example.com');
  const sent = agent.requests[0].userTexts.join();
  expect(sent).toContain('1\tinside');
  expect(sent).not.toContain('[user]');
});
