// What is handed to the sandboxes of macOS and Windows. Those cannot run here, but the shell can.
import { execFileSync } from 'node:child_process';
import { SandboxRuntimeConfigSchema } from '@anthropic-ai/sandbox-runtime';
import { expect, test } from 'vitest';
import { macLaunch } from '../../../main/platform/sandbox/macos';
import { SandboxFolder } from '../../../main/platform/sandbox/sandbox-folder';
import { windowsScript, windowsSettings } from '../../../main/platform/sandbox/windows';
import { createWorld } from '../../support/agent';

const line = `printf '%s|' "it's" "$OWN" "$TOKEN" "$NPM_CONFIG_USERCONFIG" '\\\\ $x'`;
const policy = {
  root: '/work/shop [1]',
  writable: ['/work/shop [1]'],
  readOnly: ['/work/shop [1]/.envrc'],
  hidden: ['/home/a/.ssh'],
  hiddenGlobs: [],
  shown: [],
  shelter: { userFolder: '/home/a' },
  standIns: [{ path: '/home/a/.npmrc', from: '/copy', writable: false }],
};
const environment = { OWN: "a 'b'", TOKEN: 'DUMMY', 'ProgramFiles(x86)': 'C:' };
const posixTest = test.skipIf(process.platform === 'win32');

posixTest(
  "macOS's profile allows local ports and Go's TLS, and the command arrives unchanged",
  async () => {
    const world = await createWorld();
    const command = { program: '/bin/sh', args: ['-c', line], line, cwd: policy.root, environment };
    const confinement = { command, policy, variables: () => Promise.resolve({ TOKEN: '' }) };
    const { args, variables } = await macLaunch(confinement, await SandboxFolder.in({}), 3128);
    for (const rule of [
      '(allow network-bind (local ip "*:*"))',
      'com.apple.trustd.agent',
      'com.apple.FSEvents',
      '(allow pseudo-tty)',
    ])
      expect(args[1]).toContain(rule);
    expect(args[1]).toMatch(/\(deny file-read\*[^;]*"\/home\/a\/\.ssh"/);
    expect(args[1]).toMatch(/\(deny file-read\*[^;]*"\/home\/a\/\.npmrc"/);
    expect(args[1]).toMatch(/\(deny file-read\*[^;]*"\/home\/a\/\.aws\/credentials"/);
    expect(args[1]).not.toContain(`${process.cwd()}/.git`);

    world.write('sandbox-exec', 'shift 2; exec "$@"');
    const standingIn = args[1].replace(
      '/usr/bin/sandbox-exec',
      `/bin/sh ${world.path('sandbox-exec')}`,
    );
    const said = execFileSync('/bin/sh', ['-c', standingIn], {
      env: { ...environment, ...variables },
      encoding: 'utf8',
    });
    expect(said).toBe("it's|a 'b'||/copy|\\\\ $x|");
  },
);

posixTest("Windows' account gets the command, the user's variables and no secret", async () => {
  const world = await createWorld();
  const script = windowsScript({ line, cwd: world.project, environment }, { TOKEN: '' });
  expect(script).not.toContain('DUMMY');
  expect(
    execFileSync('bash', ['-c', script], { env: { PATH: process.env.PATH }, encoding: 'utf8' }),
  ).toBe("it's|a 'b'|||\\\\ $x|");

  const settings = SandboxRuntimeConfigSchema.parse(
    windowsSettings(policy, await SandboxFolder.in({}), 3128),
  );
  expect(settings.filesystem.denyRead.map(({ path }) => path)).toEqual([
    '/home/a/.ssh',
    '/home/a/.npmrc',
  ]);
});
