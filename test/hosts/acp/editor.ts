// An editor that speaks raw JSON-RPC. Every message of a test is held against the schema.
import { createInterface } from 'node:readline';
import { PassThrough, Readable, Writable } from 'node:stream';
import { ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, onTestFinished } from 'vitest';
import { serveEditor } from '../../../main/hosts/acp/server';
import { schemaProblems } from '../../support/acp-schema';
import { createWorld, startEngine } from '../../support/agent';

export const text = (words) => ({ type: 'text', text: words });
export const choosing =
  (kind) =>
  ({ options }) => ({
    outcome: { outcome: 'selected', optionId: options.find((each) => each.kind === kind).optionId },
  });

export class TestEditor {
  messages = [];
  /** Gives the result for a request of the agent's. */
  answer = choosing('allow_once');
  #waiting = new Map();

  constructor(world, input, output) {
    Object.assign(this, { world, input });
    createInterface({ input: output }).on('line', (line) => void this.#hear(JSON.parse(line)));
    onTestFinished(() => expect(schemaProblems(this.messages)).toEqual([]));
  }

  /** With the agent in this process. */
  static async connect(world, clientCapabilities = {}, choices = {}) {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const stream = ndJsonStream(Writable.toWeb(output), Readable.toWeb(input));
    const { ended } = serveEditor(await startEngine(world), stream, { choices });
    const editor = new TestEditor(world, input, output);
    editor.quit = () => (input.end(), ended);
    onTestFinished(editor.quit);
    await editor.request('initialize', { protocolVersion: 1, clientCapabilities });
    return editor;
  }

  /** A new world and a session. Unless told otherwise, nothing needs approval. */
  static async start({ capabilities, mode = 'auto', ...options } = {}) {
    const editor = await TestEditor.connect(await createWorld(options), capabilities, { mode });
    await editor.open();
    return editor;
  }

  async open(params = {}) {
    this.opened = await this.request('session/new', {
      cwd: this.world.project,
      mcpServers: [],
      ...params,
    });
    return (this.sessionId = this.opened.sessionId);
  }

  /** The result, or `{ error }`. */
  request(method, params) {
    const id = `editor ${this.#waiting.size}`;
    this.send({ id, method, params });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  call(method, params = {}) {
    return this.request(method, { sessionId: this.sessionId, ...params });
  }

  async prompt(...blocks) {
    const prompt = blocks.map((block) => (typeof block === 'string' ? text(block) : block));
    const { stopReason, error } = await this.call('session/prompt', { prompt });
    return stopReason ?? error;
  }

  cancel() {
    this.send({ method: 'session/cancel', params: { sessionId: this.sessionId } });
  }

  send(message) {
    this.messages.push({ jsonrpc: '2.0', ...message });
    this.input.write(`${JSON.stringify(this.messages.at(-1))}\n`);
  }

  asked(method = 'session/request_permission') {
    return this.messages.filter((each) => each.method === method).map(({ params }) => params);
  }

  updates(kind) {
    const all = this.asked('session/update').map(({ update }) => update);
    return all.filter(({ sessionUpdate }) => !kind || sessionUpdate === kind);
  }

  said(kind = 'agent_message_chunk') {
    return this.updates(kind)
      .map(({ content }) => content.text)
      .join('');
  }

  /** Each with its updates merged in. */
  get calls() {
    return this.updates('tool_call').map((call) =>
      Object.assign(
        {},
        call,
        ...this.updates('tool_call_update').filter(
          ({ toolCallId }) => toolCallId === call.toolCallId,
        ),
      ),
    );
  }

  async #hear(message) {
    this.messages.push(message);
    const { id, method, params, result, error } = message;
    if (!method) return this.#waiting.get(id)?.(result ?? { error });
    if (id === undefined) return;
    try {
      this.send({ id, result: await this.answer(params) });
    } catch (failure) {
      this.send({ id, error: { code: -32603, message: failure.message } });
    }
  }
}
