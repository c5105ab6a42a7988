import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';

test("a removed worktree's plugins and watchers go when its last session does", async () => {
  const world = await createWorld({ files: { 'a.txt': 'a\n' } });
  const open = new Set();
  const counter = (api) => {
    open.add(api.cwd);
    api.onClose(() => open.delete(api.cwd));
  };
  const engine = await startEngine(world, { counter });
  const call = (name) => engine.connect().call(name, { folder: world.project, name: 'brief' });
  const watchers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap');
  const before = watchers();
  await call('worktree/create');
  const { folder } = await call('worktree/ready');
  const agent = await Agent.open(world, engine, { folder });
  await agent.run('Hello');
  await call('worktree/remove');
  expect(open).toContain(folder);
  await agent.call('history/delete');
  expect(open).not.toContain(folder);
  await expect.poll(watchers).toEqual(before);
});
