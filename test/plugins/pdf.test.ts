import { expect, test } from 'vitest';
import { Masker } from '../../main/platform/secrets/masking';
import { Agent, startAgent, startEngine } from '../support/agent';
import { pdfOf } from '../support/pdf';
import { calls, says } from '../support/world';
import { toolbox } from './tools';

const files = { 'a.pdf': pdfOf(['The limit is 42', '日本語の頁', '']) };
const read = calls('read', { path: 'a.pdf' });
const settings = {
  modelOverrides: {
    'test/scripted': { documents: true, contextWindow: 200_000 },
    'test/other': { contextWindow: 200_000 },
  },
};
const formsIn = ({ body }) =>
  ['application/pdf', 'limit is 42'].filter((form) => JSON.stringify(body).includes(form));

test('a PDF is read by pages, and one without text is explained', async () => {
  const box = toolbox(files);
  const { content } = await box.execute('read', { path: 'a.pdf', limit: 2 });
  expect(content).toEqual([
    { type: 'text', text: '--- page 1 ---\nThe limit is 42\n--- page 2 ---\n日本語の頁' },
    { type: 'text', text: '[Pages 1-2 of 3. Go on with offset 3.]' },
  ]);
  expect(await box.run('read', { path: 'a.pdf', offset: 3 })).toMatch(/scanned[^]*OCR/);
  expect(await box.run('read', { path: 'a.pdf', offset: 4 })).toBe('a.pdf has only 3 pages.');
});

test('a document holds only the pages that were read', async () => {
  const box = toolbox(files);
  box.context.documentPages = 1;
  const [{ document }] = (await box.execute('read', { path: 'a.pdf', offset: 2 })).content;
  box.put('part', Buffer.from(document.data, 'base64'));
  const { content } = await box.execute('read', { path: 'part' });
  expect(content.map(({ text }) => text)).toEqual([
    '--- page 1 ---\n日本語の頁',
    '[Pages 1-1 of 1.]',
  ]);
});

test('an encrypted or a damaged PDF is named as that', async () => {
  const hash = `<${'ab'.repeat(32)}>`;
  const locked = pdfOf(
    ['x'],
    `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${hash}/U${hash}>>`,
  );
  const box = toolbox({ locked, cut: files['a.pdf'].subarray(0, 60) });
  expect(await box.run('read', { path: 'locked' })).toContain('needs a password');
  expect(await box.run('read', { path: 'cut' })).toContain('is a damaged PDF');
});

test.each(['anthropic', 'openai-chat', 'openai-responses'])(
  'through %s a model gets the document, and the next model its text',
  async (api) => {
    const agent = await startAgent({
      api,
      files,
      settings,
      script: [read, says('Read.'), says('Yes.')],
    });
    await agent.run('Go');
    expect(formsIn(agent.requests[1])).toEqual(['application/pdf']);
    expect(JSON.stringify(agent.rows)).toContain('limit is 42');
    expect(JSON.stringify(agent.events)).not.toContain(btoa('%PDF-1'));
    await agent.run('/model test/other');
    await agent.run('Sure?');
    expect(formsIn(agent.requests[2])).toEqual(['limit is 42']);
  },
);

test('a document lasts through a resume, and an export and a summary get its text', async () => {
  const script = [read, ...Array(3).fill(says('Read.'))];
  const first = await startAgent({ files, settings, script });
  await first.run('Go');
  await first.engine.close();
  const agent = await Agent.open(first.world, await startEngine(first.world), { resume: first.id });
  await agent.run('Sure?');
  const [{ start, end }] = (await agent.call('history/export')).parts;
  expect(await agent.call('history/exportPart', { start, end })).toContain('limit is 42');
  await agent.run('/compact');
  expect(agent.requests.slice(2, 4).map(formsIn)).toEqual([['application/pdf'], ['limit is 42']]);
});

test('a mentioned PDF that the provider refuses is sent again as text', async () => {
  const script = [{ status: 400, error: 'The PDF specified was not valid.' }, says('Read.')];
  const agent = await startAgent({ files, settings, script });
  expect(await agent.run('See @a.pdf')).toEqual({ cause: 'done' });
  expect(agent.requests.map(formsIn)).toEqual([['application/pdf'], ['limit is 42']]);
});

test('what a hook or the masking of keys takes out of the text does not go in the document', async () => {
  const redact = (api) =>
    api.on('tool_result', ({ result }) => ({
      result: {
        content: result.content.map((block) => ({
          ...block,
          text: block.text.replace('42', '##'),
        })),
      },
    }));
  const agent = await startAgent({ files, settings, plugins: { redact }, script: [read] });
  await agent.run('Go');
  expect([formsIn(agent.requests[1]), agent.world.results[0]]).toEqual([
    [],
    expect.stringContaining('is ##'),
  ]);

  const masker = new Masker();
  masker.learn('KEY', 'sk-0123456789');
  const block = { type: 'text', text: 'sk-0123456789', document: { data: 'JVBERi0x' } };
  expect(masker.maskAll(block)).toEqual({ type: 'text', text: '[hidden key: KEY]' });
});
