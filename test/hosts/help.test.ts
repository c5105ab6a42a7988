import { expect, test } from 'vitest';
import { createWorld } from '../support/agent';

test('flags that subcommands share are described in the language that is spoken', async () => {
  const world = await createWorld({ git: false });
  const environment = { COPPICE_LANG: 'ja' };
  const helpOf = async (...words) =>
    (await world.run([...words, '--help'], { environment })).stdout;
  expect(await helpOf('usage')).toMatch(/--json +JSON を出力する\n +--trust-project +この実行/);
  expect(await helpOf('sessions', 'delete')).not.toMatch(/the start of its id|do not ask/);
});
