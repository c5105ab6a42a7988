import { describe, expect, test } from 'vitest';
import { Agent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { HOME, sent, skillText, startAgent } from './support';

const load = (name, more = {}) => calls('load_skill', { name, ...more });
const write = (path) => calls('write', { path, content: 'x' });
const bash = (command) => calls('bash', { command });
const saysWords = (length) => says(Array.from({ length }, (_, index) => `w${index}`).join(' '));
const noticesOf = (agent) =>
  agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text);

describe('commands', () => {
  test('send the file as it is now, and show only what was typed', async () => {
    const agent = await startAgent({ files: { [`${HOME}/fix.md`]: skillText('Old $ARGUMENTS.') } });
    await agent.run('/fix bug 7');
    agent.world.write(`${HOME}/fix.md`, skillText('New $ARGUMENTS.'));
    await agent.run('/skill:fix bug 8');
    expect(sent(agent.requests[1])).toMatch(/Old bug 7\..*New bug 8\./);
    expect(agent.rows.filter(({ kind }) => kind === 'user').map(({ text }) => text)).toEqual([
      '/fix bug 7',
      '/skill:fix bug 8',
    ]);
    agent.world.write(`${HOME}/fix.md`, '---\nspoilt');
    await expect(agent.send('/fix')).rejects.toThrow(/fix.md is left out/);
  });

  test.each([
    [HOME, true],
    ['.claude/skills', false],
  ])('those of %s replace built-in ones: %s', async (folder, replaces) => {
    const files = Object.fromEntries(
      ['context', 'commit', 'fresh'].map((name) => [
        `${folder}/${name}.md`,
        skillText(`My ${name}.`),
      ]),
    );
    const agent = await startAgent({ files });
    for (const line of ['/fresh', '/commit', '/context']) await agent.run(line);
    const has = (text) => sent(agent.requests.at(-1)).includes(text);
    expect(['My fresh.', 'My commit.', 'My context.'].map(has)).toEqual([true, replaces, replaces]);
    await agent.run('/skill:context');
    expect(has('My context.')).toBe(true);
  });

  test('start nothing if a guard refuses the message', async () => {
    const agent = await startAgent({
      files: { [`${HOME}/look.md`]: skillText('Look.', 'tools: read') },
      plugins: {
        gate: (api) =>
          api.on('user_prompt', ({ content }) =>
            content[0].text === '/look' ? { deny: 'no' } : {},
          ),
      },
      script: [write('a.txt')],
    });
    expect(await agent.run('/look')).toMatchObject({ cause: 'stopped' });
    await agent.run('Do not /look');
    expect(agent.world.has('a.txt')).toBe(true);
  });

  test('/skill lists, describes and reloads', async () => {
    const agent = await startAgent();
    agent.world.write(`${HOME}/test.md`, skillText('Mine.', 'context: recent\ntools: read'));
    expect((await agent.send('/skill reload')).view.text).toBe('Found 4 skills.');
    expect((await agent.send('/skill')).view.rows).toEqual([
      ['/test', 'Does a thing (user)'],
      ...['/commit', '/review', '/write-plugin'].map((name) => [
        name,
        expect.stringContaining('(built-in)'),
      ]),
    ]);
    expect(Object.fromEntries((await agent.send('/skill info test')).view.rows)).toMatchObject({
      File: agent.world.path(`${HOME}/test.md`),
      Runs: 'In a subagent, with the latest messages',
      Tools: 'read',
      Hides: 'built-in',
    });
    const { items } = await agent.call('session/complete', { text: '/skill info wri' });
    expect(items.map(({ value }) => value)).toEqual(['info write-plugin']);
    await expect(agent.send('/skill info nothing')).rejects.toThrow('no skill "nothing"');
  });
});

