import { spawnSync } from 'node:child_process';

const succeeds = (program, args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const nested = ['--ro-bind', '/', '/', '--proc', '/proc', '--unshare-all', 'unshare', '-U', 'true'];

/** Found out without Coppice's own trial, so that a fault there cannot skip the tests. */
export const sandboxWorks =
  process.platform === 'darwin' ||
  (process.platform === 'linux' && succeeds('socat', ['-V']) && succeeds('bwrap', nested));
