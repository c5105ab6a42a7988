import { expect, test } from 'vitest';
import { widthOf } from '../../main/hosts/cli/columns';
import { createWorld } from '../support/agent';
import { call, jsonLines, says } from '../support/world';

const speaking = (COPPICE_LANG) => ({ environment: { COPPICE_LANG } });

test('people get their language, while models and scripts get the same bytes in each', async () => {
  // The model's words are ones that the catalogue has too.
  const turn = [
    { text: 'Stopped.', toolCalls: [{ id: 'same', ...call('bash', { command: 'touch a' }) }] },
    says('Signed out.'),
  ];
  const world = await createWorld({ script: [...turn, ...turn, ...turn], settings: { nope: 1 } });
  const runs = [];
  for (const language of ['en', 'ja', 'zh'])
    runs.push(
      await world.run(['-p', 'Go', '--no-session', '--permission', 'plan'], speaking(language)),
    );

  const bodies = world.model.requests.map(({ body }) => JSON.stringify(body));
  expect(bodies[1]).toContain('Plan mode only reads and searches');
  expect(bodies).toEqual([0, 1, 0, 1, 0, 1].map((index) => bodies[index]));
  expect(runs.map(({ stdout }) => stdout)).toEqual(Array(3).fill('Signed out.\n'));
  expect(runs[1].stderr).toMatch(/"nope": 不明な設定です。これは無視されます。\n[^]*^Stopped\.$/m);
  expect(runs[2].stderr).toContain('"nope": 未知的设置。已忽略。');

  const { stdout } = await world.run(['-p', '/todos', '--output', 'jsonl'], speaking('ja'));
  expect(JSON.stringify(jsonLines(stdout))).toMatch(/^[ -~]*There is no checklist[ -~]*$/);
});

test("COPPICE_LANG comes before the setting, and that before the system's", async () => {
  const world = await createWorld({ git: false });
  const complaint = async (environment) => (await world.run(['--nope'], { environment })).stderr;
  const LANG = 'ja_JP.UTF-8';
  expect(await complaint({ LANG })).toContain("エラー: 不明なオプション '--nope'");
  await world.run(['-p', '/language zh-Hans']);
  expect(await complaint({ LANG, COPPICE_LANG: 'tlh' })).toMatch(/"tlh" 不是 en, ja[^]*未知选项/);

  const { stdout } = await world.run(['--help'], speaking('ja'));
  expect(stdout).toMatch(/^使い方: coppice[^]*--thinking <level> +モデルの思考の深さ/);
  expect(stdout.split('\n').filter((line) => widthOf(line) > 80)).toEqual([]);
});

test('/language answers in the language that it has chosen', async () => {
  const world = await createWorld({ git: false });
  expect((await world.run(['-p', '/language ja'])).stdout).toMatch(/\p{Script=Hiragana}/u);
});
