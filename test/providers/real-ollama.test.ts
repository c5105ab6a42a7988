import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startAgent } from '../support/agent';
import { OLLAMA, startOllama } from '../support/ollama';

describe.skipIf(!OLLAMA)('a real Ollama server (set COPPICE_TEST_OLLAMA to its program)', () => {
  let ollama;
  beforeAll(async () => (ollama = await startOllama()) && undefined);
  afterAll(() => ollama?.close());

  const agentOn = (model, settings = {}) =>
    startAgent({
      files: { 'README.md': 'A shop.\n' },
      settings: {
        model: `ollama/${model}`,
        providers: { ollama: { baseUrl: ollama.url } },
        ...settings,
      },
    });

  test.each(['tiny', 'tiny-think'])(
    '%s calls a tool and answers, in the window that was asked for',
    async (model) => {
      const agent = await agentOn(model);
      expect(await agent.run('Read the file')).toEqual({ cause: 'done' });
      expect(agent.rows.slice(-2)).toMatchObject([
        { tool: 'read', outcome: { text: '1\tA shop.' } },
        { text: 'I read the file and the task is done.' },
      ]);
      const { models } = await (await fetch(`${ollama.url}/api/ps`)).json();
      expect(models[0].context_length).toBe(16_384);
    },
  );

  test('requests, and the preloads that go with them, load a model once', async () => {
    const loads = () => ollama.log().split('Operation:commit').length;
    const before = loads();
    const modelOverrides = { 'ollama/tiny': { contextWindow: 20_480 } };
    const agent = await agentOn('tiny', { modelOverrides });
    expect(await agent.run('Read the file')).toEqual({ cause: 'done' });
    const proof = await agent.call('local/prove', { model: 'tiny', window: 20_480 });
    expect(proof).toMatchObject({ wasLoaded: true, window: 20_480 });
    expect(loads() - before).toBe(1);
  });

  test('a reply without end can be stopped', async () => {
    const agent = await agentOn('tiny');
    await agent.send('loop');
    await expect.poll(() => agent.events.map(({ type }) => type)).toContain('reply_delta');
    await agent.call('session/stop');
    expect(await agent.ended()).toEqual({ cause: 'aborted' });
  });

  test('a prompt over the window is reported, not silently cut', async () => {
    const agent = await agentOn('tiny');
    expect((await agent.run('word '.repeat(5000))).cause).toBe('context_limit');
  });

  test('a model without tools is explained', async () => {
    expect((await (await agentOn('tiny-plain')).run('Hi')).error).toContain('cannot call tools');
  });

  test('a model that is not there is explained', async () => {
    await expect((await agentOn('absent')).run('Hi')).rejects.toThrow('ollama pull absent');
  });
});
