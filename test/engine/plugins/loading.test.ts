import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { calls, jsonLines, says } from '../../support/world';
import { example, startWithPlugins, toolSource } from './support';

test('files and folders load beside broken ones, which are named', async () => {
  const agent = await startWithPlugins(
    {
      'typed.ts': `\ufeffenum Size { Big = 7 }\r\n${toolSource('typed', 'String(Size.Big)')}`,
      'plain.js': `import { PLUGIN_API_VERSION } from 'coppice/plugin';\n${toolSource('plain', 'PLUGIN_API_VERSION')}`,
      'old.cjs': toolSource('old', '"old"').replace('export default', 'module.exports ='),
      'boxed/package.json': '{ "coppice": { "plugin": "src/start.ts" } }',
      'boxed/src/start.ts': `import { word } from './word.js';\n${toolSource('boxed', 'word')}`,
      'boxed/src/word.ts': 'export const word: string = "boxed";',
      'bare/package.json': '{ "main": "lib/start" }',
      'bare/lib/start.js': toolSource('bare', '"bare"'),
      'modern/package.json': '{ "exports": { ".": { "import": "./start.js" } } }',
      'modern/start.js': toolSource('modern', '"modern"'),
      'words/skills/greet.md': '---\ndescription: Greets\n---\nSay hello.',
      'comma/package.json': '{ "main": "start.js" ',
      'broken.ts': 'export default (',
      'nothing.js': 'export const other = 1;',
      'typo.js': `${toolSource('half', '""').slice(0, -1)} && api.on('toolcall', () => {});`,
      'context.js': 'export default () => {};',
      'notes.md': 'Not a plugin',
    },
    {
      script: ['typed', 'plain', 'old', 'boxed', 'bare', 'modern', 'half'].map((name) =>
        calls(name),
      ),
    },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    '7',
    '1.1',
    'old',
    'boxed',
    'bare',
    'modern',
    expect.stringMatching(/no tool/),
  ]);
  expect(agent.state.warnings).toEqual([
    expect.stringMatching(/"broken".*broken\.ts:1/),
    expect.stringMatching(/"comma".*not valid JSON/),
    expect.stringMatching(/"nothing".*default export/),
    expect.stringMatching(/"typo".*no hook "toolcall"/),
  ]);
  expect(agent.requests[0].system).toContain('Greets');
  expect((await agent.send('/context')).view.type).toBe('shares');
  expect(readdirSync(join(agent.world.home, 'cache/plugins'))).not.toEqual([]);
});

test('a change, a removal and plugins.disabled count from the next run', async () => {
  const script = [1, 2, 3, 4].flatMap((run) => [calls('read', { path: `${run}.txt` }), says('Ok')]);
  const agent = await startWithPlugins({ 'files.js': toolSource('read', '"first"') }, { script });
  const { world } = agent;
  await agent.run('Go');
  expect(agent.requests[0].toolNames).not.toContain('write');
  world.write('../.coppice/plugins/files.js', toolSource('read', '"second"'));
  await agent.run('Go');
  rmSync(join(world.home, 'plugins/files.js'));
  world.write('3.txt', 'bundled');
  await agent.run('Go');
  world.configure({ plugins: { disabled: ['files'] }, tools: { disabled: ['job_*'] } });
  await agent.run('Go');
  expect(agent.requests.at(-1).toolNames.join()).not.toContain('job_');
  expect(world.results.join()).toMatch(/^first,second,.*bundled.*,There is no tool "read"/s);
});

test("a project's plugin is not even read before trust, and goes with it", async () => {
  const marking = `require('node:fs').writeFileSync(__dirname + '/../../loaded', '');`;
  const agent = await startWithPlugins(
    {},
    {
      files: { '.coppice/plugins/own.js': marking + toolSource('own', '"own"') },
    },
  );
  const offersIt = async () =>
    (await agent.run('Go')) && agent.requests.at(-1).toolNames.includes('own');
  expect([await offersIt(), agent.world.has('loaded')]).toEqual([false, false]);
  agent.world.configure({ trustedProjects: [agent.world.project] });
  expect([await offersIt(), agent.world.has('loaded')]).toEqual([true, true]);
  agent.world.configure({ trustedProjects: [] });
  expect(await offersIt()).toBe(false);
});

test('what a plugin prints or throws from a timer spoils no headless run', async () => {
  const world = await createWorld({
    files: { 'a.txt': 'one two three' },
    script: [calls('word_count', { path: 'a.txt' })],
  });
  world.write('../.coppice/plugins/count.ts', example('word-count.ts'));
  world.write(
    '../.coppice/plugins/noisy.js',
    `export default (api) => api.on('before_request', () => new Promise((resolve) => {
      console.log('hello');
      setTimeout(() => { resolve(); throw new Error('stray'); });
    }));`,
  );
  const { status, stdout, stderr } = await world.run(['-p', 'Go', '--output', 'jsonl']);
  expect([status, jsonLines(stdout).at(-1).cause, world.results]).toEqual([0, 'done', ['3 words']]);
  expect(stderr).toMatch(/hello.*"noisy" failed: stray/s);
});

test('a headless run does not leave while it waits for a time limit', async () => {
  const plugin = `export default () => new Promise((go) => setTimeout(go, 700).unref());`;
  const files = { '../.coppice/plugins/slow.js': plugin };
  const world = await createWorld({ git: false, files, script: [says('Hello')] });
  expect(await world.run(['-p', 'Go'])).toMatchObject({ status: 0, stdout: 'Hello\n' });
});

test('a name in plugins.disabled that is no plugin warns, until it is mended', async () => {
  const agent = await startWithPlugins(
    {},
    {
      files: { '.coppice/plugins/waits.js': 'export default () => {};' },
      settings: { plugins: { disabled: ['gaurds', 'agents-md', 'jobs', 'web', 'waits'] } },
    },
  );
  const warning = () => agent.state.warnings.find((text) => text.includes('plugins.disabled'));
  expect(warning()).toMatch(
    /"gaurds".*mean guards\?.*"agents-md".*"instructionFiles".*"jobs".*cannot be turned off\.$/,
  );
  agent.world.configure({ plugins: { disabled: ['guards'] } });
  await agent.run('Go');
  expect(warning()).toBeUndefined();
});

test("a project's plugin is turned off for that project alone", async () => {
  const files = { '.coppice/plugins/local.js': 'export default () => {};' };
  const { client, world } = await startWithPlugins({}, { files, start: { trustProject: true } });
  const turn = async (enabled) => {
    await client.call('plugin/enable', { name: 'local', enabled, folder: world.project });
    const all = await client.call('plugin/list', { folder: world.project });
    return all.find(({ name }) => name === 'local').state;
  };
  expect(await turn(false)).toBe('disabled');
  expect(world.read('../.coppice/config.json')).not.toContain('local"');
  expect(await turn(true)).toBe('running');
});
