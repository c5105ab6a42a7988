// A home holds full paths, and names made from them, so a release's is unpacked where it was written.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { withLock } from '../../main/platform/files/lock';
import { createWorld } from '../support/agent';
import { World } from '../support/world';

export const archiveOf = (version) => join(import.meta.dirname, version, 'home.tar.gz');

/** An empty world at that place, which no other run of the tests has meanwhile. */
export async function worldOf(version, script) {
  const root = `/tmp/coppice-release-${version}`;
  const clear = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  await new Promise((taken, refused) => {
    let letGo;
    const held = new Promise((resolve) => (letGo = resolve));
    onTestFinished(() => letGo(clear()));
    withLock(root, () => (taken(), held)).catch(refused);
  });
  clear();
  mkdirSync(root, { mode: 0o700 });

  const { environment, model } = await createWorld({ script, git: false });
  const [home, project] = [join(root, '.coppice'), join(root, 'shop')];
  const way = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'dummy-key' };
  return Object.assign(Object.create(World.prototype), {
    root,
    home,
    project,
    model,
    environment: { ...environment, ...way, HOME: root, COPPICE_HOME: home },
  });
}
