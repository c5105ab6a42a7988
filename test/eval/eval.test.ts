import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sandboxWorks } from '../support/sandbox-works';
import { startScriptedModel } from '../support/scripted-model/server.mjs';
import { calls, jsonLines, says } from '../support/world';
import { evaluate } from './evaluate.js';
import { summarise, tableOf, wilson } from './report.js';
import { pickTasks } from './tasks.js';

const canJail = process.platform === 'linux' && sandboxWorks;
const LIMITS = { window: 8192, requests: 4, replyTokens: 300, seconds: 80 };

test.runIf(canJail)('a run is confined, counted, graded and taken up again', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-results-'));
  const lookAround = `cat ${import.meta.filename}; env; grep -c : /proc/net/dev; exit 1`;
  const steps = [
    calls('bash', { command: lookAround, unsandboxed: true }),
    calls('read', { path: 'config.js' }),
    calls('edit', { path: 'config.js', old_string: '3000', new_string: '10000' }),
    says('Done.'),
    // The second attempt has the test leave early with status 0, and runs into the limit.
    calls('write', { path: 'other.js', content: '' }),
    calls('read', { path: 'config.js' }),
    calls('edit', { path: 'config.js', old_string: '3000', new_string: 'process.exit(0)' }),
    calls('read', { path: 'index.js' }),
  ];
  const usage = { input: 100, cacheRead: 20, output: 7 };
  const model = await startScriptedModel({ script: steps.map((step) => ({ ...step, usage })) });
  onTestFinished(async () => {
    await model.close();
    rmSync(folder, { recursive: true });
  });
  const run = {
    folder,
    tasks: pickTasks({ names: ['js-timeout'] }),
    versions: { coppice: 'test' },
    upstream: { api: 'openai-chat', url: `${model.url}/v1`, key: 'outer-key', model: 'scripted' },
    limits: LIMITS,
    tell: () => undefined,
  };
  await evaluate({ ...run, repeats: 1 });
  const { attempts } = await evaluate({ ...run, repeats: 2 });

  const counts = { requests: 4, inputTokens: 480, cachedTokens: 80, outputTokens: 28 };
  expect(attempts).toMatchObject([
    { ...counts, passed: true, ending: 'done', calls: 3, failedCalls: 1, approvals: 1 },
    { ...counts, passed: false, ending: 'requests', approvals: 0 },
  ]);
  expect(model.requests).toHaveLength(8);
  expect(model.requests[0].headers.authorization).toBe('Bearer outer-key');
  expect(model.requests[0].body).not.toHaveProperty('reasoning_effort');
  const [{ text: seen }] = model.requests[1].toolResults;
  expect(seen).toContain('No such file');
  expect(seen).toContain('HOME=/home/user');
  expect(seen).not.toContain('outer-key');
  expect(seen, 'one network interface').toMatch(/^1$/m);

  const saved = (path) => readFileSync(join(folder, path), 'utf8');
  expect(jsonLines(saved('coppice/js-timeout-1/requests.jsonl')).at(-1).text).toBe('Done.');
  expect(saved('coppice/js-timeout-1/changes.diff')).toContain('+  timeout: 10000,');
  expect(saved('coppice/js-timeout-2/changes.diff')).toContain('+  timeout: process.exit(0),');
  expect(JSON.parse(saved('report.json')).summary).toMatchObject([{ passed: 1, attempts: 2 }]);
  const otherLimits = { ...run, repeats: 1, limits: { ...LIMITS, window: 4096 } };
  await expect(evaluate(otherLimits)).rejects.toThrow('other limits');
});

test.each([
  [0, 10, 0, 0.2775],
  [0.5, 10, 0.2366, 0.7634],
  [81 / 263, 263, 0.2553, 0.3662],
  [1, 10, 0.7225, 1],
])('the Wilson interval of %f among %i', (share, count, low, high) => {
  expect(wilson(share, count)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test('the report keeps the sets apart, weighs tasks alike and drops unfinished rounds', () => {
  const attempts = [
    ['coppice', 'a', 1, true, 2],
    ['pi', 'a', 1, false, 8],
    ['coppice', 'a', 2, false, 4],
    ['pi', 'a', 2, false, 8],
    ['coppice', 'b', 1, true, 6],
    ['pi', 'b', 1, false, 8],
    ['coppice', 'b', 2, true, 99],
    ['coppice', 'c', 1, false, 1],
    ['pi', 'c', 1, true, 3],
  ].map(([harness, task, repeat, passed, requests]) => {
    const set = task === 'c' ? 'held-out' : 'tuning';
    const ending = requests === 8 ? 'requests' : 'done';
    return { harness, task, repeat, passed, requests, set, ending };
  });
  const rows = summarise(attempts, ['coppice', 'pi']);
  expect(rows).toMatchObject([
    { set: 'tuning', tasks: 2, success: 0.75, interval: wilson(0.75, 2), means: { requests: 4 } },
    { set: 'tuning', harness: 'pi', attempts: 3, success: 0, atLimit: 3 },
    { set: 'held-out', harness: 'coppice', success: 0 },
    { set: 'held-out', harness: 'pi', success: 1, means: { requests: 3 } },
  ]);
  expect(tableOf(rows)).toMatch(/tuning +\| coppice \| 2 of 3 \| 75% \(20–97\) +\| 0 +\| 4 /);
});
