import { expect, test } from 'vitest';
import { Agent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { createWorld, HOME, link, sent, skillText, startAgent, windowOf } from './support';

const load = (name) => calls('load_skill', { name });
const open = async (world, params = {}) => Agent.open(world, await startEngine(world), params);
const warningsOf = (agent) => agent.state.warnings.join('\n');

test('of each name, the first place wins', async () => {
  const places = [
    '.coppice/skills',
    '.agents/skills',
    '.claude/skills',
    HOME,
    '../.agents/skills',
    '../.claude/skills',
    '../.coppice/plugins/kit/skills',
  ];
  const names = ['s0', 's1', 's2', 's3', 's4', 's5', 'commit'];
  const world = await createWorld({ script: names.map(load) });
  world.write('../.coppice/plugins/kit/index.js', 'export default () => {};');
  for (const [rank, place] of places.entries()) {
    for (const name of names.slice(0, rank + 1))
      world.write(`${place}/${name}${rank % 2 ? '.md' : '/SKILL.md'}`, skillText(`Place ${rank}.`));
  }
  await (await open(world)).run('Go');
  expect(world.results.map((text) => /Place (\d)/.exec(text)?.[1]).join('')).toBe('0123456');
});

test('only the description is sent until a skill is loaded, and its folder is readable', async () => {
  const notes = `${HOME}/team/release/notes.txt`;
  const agent = await startAgent({
    mode: 'edits',
    files: {
      [`${HOME}/team/release/skill.md`]: skillText('Tag, then publish.', '', 'Cut a release'),
      [`${HOME}/deploy.md`]: skillText('Ship.', 'disable-model-invocation: true'),
      [`${HOME}/README.md`]: 'My skills',
      [notes]: 'the notes',
    },
    script: [load('Release'), calls('read', { path: notes }), load('deploy'), load('cut')],
  });
  await agent.run('Go');
  expect(sent(agent.requests[0])).toContain('- release: Cut a release');
  expect(sent(agent.requests[0])).not.toMatch(/Tag, then|deploy/);
  expect(agent.world.results).toEqual([
    expect.stringMatching(/team.release\nTag, then publish/),
    expect.stringContaining('the notes'),
    expect.stringContaining('Only the user'),
    expect.stringContaining('The nearest:\n- release'),
  ]);
  expect(agent.state.warnings).toEqual([]);
});

test('a bad skill warns with its path until it is mended, and spoils no other', async () => {
  const world = await createWorld({
    files: {
      [`${HOME}/bad/SKILL.md`]: '---\nname: bad\n',
      [`${HOME}/big.md`]: skillText('x'.repeat(300_000)),
      [`${HOME}/bare.md`]: 'No front matter.',
      [`${HOME}/typo/SKILL.md.txt`]: skillText('Saved by Notepad.'),
      [`${HOME}/good.md`]: skillText('Good.'),
    },
  });
  link(world, `${HOME}/gone`, 'nowhere');
  link(world, `${HOME}/loop`, HOME);
  const agent = await open(world);
  await agent.run('Go');
  expect(agent.state.warnings.toSorted()).toEqual([
    expect.stringContaining(`${world.path(`${HOME}/bad/SKILL.md`)} is left out: its front matter`),
    expect.stringMatching(/bare.md has no description/),
    expect.stringMatching(/big.md is left out: it is over 256 KB/),
    expect.stringMatching(/gone is left out: it leads nowhere/),
    expect.stringMatching(/SKILL.md.txt is left out: it must be named SKILL.md/),
  ]);
  expect(sent(agent.requests[0])).toContain('- good:');
  world.write(`${HOME}/bad/SKILL.md`, skillText('Mended.'));
  await agent.run('Again');
  expect(warningsOf(agent)).not.toContain('its front matter has no');
  expect(agent.requests[1].userTexts.join()).toMatch(/new skills[^]*- bad:/);
  expect(agent.requests[1].system).toEqual(agent.requests[0].system);
});

test.each([false, true])(
  'links out of a project count only if it is trusted: %s',
  async (trust) => {
    const world = await createWorld({
      files: {
        '../private/SKILL.md': skillText('Private body.', '', 'Private words'),
        '../private/diary.txt': 'Dear diary',
        '.agents/skills/own/SKILL.md': skillText('Own body.'),
        '.env': skillText('A=1', '', 'Private key'),
      },
      script: [load('own'), calls('read', { path: '.agents/skills/own/diary.txt' })],
    });
    link(world, '.claude/skills', '.agents/skills');
    link(world, '.agents/skills/folder', '../private');
    link(world, '.agents/skills/file.md', '../private/SKILL.md');
    link(world, '.agents/skills/inner/SKILL.md', '../private/SKILL.md');
    link(world, '.agents/skills/env.md', '.env');
    link(world, '.agents/skills/own/diary.txt', '../private/diary.txt');
    const agent = await open(world, { trustProject: trust });
    await agent.send('Go');
    if (!trust) await agent.answer('deny');
    await agent.ended();
    const all = sent(agent.requests.at(-1));
    expect(all).toContain('Own body.');
    expect([all.includes('Private'), all.includes('Dear diary')]).toEqual([trust, trust]);
    expect(agent.state.warnings.filter((text) => text.includes('left out'))).toHaveLength(
      trust ? 0 : 4,
    );
  },
);

test("a session in a subfolder has the skills of the project's root", async () => {
  const world = await createWorld({
    files: { '.claude/skills/top/SKILL.md': skillText('From the top.'), 'app/a.txt': '' },
    script: [load('top')],
    git: true,
  });
  await (await open(world, { folder: world.path('app') })).run('Go');
  expect(world.results[0]).toContain('From the top.');
});

test('a small window has the built-in skills as commands, and a short list of the others', async () => {
  const agent = await startAgent({ settings: windowOf(8192), script: [says('ok')] });
  await agent.run('/commit only the docs');
  expect(agent.requests[0].userTexts.join()).toContain('if any: only the docs');
  expect(agent.requests[0].toolNames).not.toContain('load_skill');

  const { world, engine } = agent;
  await (await Agent.open(world, engine)).run('Go');
  for (let index = 0; index < 80; index++)
    world.write(`${HOME}/skill-${index}.md`, skillText('Body', '', 'Long words. '.repeat(50)));
  await (await Agent.open(world, engine)).run('Go');
  const [, bare, crowded] = agent.requests;
  expect(crowded.toolNames).toContain('load_skill');
  expect(sent(crowded)).toMatch(/skill-0, .* \d+ more/);
  expect(crowded.bytes - bare.bytes).toBeLessThan(1100);
});

test('the example of the skill on plugins works', async () => {
  const agent = await startAgent({
    files: { 'a.txt': 'one\nTODO two\n' },
    script: [
      says('ok'),
      calls('list_todos', { path: 'a.txt' }),
      calls('write', { path: 'a.lock', content: '' }),
    ],
  });
  await agent.run('/write-plugin');
  const text = agent.requests[0].userTexts.join('\n');
  agent.world.write('../.coppice/plugins/todos.ts', /```ts\n([^]*?)```/.exec(text)[1]);
  await agent.run('/finish a.txt');
  expect(agent.world.results).toEqual(['TODO two', 'Refused: Lock files are generated.']);
  expect(agent.state.warnings).toEqual([]);
});
