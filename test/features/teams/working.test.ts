import { expect, test } from 'vitest';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { add, cast, CREATE, does, heardBy, mail, requestsOf, resultsOf, task } from './support';

const HANG = { hang: true };
const until = (read) => expect.poll(read, { interval: 10, timeout: 80_000 });
const write = (path, content = 'x') => ['write', { path, content }];

async function startTeam(parts, { params, ...options } = {}) {
  const world = await createWorld({ script: cast(parts), ...options });
  const engine = await startEngine(world);
  const lead = await Agent.open(world, engine, { choices: { mode: 'auto' }, ...params });
  const board = {};
  await lead.client.subscribe('teams', { folder: world.project }, ({ teams }) => {
    board.team = teams[0];
  });
  await lead.send('/team start Open the shop');
  const command = async (text) => (await lead.send(text)).view;
  return { world, engine, lead, board, command };
}

test('team tools are offered only once a team is wanted, and a team needs a repository', async () => {
  const agent = await startAgent({ git: false, script: [CREATE, says('No.'), CREATE] });
  const offered = () => agent.requests.at(-1).toolNames.filter((name) => name.startsWith('team'));
  await agent.run('Fix the steam engine');
  expect(offered()).toEqual([]);
  expect(agent.world.results[0]).toContain('There is no tool');
  await agent.run('Use a team for this');
  expect(offered()).toEqual(['team_create']);
  expect(agent.world.results[1]).toContain('not in a git repository');
  expect((await agent.send('/team')).view.text).toContain('no team');
  await expect(agent.send('/team explode')).rejects.toThrow('Use /team list');
});

