import fs from 'node:fs';
import { expect, test } from 'vitest';
import { handOver, takeDrafts } from '../../../main/platform/sandbox/linux/drafts';
import { Store } from '../../../main/platform/sandbox/linux/store';
import { createWorld } from '../../support/agent';

/** A home with one link, and a way to begin a command in it. */
async function homeWithLink() {
  const world = await createWorld({ git: false, files: { 'home/notes': '' } });
  const folder = world.path('home');
  fs.symlinkSync('notes', `${folder}/link`);
  async function begin() {
    const drafts = await takeDrafts({ store: world.path('store') });
    const store = `${drafts.folder}/home`;
    const link = { name: 'link', link: 'notes', isFolder: false };
    const entries = await new Store(store).furnish([link], ['link']);
    return { ...drafts, skeleton: { folder, store, isDraft: true, entries } };
  }
  return { begin, names: () => fs.readdirSync(folder).sort() };
}

test("the user's links stay if a command's drafts have been wiped under it", async () => {
  const { begin, names } = await homeWithLink();
  const { skeleton, release } = await begin();
  fs.rmSync(skeleton.store, { recursive: true });
  await handOver([skeleton]).finally(release);
  expect(names()).toEqual(['link', 'notes']);
});

test("what any crashed command had made goes home with the next, and a running one's does not", async () => {
  const { begin, names } = await homeWithLink();
  const [next, crashed, running] = [await begin(), await begin(), await begin()];
  fs.writeFileSync(`${crashed.skeleton.store}/moved`, 'the only copy');
  fs.writeFileSync(`${running.skeleton.store}/unfinished`, '');
  await crashed.release();
  await handOver([next.skeleton]);
  for (const { release } of [next, running]) await release();
  expect(names()).toEqual(['link', 'moved', 'notes']);
});