describe('a list of tools', () => {
  const files = {
    [`${HOME}/first.md`]: skillText('First body.', 'allowed-tools: Write, Bash(touch:*)'),
    [`${HOME}/second.md`]: skillText('Second body.', 'tools: [bash, read]'),
  };

  test('narrows, meets others, and ends with /skill off', async () => {
    const steps = [load('first'), write('a'), load('second'), write('b'), bash('mkdir c')];
    const script = [...steps, bash('touch d'), says('ok'), write('e')];
    const agent = await startAgent({ files, script });
    await agent.run('Go');
    expect(agent.world.results[3]).toContain('The skill second allows only bash, read.');
    expect(agent.state.statusItems).toEqual(['Tools limited by first, second']);
    await agent.send('/skill off second');
    await agent.run('On');
    expect([...'abcde'].filter((name) => agent.world.has(name))).toEqual([...'ade']);
  });

  test('under allowed-tools ends with the next message', async () => {
    const script = [load('first'), bash('mkdir a'), says('ok'), bash('mkdir b')];
    const agent = await startAgent({ files, script });
    for (const text of ['Go', 'On']) await agent.run(text);
    expect([agent.world.has('a'), agent.world.has('b'), agent.state.statusItems]).toEqual([
      false,
      true,
      [],
    ]);
  });

  test('allows nothing that the mode would ask about', async () => {
    const agent = await startAgent({ files, mode: 'review', script: [write('a')] });
    await agent.send('/first');
    expect(await agent.approval()).toMatchObject({ tool: 'write' });
  });

  test('and the text outlast a compaction and a restart, but not /clear', async () => {
    const filler = saysWords(15_000);
    const script = [load('second'), filler, says('ok'), says('Summary.'), write('a'), says('ok')];
    const agent = await startAgent({ files, script: [...script, write('b')] });
    for (const line of ['Go', 'More', '/compact']) await agent.run(line);
    await agent.engine.close();
    const { world } = agent;
    const engine = await startEngine(world);
    const resumed = await Agent.open(world, engine, { resume: agent.id });
    await resumed.run('On');
    expect(agent.requests.at(-1).userTexts.join()).toMatch(/Summary\.[^]*Second body\./);
    expect(world.results).toEqual([expect.stringContaining('allows only')]);
    expect(resumed.state.statusItems).toEqual(['Tools limited by second']);
    expect((await resumed.send('/clear')).action).toEqual({ type: 'new_session' });
    await (await Agent.open(world, engine)).run('Go');
    expect([world.has('a'), world.has('b')]).toEqual([false, true]);
  });

  test('a text that has left the conversation comes back', async () => {
    const forget = (api) =>
      api.on('tool_result', ({ name }) =>
        name === 'load_skill' ? { result: { content: [{ type: 'text', text: 'cleared' }] } } : {},
      );
    const script = [load('second'), bash('true')];
    const agent = await startAgent({ files, plugins: { forget }, script });
    await agent.run('Go');
    expect(sent(agent.requests.at(-1)).match(/Second body/g)).toHaveLength(1);
  });
});

describe('a forked skill', () => {
  const audit = (fields) => ({ [`${HOME}/audit.md`]: skillText('Audit $ARGUMENTS.', fields) });

  test.each([
    ['full', [true, true]],
    ['recent', [false, true]],
    ['none', [false, false]],
  ])('with %s context reports to the window and the conversation', async (context, seen) => {
    const script = [saysWords(3500), says('Later reply'), says('Two faults.')];
    const agent = await startAgent({ files: audit(`mode: fork\ncontext: ${context}`), script });
    for (const line of ['Early words', 'Then', '/audit the till']) await agent.run(line);
    const child = sent(agent.requests[2]);
    expect(child).toContain('Audit the till.');
    expect([child.includes('Early words'), child.includes('Later reply')]).toEqual(seen);
    expect(noticesOf(agent)).toEqual(['The skill audit is done. Its report:\nTwo faults.']);
    expect(sent(agent.requests.at(-1))).toContain('Two faults.');
    expect(sent(agent.requests.at(-1))).not.toContain('Audit the till.');
  });

  test('narrows only its subagent', async () => {
    const agent = await startAgent({
      files: audit('context: fork\nallowed-tools: Read Bash(touch:*)'),
      script: [
        load('audit', { arguments: 'all' }),
        ...[bash('mkdir a'), bash('touch b'), says('Found it.')],
        write('c'),
      ],
    });
    await agent.run('Go');
    expect(agent.requests[1].toolNames).toEqual(['read', 'bash', 'load_skill']);
    expect([...'abc'].filter((name) => agent.world.has(name))).toEqual([...'bc']);
    expect(agent.world.results[0]).toContain('Found it.');
  });

  test("is bound by its parent's skills", async () => {
    const agent = await startAgent({
      files: { ...audit('context: fork'), [`${HOME}/look.md`]: skillText('Look.', 'tools: read') },
      script: [load('look'), load('audit'), write('a')],
    });
    await agent.run('Go');
    expect(agent.requests[3].toolResults[0].text).toContain('The skill look allows only');
  });

  test('shows that it works, and keeps its findings when it is stopped', async () => {
    const script = [{ text: 'One so far.', ...bash('true') }, { hang: true }];
    const agent = await startAgent({ files: audit('context: fork'), script });
    await agent.send('/audit');
    await expect.poll(() => agent.requests.length).toBe(2);
    expect(agent.state).toMatchObject({
      status: 'working',
      statusItems: ['Running the skill audit'],
    });
    await agent.call('session/stop');
    expect(await agent.ended()).toEqual({ cause: 'aborted' });
    await expect.poll(() => noticesOf(agent).join()).toMatch(/was stopped.*\nOne so far/);
    expect(agent.state.statusItems).toEqual([]);
    await agent.run('What did it find?');
    expect(sent(agent.requests[2])).toContain('One so far.');
  });
});
