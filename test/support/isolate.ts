// Runs before each test file. The SDKs read the process's own environment, so it is emptied too.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { harmlessVariables } from './world';

const home = mkdtempSync(join(tmpdir(), 'coppice-home-'));
const kept = harmlessVariables();
for (const name of Object.keys(process.env)) {
  if (!(name in kept) && !/^(VITEST|COPPICE_TEST_|NODE_ENV)/.test(name)) delete process.env[name];
}
Object.assign(process.env, { HOME: home, USERPROFILE: home });
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: 20_260_101, numRuns: 200 });
