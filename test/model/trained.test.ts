// `npm run test:model`. What Coppice owes any model, asked of one that is too small to be clever.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PROOF_BEFORE, PROOF_FILE, PROOF_TASK } from '../../main/features/local-models/proof';
import { Agent, createWorld, startEngine } from '../support/agent';
import { startOllama, TRAINED_MODEL } from '../support/ollama';
import { post, relayTo, startLlamaServer, WINDOW } from './servers';

const PATIENCE_MS = 10 * 60_000;
const TASK = 'Create hello.txt with the text: good morning';
const notesOn = (topic) =>
  `Some notes on the ${topic}, to keep in mind:\n` +
  Array.from({ length: 28 }, (_, at) => `Part ${at} of the ${topic} was checked today.`).join('\n');

describe.runIf(TRAINED_MODEL)('trained weights', { timeout: PATIENCE_MS }, () => {
  const servers = {};
  beforeAll(async () => {
    servers.Ollama = await startOllama({ withModels: false, withTrained: true });
    servers['llama.cpp'] = await startLlamaServer();
  });
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.close())));

  /** As a user does it: the settings get the address alone, and Coppice finds out the rest. */
  async function agentOn(name, { files, settings, plugins } = {}) {
    const { url, chats } = await relayTo(servers[name].url);
    const window = name === 'Ollama' && { 'near/trained': { contextWindow: WINDOW } };
    const world = await createWorld({
      api: null,
      files,
      settings: {
        model: 'near/trained',
        providers: { near: { baseUrl: url } },
        modelOverrides: { ...window },
        maxTurns: 8,
        ...settings,
      },
    });
    const agent = await Agent.open(world, await startEngine(world, plugins), {
      choices: { mode: 'edits' },
    });
    /** Whatever the model asks leave for is refused: nobody knows what it will think of. */
    const run = async (text) => {
      await agent.send(text);
      const status = () => expect.poll(() => agent.state.status, { timeout: PATIENCE_MS });
      for (;;) {
        await status().not.toBe('working');
        if (agent.state.approvals.length === 0) return agent.ended();
        const { id } = await agent.approval();
        await agent.answer('deny');
        await expect.poll(() => agent.state.approvals[0]?.id).not.toBe(id);
      }
    };
    return { agent, world, chats, run };
  }

  /** The server took each request, and its model read every token of every message. */
  async function expectWhole(name, chats) {
    expect(chats).not.toEqual([]);
    for (const { request, status, error, promptTokens } of chats) {
      expect({ status, error }).toEqual({ status: 200 });
      const prompt = await promptOf(name, request);
      for (const { content } of request.messages) expect(prompt).toContain(content?.trim() ?? '');
      // A reply that Coppice broke off has no counts.
      if (promptTokens === undefined) continue;
      const { tokens } = await post(`${servers['llama.cpp'].url}/tokenize`, { content: prompt });
      expect(promptTokens).toBe(tokens.length);
    }
  }

  async function promptOf(name, request) {
    const { url } = servers[name];
    if (name !== 'Ollama') return (await post(`${url}/apply-template`, request)).prompt;
    const only = { ...request, stream: false, _debug_render_only: true };
    return (await post(`${url}/api/chat`, only))._debug_info.rendered_template;
  }

  describe.each([
    ['Ollama', 'ollama'],
    ['llama.cpp', 'openai-chat'],
  ])('%s', (name, api) => {
    test.each(['', '/v1'])('is detected at its address with "%s", and answers', async (path) => {
      const { agent, world, chats } = await agentOn(name);
      const address = world.settings.providers.near.baseUrl.replace('http://', '') + path;
      const added = await agent.client.call('endpoint/add', { name: 'added', address });
      expect(added).toMatchObject({ api });
      await agent.call('model/test', { model: 'added/trained' });
      await expect.poll(() => chats).not.toEqual([]);
      await expectWhole(name, chats);
    });

    test('streams, and has its calls run and answered', async () => {
      const { agent, world, chats, run } = await agentOn(name);
      expect(await run(TASK)).toEqual({ cause: 'done' });
      await expectWhole(name, chats);
      expect(agent.state.contextWindow).toBe(WINDOW);
      expect(agent.events.map(({ type }) => type)).toContain('reply_delta');
      // The least that the model must do for there to be a loop to test.
      const at = chats.findIndex(({ calls }) => calls.join() === 'write');
      const { path, content } = JSON.parse(chats[at].arguments);
      expect(world.read(path)).toBe(content);
      expect(chats[at + 1].request.messages.at(-1)).toMatchObject({
        role: 'tool',
        content: `Created ${path}.`,
      });
      expect(agent.rows.at(-1).text).toBe(chats.at(-1).text);
    });

    test("ends the proof's task with a result for each call, and never in silence", async () => {
      const files = { [PROOF_FILE]: PROOF_BEFORE };
      const { agent, chats, run } = await agentOn(name, { files, settings: { maxTurns: 4 } });
      const end = await run(PROOF_TASK);
      await expectWhole(name, chats);
      const rows = agent.rows.filter(({ kind }) => kind === 'tool');
      // Coppice also runs calls that the server took for text.
      expect(rows.length).toBeGreaterThanOrEqual(chats.flatMap(({ calls }) => calls).length);
      expect(rows.filter(({ outcome }) => !outcome)).toEqual([]);
      expect(end.cause).not.toBe('error');
      if (end.cause === 'done') expect(chats.at(-1).text.trim()).not.toBe('');
    });

    test('writes a title', async () => {
      const { agent, chats, run } = await agentOn(name);
      await run('Create shopping.txt with the text: apples and pears');
      const title = await agent.call('history/suggestTitle');
      expect(title).toMatch(/^\S.{0,79}$/u);
      expect(title).not.toMatch(/^(user|assistant):|<\/?title>/i);
      await expect.poll(() => chats.at(-1).text).toContain(title);
      await expectWhole(name, chats);
    });

    test('goes on in a full window, by a compaction that keeps the task', async () => {
      const { agent, chats, run } = await agentOn(name, { settings: { maxTurns: 2 } });
      await run(TASK);
      const compaction = () => agent.rows.find(({ kind }) => kind === 'compaction');
      for (const topic of ['roof', 'door', 'garden', 'cellar', 'stairs', 'kitchen']) {
        if (!compaction()) expect((await run(notesOn(topic))).cause).not.toBe('context_limit');
      }
      expect(compaction().problem).toBeUndefined();
      const { isCut } = chats.findLast(({ request }) => !request.tools?.length);
      expect(/cut short.*\n\[/.test(compaction().summary)).toBe(isCut);
      expect(compaction().tokensAfter).toBeLessThan(compaction().tokensBefore);
      expect(JSON.stringify(chats.at(-1).request.messages)).toContain(TASK);
      await expectWhole(name, chats);
    });

    // Each digit is a token to this model, and a quarter of one in Coppice's estimate.
    test('reports a message that only the server knows to be too long', async () => {
      const { chats, run } = await agentOn(name);
      expect((await run('1234567890'.repeat(400))).cause).toBe('context_limit');
      expect(new Set(chats.map(({ status }) => status))).toEqual(new Set([400]));
    });

    test('goes on after a result that takes far more tokens than it seems to', async () => {
      const result = { content: [{ type: 'text', text: '1234567890\n'.repeat(280) }] };
      // One result is never let fill the window, so a note takes the rest.
      const flood = (_event, { session }) => {
        session.inject('1234567890'.repeat(50));
        return { result };
      };
      const plugins = { digits: (api) => void api.on('tool_result', flood) };
      const { agent, chats, run } = await agentOn(name, { plugins, settings: { maxTurns: 2 } });
      expect((await run(TASK)).cause).not.toMatch(/context_limit|error/);
      const { status, request } = chats.at(-1);
      expect(status).toBe(200);
      expect(JSON.stringify(request.messages)).toContain(TASK);
      expect(agent.rows.map(({ kind }) => kind)).toContain('compaction');
      await expectWhole(
        name,
        chats.filter(({ status }) => status !== 400),
      );
    });
  });

  test("the wizard's proof tells what the model did", async () => {
    const { agent, chats } = await agentOn('Ollama');
    const proof = await agent.call('local/prove', { model: 'trained', window: WINDOW });
    await expectWhole('Ollama', chats);
    expect(proof).toMatchObject({ window: WINDOW, gpuShare: 0 });
    expect(proof.tokensPerSecond).toBeGreaterThan(0);
    expect(proof.calls.length).toBeGreaterThanOrEqual(chats.flatMap(({ calls }) => calls).length);

    const text = chats.reduce(afterChange, PROOF_BEFORE);
    const hasStopped = chats.at(-1).calls.length === 0 && chats.at(-1).text !== '';
    const isRight = text.trim() === PROOF_BEFORE.replace('= 2;', '= 5;').trim();
    expect(proof.state).toBe(isRight && hasStopped ? 'passed' : 'failed');
    console.log(`The proof ${proof.state}.`, ...proof.findings.map(({ text }) => text));
  });
});

/** The proof's file after one reply, worked out from the traffic alone. */
function afterChange(text, { calls, arguments: json }) {
  if (!['edit', 'write'].includes(calls.join())) return text;
  const { path, content, old_string: from, new_string: to } = JSON.parse(json);
  if (!path?.endsWith(PROOF_FILE)) return text;
  return content ?? text.replace(from, to);
}
