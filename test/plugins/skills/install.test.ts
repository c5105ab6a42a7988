import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { parseLink } from '../../../main/plugins/skills/install/link';
import { calls } from '../../support/world';
import { HOME, skillText, startAgent } from './support';

const COMMIT = 'c0ffee'.padEnd(40, '0');
const PDF = {
  'README.md': { text: 'Skills' },
  'skills/pdf/SKILL.md': { text: skillText('Fill the form.', 'name: pdf-forms') },
  'skills/pdf/scripts/fill in.sh': { text: 'echo filled', mode: '100755' },
  'skills/other/SKILL.md': { text: skillText('Other.') },
};

/** The repository acme/kit, whose only branch is feature/new. */
async function startGitHub(files) {
  const requests = [];
  const answerTo = (path) => {
    if (/^commits\/(HEAD|feature\/new)$/.test(path)) return COMMIT;
    if (path !== `git/trees/${COMMIT}`) return files[path.replace('contents/', '')]?.text;
    const tree = Object.entries(files).map(([path, { text, ...more }]) => ({
      ...{ path, type: 'blob', mode: '100644', size: Buffer.byteLength(text) },
      ...more,
    }));
    return JSON.stringify({ tree });
  };
  const server = createServer((request, response) => {
    requests.push(request);
    const path = decodeURIComponent(request.url.split('?')[0]);
    const answer = answerTo(path.replace('/api/v3/repos/acme/kit/', ''));
    response.writeHead(answer === undefined ? 404 : 200).end(answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

async function prepare(repository, routes, { after = [], ...options } = {}) {
  const github = await startGitHub(repository);
  const install = (route) => calls('install_skill', { url: `${github.url}/acme/${route}` });
  const agent = await startAgent({
    settings: { plugins: { settings: { skills: { githubUrl: github.url } } } },
    script: [...routes.map(install), ...after],
    ...options,
  });
  return { agent, world: agent.world, github };
}

async function question(agent) {
  await expect.poll(() => agent.state.questions).not.toEqual([]);
  const [{ id, text }] = agent.state.questions;
  return { text, answer: (answer) => agent.call('question/answer', { questionId: id, answer }) };
}

const FOLDER = 'kit/tree/feature/new/skills/pdf';

test('it asks even in auto mode, and installs exactly what it showed', async () => {
  const repository = structuredClone(PDF);
  const { agent, world, github } = await prepare(repository, [FOLDER], {
    after: [calls('load_skill', { name: 'pdf-forms' })],
    files: { '../.coppice/.env': 'GITHUB_TOKEN=dummy-public\nGH_ENTERPRISE_TOKEN=dummy-own' },
  });
  await agent.send('Go');
  const { text, answer } = await question(agent);
  expect(text).toMatch(/acme\/kit\/skills\/pdf at c0ffee0[^]*in.sh \(11 bytes, executable/);
  expect(text).toContain('Fill the form.');
  expect(world.has(HOME)).toBe(false);
  repository['skills/pdf/scripts/fill in.sh'].text = 'echo changed';
  await answer('yes');
  await agent.ended();
  const script = `${HOME}/pdf-forms/scripts/fill in.sh`;
  expect(world.read(script)).toBe('echo filled');
  if (process.platform !== 'win32') expect(statSync(world.path(script)).mode & 0o100).toBe(0o100);
  expect(readdirSync(world.path(HOME))).toEqual(['pdf-forms']);
  expect(world.results[1]).toContain('Fill the form.');
  expect(new Set(github.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer dummy-own']),
  );
});

test('nothing is fetched before the call is allowed, nor installed without a yes', async () => {
  const other = 'kit/blob/HEAD/skills/other/SKILL.md';
  const { agent, world, github } = await prepare(PDF, [other], { mode: 'edits' });
  await agent.send('Go');
  expect((await agent.approval()).preview.text).toContain('acme/kit');
  expect(github.requests).toEqual([]);
  await agent.answer('allow');
  await (await question(agent)).answer(undefined);
  await agent.ended();
  expect(world.results[0]).toContain('Nothing was installed');
  expect(world.has(HOME)).toBe(false);
});

test('plan mode refuses before anything is fetched', async () => {
  const { agent, world, github } = await prepare(PDF, [FOLDER], { mode: 'plan' });
  await agent.run('Go');
  expect([world.results[0], github.requests]).toEqual([expect.stringContaining('Plan mode'), []]);
});

test('an untrusted project cannot choose the server', async () => {
  const other = await startGitHub(PDF);
  const settings = { plugins: { settings: { skills: { githubUrl: other.url } } } };
  const files = { '.coppice/config.json': JSON.stringify(settings) };
  const { agent, github } = await prepare({}, [], { files });
  await expect(agent.send(`/skill install ${github.url}/acme/kit`)).rejects.toThrow('no SKILL.md');
  expect(other.requests).toEqual([]);
});

test('/skill install finds a skills.sh name, and keeps the skill that it replaces', async () => {
  const files = { [`${HOME}/pdf-forms/SKILL.md`]: skillText('My own.') };
  const { agent, world } = await prepare(PDF, [], { files });
  const installing = agent.send('/skill install skills.sh/acme/kit/pdf-forms');
  const { text, answer } = await question(agent);
  expect(text).toContain('It replaces');
  await answer('yes');
  expect((await installing).view.text).toContain('Installed the skill pdf-forms');
  expect(world.read(`${HOME}/pdf-forms/SKILL.md`)).toContain('Fill the form.');
  expect(world.read(`${HOME}/.replaced/pdf-forms/SKILL.md`)).toContain('My own.');
});

test('what is unsafe, too large or no skill is refused unasked', async () => {
  const many = (count, more) => Array.from({ length: count }, (_, index) => [`f${index}`, more]);
  const cases = [
    [[['link', { mode: '120000' }]], 'is a link'],
    [[['module', { mode: '160000', type: 'commit' }]], 'or a submodule'],
    [[['../../out.txt']], 'no safe path'],
    [[['..\\out.txt']], 'no safe path'],
    [[['.git/config']], 'no safe path'],
    [[['a.txt'], ['A.txt']], 'letter case'],
    [[[`${'a/'.repeat(8)}b`]], 'levels deep'],
    [[['big', { size: 6e6 }]], 'over 5 MB'],
    [many(6, { size: 5e6 }), 'over 25 MB'],
    [many(300), 'more than 300 files'],
    [[['liar', { text: 'longer', size: 1 }]], 'more than was expected'],
    [[['SKILL.md', { text: 'No front matter' }]], 'has no description'],
  ];
  const repository = Object.fromEntries(
    cases.flatMap(([files], index) =>
      [['SKILL.md', { text: skillText('Body') }], ...files].map(([path, more]) => [
        `s${index}/${path}`,
        { text: 'x', ...more },
      ]),
    ),
  );
  const routes = cases.map((_case, index) => `kit/tree/HEAD/s${index}`);
  const { agent, world, github } = await prepare(repository, []);
  const reasons = [
    ...cases.map(([, reason]) => reason),
    'no single',
    'no SKILL.md',
    'no repository',
  ];
  for (const [index, route] of [...routes, 'kit', 'kit/tree/HEAD/none', 'none'].entries())
    await expect(agent.send(`/skill install ${github.url}/acme/${route}`)).rejects.toThrow(
      reasons[index],
    );
  expect(world.has(HOME)).toBe(false);
});

const parse = (link) => parseLink(link, new URL('https://github.com'));

test.each([
  ['github.com/a/b.git', []],
  ['https://www.github.com/a/b/tree/main/my%20skill/?tab=readme#top', ['main', 'my skill']],
  ['https://raw.githubusercontent.com/a/b/refs/heads/main/x/SKILL.md', ['main', 'x', 'SKILL.md']],
])('reads the link %s', (link, route) => {
  expect(parse(link)).toEqual({ repository: 'a/b', route });
});

test.each([
  'https://example.com/a/b',
  'https://github.com/a',
  'https://github.com/a/b/issues/1',
  'https://github.com/a/b/tree/..%2F..%2Fc',
  'file:///a/b',
])('refuses the link %s', (link) => {
  expect(() => parse(link)).toThrow('no link to a skill');
});
