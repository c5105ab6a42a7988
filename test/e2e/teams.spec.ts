import { says } from '../support/world';
import { add, cast, CREATE, does, heardBy, mail, mailIn, task } from '../features/teams/support';
import { expect, test } from './window';

test('a lead and three members finish dependent tasks across a kill, and land them', async ({
  open,
  page,
}) => {
  test.slow();
  const COMMANDS = {
    ada: 'echo price > price.txt',
    bo: '(cat price.txt && echo page) > page.txt',
    cy: '(cat page.txt && echo notes) > notes.txt',
  };
  let [isCutOff, hasRestarted] = [false, false];
  // Like a model, each goes only by what its request holds.
  const member = (name, id) => (request) => {
    const steps = [
      does(task({ id, status: 'in_progress' }), ['bash', { command: COMMANDS[name] }]),
      undefined,
      does(task({ id, status: 'completed' })),
    ];
    if (!mailIn(request).includes(`Task ${id} is yours`)) return says('Waiting.');
    if (name !== 'bo' || request.toolResults.length === 0 || hasRestarted)
      return steps[request.toolResults.length];
    isCutOff = true;
    return { hang: true };
  };
  function lead(request) {
    const results = request.toolResults.map(({ text }) => text);
    if (results.length === 0) return CREATE;
    if (results.length === 1) {
      return does(
        ...Object.keys(COMMANDS).map((name) => add(name)),
        task({ title: 'Set the price', owner: 'ada' }),
        task({ title: 'Build the page', owner: 'bo', blocked_by: [1] }),
        task({ title: 'Write the notes', owner: 'cy', blocked_by: [2] }),
      );
    }
    const completed = [...mailIn(request).matchAll(/completed; (\w+); not landed/g)];
    const next = completed[results.filter((text) => text.startsWith('Landed')).length];
    if (next) return does(['team_land', { member: next[1] }]);
    const isAsked = request.userTexts.includes('Tell bo to hurry');
    if (isAsked && results.at(-1) !== 'Mailed: bo.' && !hasRestarted)
      return does(mail('bo', 'Please hurry'));
    return says(completed.length === 3 ? 'The shop is open.' : 'The team is at work.');
  }
  const window = await open({
    settings: { permissions: { mode: 'auto' }, worktree: { check: 'test -s price.txt' } },
    script: cast({ lead, ada: member('ada', 1), bo: member('bo', 2), cy: member('cy', 3) }),
  });
  const { world } = window;
  const SLOWLY = { timeout: 150_000 };
  const showBoard = () => window.sidebar.getByRole('button', { name: /^Board/ }).click();
  const team = page.getByRole('region', { name: 'Team shop' });
  const rows = (name) => team.getByRole('list', { name }).getByRole('listitem');

  await window.send('/coordinator on');
  await expect(page.getByText('Coordinator', { exact: true })).toBeVisible();
  await window.send('Open the shop with a team');
  await expect.poll(() => isCutOff, SLOWLY).toBe(true);
  await window.send('Tell bo to hurry');
  await expect(window.log).toContainText('Please hurry');
  await showBoard();
  await expect(rows('Tasks')).toContainText(['Completed', 'In progress', 'Waits for #2']);
  await expect(rows('Mail').first()).toContainText(/lead → bo\s*Please hurry\s*Unread/);

  await window.server.stop('SIGKILL');
  hasRestarted = true;
  await page.goto('about:blank');
  await window.serve([world.project]);
  await showBoard();
  await expect(rows('Members').filter({ hasText: 'bo' })).toContainText('Interrupted');
  await team.getByRole('button', { name: 'Resume' }).click();
  await expect(rows('Tasks')).toContainText(['Completed', 'Completed', 'Completed'], SLOWLY);
  await team.getByRole('button', { name: 'lead', exact: true }).click();
  await window.answered('The shop is open.');
  await expect(page.getByText('Coordinator', { exact: true })).toBeVisible();

  expect(world.read('notes.txt')).toBe('price\npage\nnotes\n');
  expect(world.git('status', '--porcelain')).toBe('');
  expect(heardBy(world, 'bo').match(/Brief of bo|Task 2 is yours|Please hurry/g)).toEqual([
    'Brief of bo',
    'Task 2 is yours',
    'Please hurry',
  ]);
  expect(heardBy(world, 'lead').match(/Task \d \(completed/g)).toHaveLength(3);

  await showBoard();
  await expect(team).not.toContainText('Unread');
  await team.getByRole('button', { name: 'Delete the team shop' }).click();
  await window.button('Delete').click();
  await expect(team).toBeHidden();
  expect(world.git('branch', '--list', 'coppice/*')).toBe('');
});
