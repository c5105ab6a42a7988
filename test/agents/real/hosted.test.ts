import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { undo } from '../../support/undo';
import { calls, says } from '../../support/world';
import { installAgents, INSTALLED, scriptOf, TOOLS } from './support';

/** The command lines of the processes that carry the worktree's mark. */
function processesIn(folder) {
  const read = (pid, file) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc')
    .filter((pid) => read(pid, 'environ').includes(`COPPICE_WORKTREE=${folder}\0`))
    .map((pid) => read(pid, 'cmdline'));
}

describe.runIf(INSTALLED)('the real', { timeout: 600_000 }, () => {
  test.each(Object.entries(TOOLS))(
    '%s edits, asks, stops, resumes, is undone and lands',
    async (name, { edit, run }) => {
      const steps = [];
      const world = await createWorld({
        files: { 'a.txt': 'old\n' },
        settings: {
          permissions: { deny: ['bash(touch denied*)'] },
          worktree: { check: 'grep -q new a.txt' },
        },
        script: scriptOf(steps),
      });
      installAgents(world);
      const engine = await startEngine(world);
      const worktree = await engine
        .connect()
        .call('worktree/create', { folder: world.project, name: 'w' });
      const { folder } = worktree;
      const at = (file) => join(folder, file);
      const asked = () =>
        JSON.stringify(world.model.requests.findLast(({ toolNames }) => toolNames.length > 3).body);
      const first = await Agent.open(world, engine, {
        folder,
        agent: name,
        choices: { mode: 'review' },
      });

      steps.push(
        ...edit(at('a.txt'), 'old', 'new'),
        run('echo printed | tee b.txt'),
        says('Edited.'),
      );
      await first.send('Begin with the heron');
      expect(await first.approval()).toMatchObject({
        summary: 'a.txt',
        preview: { type: 'diff', added: 1 },
      });
      expect(readFileSync(at('a.txt'), 'utf8')).toBe('old\n');
      await first.answer('allow');
      await expect.poll(() => first.state.approvals[0]?.summary).toBe('echo printed | tee b.txt');
      await first.answer('allow');
      expect(await first.ended()).toEqual({ cause: 'done' });
      expect(first.rows.slice(-3)).toMatchObject([
        { tool: 'edit', outcome: { view: { path: 'a.txt', added: 1, removed: 1 } } },
        { tool: 'bash', outcome: { text: expect.stringContaining('printed') } },
        { kind: 'text', text: 'Edited.' },
      ]);
      expect(first.state.usage.input).toBeGreaterThan(0);
      expect(first.state.contextWindow).toBeGreaterThan(0);
      expect(first.state.hosted.options.map(({ id }) => id)).toEqual(
        expect.arrayContaining(['model', 'mode']),
      );

      steps.push(run('touch denied'), says('Did without.'));
      expect(await first.run('Try what is denied')).toEqual({ cause: 'done' });
      expect([existsSync(at('denied')), first.rows.at(-1).text]).toEqual([false, 'Did without.']);

      steps.push(run('while true; do echo x >> busy.txt; sleep 0.1; done'));
      await first.send('Keep busy');
      await first.answer('allow');
      await expect.poll(() => existsSync(at('busy.txt'))).toBe(true);
      expect(processesIn(folder)).not.toEqual([]);
      await first.call('session/stop');
      expect([await first.ended(), processesIn(folder)]).toEqual([{ cause: 'aborted' }, []]);
      await undo(first);
      expect([existsSync(at('busy.txt')), existsSync(at('b.txt'))]).toEqual([false, true]);
      await engine.close();

      const later = await startEngine(world);
      const second = await Agent.open(world, later, { folder, latest: true });
      steps.push(...edit(at('a.txt'), 'new', 'newer'), says('Resumed.'));
      await second.send('Go on');
      // Codex forgets its mode, and would not ask.
      await second.answer('allow');
      expect(await second.ended()).toEqual({ cause: 'done' });
      expect(asked()).toMatch(/Begin with the heron.*Edited\..*took back changes in busy.txt/);
      expect(asked()).not.toContain('## The task');
      await undo(second);
      expect(readFileSync(at('a.txt'), 'utf8')).toBe('new\n');
      await later.close();

      expect(await world.run(['worktree', 'land', 'w'])).toMatchObject({ status: 0 });
      expect(world.git('ls-files').trim().split('\n')).toEqual(['a.txt', 'b.txt']);
      expect([world.read('a.txt'), processesIn(folder)]).toEqual(['new\n', []]);
    },
  );

  test('claude runs the hooks of a project once, and only if it is trusted, and heeds a read rule', async () => {
    const hooks = {
      SessionStart: [{ hooks: [{ type: 'command', command: 'echo SessionStart >> hooked' }] }],
    };
    for (const event of ['UserPromptSubmit', 'PreToolUse', 'Stop'])
      hooks[event] = [{ hooks: [{ type: 'command', command: `echo ${event} >> hooked` }] }];
    const steps = [];
    const world = await createWorld({
      files: { '.claude/settings.json': JSON.stringify({ hooks }), 'kept.txt': 'Hidden words' },
      settings: { permissions: { deny: ['read(kept.txt)'] } },
      script: scriptOf(steps),
    });
    installAgents(world);
    const args = ['-p', 'Read it', '--agent', 'claude'];
    expect([(await world.run(args)).status, world.has('hooked')]).toEqual([2, false]);
    steps.push(TOOLS.claude.edit(world.path('kept.txt'))[0], says('Refused.'));
    expect(await world.run([...args, '--trust-project'])).toMatchObject({
      status: 0,
      stdout: 'Refused.\n',
    });
    expect(world.read('hooked')).toBe('SessionStart\nUserPromptSubmit\nPreToolUse\nStop\n');
    expect(JSON.stringify(world.model.requests)).not.toContain('Hidden words');
  });

  test('claude stops at the budget of each run, and at the limit on requests', async () => {
    const world = await createWorld({
      settings: { permissions: { mode: 'auto' }, budget: { perRun: 1 } },
      script: ({ toolNames }) =>
        toolNames.length > 3
          ? { ...TOOLS.claude.run('echo x >> rounds'), usage: { input: 10, output: 20_000 } }
          : says('A title'),
    });
    installAgents(world);
    const rounds = () => world.read('rounds').length / 2;
    const agent = await Agent.open(world, await startEngine(world), { agent: 'claude' });
    const paused = { cause: 'stopped', error: expect.stringContaining('this run has cost $1.') };
    expect(await agent.run('Loop')).toEqual(paused);
    const first = rounds();
    expect(await agent.run('Loop on')).toEqual(paused);
    expect(rounds()).toBe(2 * first);
    const args = ['-p', 'Loop', '--agent', 'claude', '--max-turns', '1'];
    expect((await world.run(args)).stderr).toContain('Reached the limit');
    expect(rounds()).toBe(2 * first + 1);
  });

  test("opencode keeps its user's refusals, asks about what they allow, and starts no subagent", async () => {
    const permission = {
      '*': 'allow',
      bash: { 'touch *': 'allow', 'touch theirs': 'deny' },
      edit: 'deny',
      read: { '*.txt': 'deny' },
    };
    const { run } = TOOLS.opencode;
    const steps = [
      calls('read', { filePath: 'kept.txt' }),
      calls('write', { filePath: 'written', content: 'x' }),
      run('touch theirs'),
      run('touch fine'),
      run('touch ours'),
      calls('task', { description: 'Help', prompt: 'Help', subagent_type: 'general' }),
      run('touch last'),
    ];
    const world = await createWorld({
      files: {
        '../.config/opencode/opencode.json': JSON.stringify({ permission }),
        'kept.txt': 'Hidden words',
      },
      settings: { permissions: { mode: 'auto', deny: ['bash(touch ours*)'] } },
      script: (request) => scriptOf(steps)(request) ?? says('Over.'),
    });
    installAgents(world);
    expect(await world.run(['-p', 'Go', '--agent', 'opencode'])).toMatchObject({ status: 0 });
    expect(world.model.requests.flatMap(({ toolNames }) => toolNames)).not.toContain('task');
    expect(['written', 'theirs', 'fine', 'ours', 'last'].filter((name) => world.has(name))).toEqual(
      ['fine', 'last'],
    );
    expect(JSON.stringify(world.model.requests)).not.toContain('Hidden words');
  });

  test.each([
    ['claude', 'claude auth login'],
    ['codex', 'codex login'],
  ])('%s, signed out, has its command named', async (name, command) => {
    const world = await createWorld();
    installAgents(world);
    world.write('../.codex/config.toml', '');
    for (const key of ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', 'OPENAI_API_KEY'])
      delete world.environment[key];
    const { status, stderr } = await world.run(['-p', 'Hi', '--agent', name]);
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining(`try again: ${command}`)]);
  });
});
