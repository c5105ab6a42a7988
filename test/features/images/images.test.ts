import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { imagePathsIn } from '../../../main/core/text/image-paths';
import { MOST_BYTES, MOST_IMAGES } from '../../../main/features/images/reading';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { guestOf } from '../../support/guests';
import { calls, says, TINY_PNG } from '../../support/world';

const PNG = Buffer.from(TINY_PNG, 'base64');

async function shown(agent, row, client = agent.client) {
  const source = (row.outcome ?? row).imageSource;
  const images = await client.call('images/named', { sessionId: agent.id, source });
  return images.map(({ path }) => path);
}

test.for([
  ['Saved to out/a.png.', 'out/a.png'],
  ['See ![it](my%20shots/a.JPG)', 'my shots/a.JPG'],
  ['In `my shots/a.svg` now', 'my shots/a.svg'],
  ['wrote:a.webp', 'a.webp'],
  ['At C:\\shots\\a.gif', 'C:\\shots\\a.gif'],
  ['Open file:///tmp/a.png', '/tmp/a.png'],
  ['![it](https://example.com/a.png) a.png.bak a.pngx', undefined],
])('%j names %j', ([text, path]) => {
  expect(imagePathsIn(text).at(path?.includes(' ') ? 0 : -1)).toBe(path);
});

test.skipIf(process.platform === 'win32')('only real images within reach are shown', async () => {
  const refused = `text.png huge.png secret/a.png link.png linked/a.png ../outside/a.png
    ../.ssh/a.png $TMPDIR/../outside/a.png $TMPDIR/link.png gone.png`;
  const world = await createWorld({
    files: {
      'a.jpg': PNG,
      'b.svg': '<?xml version="1.0"?>\n<!-- dummy-key -->\n<svg xmlns="x"/>',
      'text.png': 'words',
      'secret/a.png': PNG,
      ...{ '../outside/a.png': PNG, '../.ssh/a.png': PNG, '../tmp/c.png': PNG },
    },
    settings: { permissions: { deny: ['read(secret/**)'] } },
    script: [says(`${refused} a.jpg ./a.jpg b.svg $TMPDIR/c.png`)],
  });
  world.environment.TMPDIR = world.path('../tmp');
  world.write('huge.png', Buffer.concat([PNG], MOST_BYTES.each + 1));
  for (const link of ['link.png', '../tmp/link.png'])
    symlinkSync(world.path('../outside/a.png'), world.path(link));
  symlinkSync(world.path('../outside'), world.path('linked'));
  const agent = await Agent.open(world, await startEngine(world));
  await agent.run('Show me');
  const images = await agent.call('images/named', { source: agent.rows.at(-1).imageSource });
  expect(images.map(({ path, mediaType }) => `${path} ${mediaType}`)).toEqual([
    'a.jpg image/png',
    'b.svg image/svg+xml',
    '$TMPDIR/c.png image/png',
  ]);
  expect(atob(images[1].data)).not.toContain('dummy-key');
  expect(await shown(agent, agent.rows.at(-1), await guestOf(agent, 'viewer'))).toEqual([]);
});

test("a result shows a few, and a guest none of the owner's temporary files", async () => {
  const files = Object.fromEntries([...'abcdefgh'].map((name) => [`${name}.png`, PNG]));
  const script = [calls('bash', { command: 'ls' }), says('a.png and $TMPDIR/t.png')];
  const agent = await startAgent({ files, script });
  agent.world.environment.TMPDIR = agent.world.path('../tmp');
  agent.world.write('../tmp/t.png', PNG);
  await agent.run('Go');
  const guest = await guestOf(agent, 'viewer');
  expect(await shown(agent, agent.rows[1], guest)).toHaveLength(MOST_IMAGES);
  expect(await shown(agent, agent.rows[2])).toEqual(['a.png', '$TMPDIR/t.png']);
  expect(await shown(agent, agent.rows[2], guest)).toEqual(['a.png']);
});
