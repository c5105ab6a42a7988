// `npm run test:conformance [SCENARIO…]`. One at a time, since each starts a whole Coppice.
import { spawnSync } from 'node:child_process';
import { harmlessVariables, REPOSITORY } from '../../../support/world.ts';

const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';
const CLIENT = 'node test/plugins/mcp/conformance/client.mjs';
/** Coppice has no sign-in through a company's identity provider. */
const KNOWN_TO_FAIL = ['auth/cross-app-access-complete-flow'];

function suite(...args) {
  const options = { cwd: REPOSITORY, env: harmlessVariables(), encoding: 'utf8' };
  return spawnSync(process.execPath, [SUITE, ...args], options);
}

const named = process.argv.slice(2);
const scenarios = named.length > 0 ? named : suite('list', '--client').stdout.match(/(?<=- )\S+/g);
const failed = scenarios.filter((scenario) => {
  const { status, stderr } = suite(
    'client',
    '--command',
    CLIENT,
    '--scenario',
    scenario,
    '--timeout',
    '90000',
  );
  console.log(
    `${status === 0 ? 'ok  ' : 'FAIL'} ${scenario}  ${/^Passed: .*/m.exec(stderr)?.[0] ?? ''}`,
  );
  if (status !== 0 && !KNOWN_TO_FAIL.includes(scenario)) console.log(stderr);
  return status !== 0;
});
console.log(`${scenarios.length - failed.length} of ${scenarios.length} scenarios passed`);
process.exitCode = failed.every((scenario) => KNOWN_TO_FAIL.includes(scenario)) ? 0 : 1;
