// Headless runs beside pi, Codex and a bare loop. The peers are installed into a temporary folder, and
// run where they can reach nothing but loopback. That takes Linux, with `unshare` and `ip`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PEERS } from './peers/agents.mjs';

const OFFLINE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

test.runIf(process.platform === 'linux')('beside the peers', { timeout: 1_800_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-peers-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  execFileSync('npm', ['install', '--ignore-scripts', `--prefix=${folder}`, ...PEERS], {
    env: { ...process.env, ...JSON.parse(process.env.COPPICE_TEST_NPM ?? '{}') },
    stdio: 'pipe',
  });
  const measure = [process.execPath, join(import.meta.dirname, 'peers/measure.mjs'), folder];
  const names = ['floor', 'coppice', 'pi', 'codex'];
  const figures = JSON.parse(execFileSync('unshare', [...OFFLINE, ...measure, ...names]));
  console.log(JSON.stringify(figures, (_key, value) => +value.toFixed?.(1) || value, 2));

  const { floor, coppice, pi, codex } = figures;
  const atMost = (target, figure, limit) => expect.soft(figure, target).toBeLessThanOrEqual(limit);
  atMost("start, against Codex's", coppice.start, codex.start);
  atMost("start, against half of pi's", coppice.start, pi.start / 2);
  atMost("a round, against half of pi's", coppice.round, pi.round / 2);
  atMost("memory, against 0.8 of Codex's", coppice.memory, 0.8 * codex.memory);
  atMost('the first request', coppice.bytes, 9000);
  atMost('a late round', coppice.lateRound - floor.lateRound, 2 * (coppice.round - floor.round));
});
