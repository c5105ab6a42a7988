import { spawnSync } from 'node:child_process';

const succeeds = (program, args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const nested = ['--ro-bind', '/', '/', '--proc', '/proc', '--unshare-all', 'unshare', '-U', 'true'];

/** Found out without Coppice's own trial, so that a fault in that fails tests and does not skip them. */
export const sandboxWorks =
  process.platform === 'darwin' ||
  (process.platform === 'linux' && succeeds('socat', ['-V']) && succeeds('bwrap', nested));