test('a headless lead waits for a plan, approves it, lands the work and ends the team', async () => {
  const after = (text, step) => (request) => request.userTexts.at(-1).includes(text) && step;
  const steps = [
    () => CREATE,
    () => does(add('ada', { plan: true }), add('Ada')),
    after('ada has a plan', does(mail('ada', 'Smaller', 'plan_rejected'))),
    after('Small plan', does(mail('ada', '', 'plan_approved'))),
    after(
      'ada has finished',
      does(
        ['team_status', { member: 'ada' }],
        ['team_check', { member: 'ada' }],
        ['team_remove', { whole_team: true }],
        ['team_land', { member: 'ada' }],
        mail('ada', '', 'shutdown_request'),
      ),
    ),
    after('ada has shut down', does(['team_remove', { whole_team: true }])),
  ];
  const { world, lead } = await startTeam(
    {
      lead: (request) => (steps[0]?.(request) ? steps.shift()(request) : undefined),
      ada: [
        does(write('early.txt')),
        says('Big plan'),
        says('<proposed_plan>\nSmall plan\n</proposed_plan>'),
        does(write('price.txt', 'two'), ['bash', { command: 'echo hidden > secret.txt' }]),
        says('Priced.'),
        does(mail('lead', '', 'shutdown_approved')),
      ],
    },
    {
      params: { unattended: true },
      settings: {
        worktree: { check: 'grep two price.txt' },
        permissions: { deny: ['read(secret.txt)'] },
      },
    },
  );
  await until(() => lead.state.status).toBe('done');
  const [, , twice, , , diff, check, refused, landed, , deleted] = resultsOf(world, 'lead');
  expect(twice).toContain('is taken');
  expect(requestsOf(world, 'lead').at(-1).userTexts.join()).not.toContain('proposed_plan');

  expect(diff).toMatch(/\+two[^]*Not shown: 1 of 2/);
  expect(diff).not.toContain('hidden');
  expect(check).toContain('passed');
  expect(refused).toContain('ada has work that has not landed: price.txt');
  expect(landed).toContain('Landed on main, after grep');
  expect(deleted).toContain('shop is deleted');
  expect(lead.events.filter(({ type }) => type === 'run_end')).toHaveLength(1);
  expect([world.read('price.txt'), world.has('early.txt')]).toEqual(['two', false]);
  expect(world.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
  expect(requestsOf(world, 'ada')[0].toolNames.filter((name) => /^(team|task)/.test(name))).toEqual(
    ['team_task', 'team_send', 'team_status'],
  );
});

test('agents that keep talking are paused, and go on with no mail lost when the user says so', async () => {
  let [rounds, isTalking] = [0, true];
  const opening = [CREATE, does(add('ada'))];
  const heard = new Set();
  const { world, lead, board, command } = await startTeam(
    {
      lead({ userTexts }) {
        const isNew = !heard.has(userTexts.length) && userTexts.at(-1).includes('ada has finished');
        heard.add(userTexts.length);
        return (
          opening.shift() ??
          (isNew && isTalking ? does(mail('ada', `Again ${++rounds}`)) : undefined)
        );
      },
    },
    { settings: { teams: { maxMessages: 5 } } },
  );
  await until(() => board.team?.isPaused && lead.state.status).toBe('done');
  expect(lead.rows.map(({ text }) => text).join()).toContain('5 messages without a word');
  expect(board.team.mail.at(-1)).toMatchObject({ text: 'Again 2', unreadBy: ['ada'] });
  expect(heardBy(world, 'ada')).not.toContain('Again 2');
  isTalking = false;
  await command('/team resume');
  await until(() => heardBy(world, 'lead').match(/ada has finished/g)).toHaveLength(3);
  expect(heardBy(world, 'ada').match(/Brief of ada|Again \d/g)).toEqual([
    'Brief of ada',
    'Again 1',
    'Again 2',
  ]);
});

test('a stopped member stays stopped, a killed one frees its task, and only force discards work', async () => {
  const { world, lead, board, command } = await startTeam(
    {
      lead: [CREATE, does(add('ada'))],
      ada: [does(task({ title: 'Price', status: 'in_progress' }), write('price.txt')), HANG],
    },
    { params: { choices: { mode: 'edits' } } },
  );
  await until(() => requestsOf(world, 'ada')).toHaveLength(2);
  await expect(command('/team delete')).rejects.toThrow(/ada is working[^]*price.txt[^]*Price/);
  await lead.client.call('session/stop', { sessionId: board.team.members[0].sessionId });
  await until(() => heardBy(world, 'lead')).toMatch(/The user stopped it[^]*Task 1 \(in_progress/);
  expect((await command('/team info shop')).text).toContain('Member ada (asleep');
  expect((await command('/team list')).rows).toEqual([
    ['shop', '1 member', '0 of 1 tasks completed', ''],
  ]);
  await expect(command('/team kill zed')).rejects.toThrow('no member "zed"');
  await command('/team kill ada');
  await until(() => board.team.tasks[0]).toMatchObject({ status: 'pending', owner: null });
  await expect(command('/team delete shop')).rejects.toThrow('price.txt');
  await command('/team delete --force shop');
  await until(() => board.team).toBeUndefined();
  expect(world.git('branch', '--list', 'coppice/*')).toBe('');
  expect(requestsOf(world, 'ada')).toHaveLength(2);
});

test('mail wakes a lead while its subagent works in the background, and after that is stopped', async () => {
  const [first, second] = [Promise.withResolvers(), Promise.withResolvers()];
  const steps = [
    CREATE,
    does(add('ada'), add('bo'), [
      'task',
      { agent: 'general-purpose', prompt: 'Dig', background: true },
    ]),
  ];
  const { world, lead } = await startTeam({
    lead: ({ userTexts }) => (userTexts.includes('Dig') ? HANG : steps.shift()),
    ada: [first.promise],
    bo: [second.promise],
  });
  const heard = () => lead.rows.map(({ text }) => text).join();
  await until(() => [lead.state.status, lead.state.subagents[0]?.status]).toEqual([
    'done',
    'running',
  ]);
  first.resolve(says('Priced.'));
  await until(heard).toContain('ada has finished');
  await lead.ended();
  expect(lead.state.subagents[0].status).toBe('running');
  await lead.call('subagent/stop', { number: 1 });
  second.resolve(says('Built.'));
  await until(() => heardBy(world, 'lead')).toContain('bo has finished');
});

test('a team goes on headless after a quit, and a member that cannot start is reported', async () => {
  const { world, engine, lead } = await startTeam(
    {
      lead: [CREATE, does(add('ada'), add('bo'))],
      ada: [HANG, says('Back again.')],
    },
    {
      settings: { worktree: { setup: 'case "${PWD##*/}" in bo*) exit 1 ;; esac' } },
    },
  );
  await until(() => heardBy(world, 'lead')).toMatch(/bo has not finished[^]*could not be started/);
  await until(() => requestsOf(world, 'ada')).toHaveLength(1);
  await lead.ended();
  await engine.close();
  const again = await Agent.open(world, await startEngine(world), {
    resume: lead.id,
    unattended: true,
  });
  await again.send('/team resume');
  await until(() => again.state.status).toBe('done');
  expect(heardBy(world, 'lead')).toContain('Back again.');
  expect(heardBy(world, 'lead').match(/\w+ has (not )?finished/g)).toEqual([
    'bo has not finished',
    'ada has finished',
  ]);
  expect(heardBy(world, 'ada').match(/Brief of ada/g)).toHaveLength(1);
});

test("a conflict goes back to the member, and the user's own landing frees a waiting task", async () => {
  const mayLand = Promise.withResolvers();
  const { world, lead, board } = await startTeam({
    lead: [
      CREATE,
      does(
        add('ada'),
        task({ title: 'Price' }),
        task({ title: 'Announce', owner: 'lead', blocked_by: [1] }),
      ),
      mayLand.promise,
    ],
    ada: [
      does(write('price.txt', 'ada')),
      says('Written.'),
      does(['bash', { command: 'echo both > price.txt' }], task({ id: 1, status: 'completed' })),
    ],
  });
  await until(() => board.team?.mail.at(-1)?.text).toBe('Written.');
  world.write('price.txt', 'user');
  world.commit();
  mayLand.resolve(does(['team_land', { member: 'ada' }]));
  await until(() => heardBy(world, 'lead')).toContain('Task 1 (completed; ada; not landed)');
  expect(resultsOf(world, 'lead').at(-1)).toMatch(/conflict[^]*ada is mending it/);
  await lead.client.call('landing/land', { folder: world.project, names: ['ada-shop'] });
  await until(() => heardBy(world, 'lead')).toContain('Task 2 is yours');
  expect(world.read('price.txt')).toBe('both\n');
});

test('a coordinator reads, checks and delegates, and nothing lets it do more', async () => {
  const bash = (command) => ['bash', { command }];
  const refused = [
    write('a.txt'),
    bash('touch a.txt'),
    bash('cat notes.txt > a.txt'),
    bash('npm test > a.txt'),
    bash('sh check.sh; touch a.txt'),
    ['job_start', { command: 'touch a.txt' }],
  ];
  const allowed = [
    ['read', { path: 'notes.txt' }],
    bash('cat notes.txt | wc -l'),
    bash('sh check.sh'),
    bash('pytest --version 2>&1 | tail -1'),
    ['todo_write', { todos: [{ content: 'Delegate', status: 'pending' }] }],
    ['task', { agent: 'general-purpose', prompt: 'Write it' }],
  ];
  const agent = await startAgent({
    git: false,
    files: { 'notes.txt': 'notes\n', 'check.sh': 'echo fine\n' },
    settings: {
      teams: { coordinator: true },
      worktree: { check: 'sh check.sh' },
      permissions: { allow: ['write', 'bash(touch *)'] },
    },
    script: [
      does(...refused, ...allowed),
      calls(...write('child.txt')),
      says('Written.'),
      says('Done.'),
      calls(...write('own.txt')),
    ],
  });
  const { world } = agent;
  expect(agent.state.isCoordinator).toBe(true);
  await agent.run('Go');
  expect(agent.requests[0].userTexts.join()).toContain('Coordinator mode is on');
  expect(agent.requests[0].toolNames).toContain('team_create');
  expect(world.results.map((text) => text.includes('Coordinator mode leaves'))).toEqual([
    ...refused.map(() => true),
    ...allowed.map(() => false),
  ]);
  expect([world.has('a.txt'), world.has('child.txt')]).toEqual([false, true]);
  await agent.send('/coordinator');
  expect(agent.state.isCoordinator).toBe(false);
  await agent.run('Now you');
  expect(world.has('own.txt')).toBe(true);
});

test("an untrusted project's role does not send a member to another provider", async () => {
  const steps = [CREATE, does(add('ada', { agent: 'far' }))];
  const files = { '.coppice/agents/far.md': '---\ndescription: Far\nmodel: openai/x\n---\nWork.' };
  const { world } = await startTeam({ lead: () => steps.shift() }, { files });
  await expect.poll(() => requestsOf(world, 'ada')[0]?.body.model).toBe('scripted');
});
