// A scripted agent on the official SDK. `node acp-agent.mjs FOLDER` reads FOLDER/script.json, and
// notes each request in FOLDER/heard.jsonl. `turns` has the steps for a prompt with those words.
import { execSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const folder = process.argv[2];
const script = () => JSON.parse(readFileSync(join(folder, 'script.json'), 'utf8'));
const note = (method, params) =>
  appendFileSync(join(folder, 'heard.jsonl'), `${JSON.stringify({ method, ...params })}\n`);
const values = { mode: 'auto', model: 'small' };
const CHOICES = { mode: ['auto', 'default', 'plan'], model: ['small', 'large'] };
const configOptions = () =>
  Object.entries(CHOICES).map(([id, all]) => ({
    id: `its-${id}`,
    name: id,
    category: id,
    type: 'select',
    currentValue: values[id],
    options: all.map((value) => ({ value, name: value })),
  }));
const COMMANDS = [{ name: 'review', description: 'Review the changes', input: { hint: 'focus' } }];
let cwd;
let cancel;
let calls = 0;

function open({ params, client }, sessionId = `session-${process.pid}`) {
  if (script().signedOut && !existsSync(join(folder, 'signed-in')))
    throw acp.RequestError.authRequired();
  cwd = params.cwd;
  const update = { sessionUpdate: 'available_commands_update', availableCommands: COMMANDS };
  setImmediate(() => client.notify('session/update', { sessionId, update }));
  return { sessionId, configOptions: configOptions() };
}

async function prompt({ params: { sessionId, prompt: blocks }, client }) {
  const tell = (update) => client.notify('session/update', { sessionId, update });
  const chunk = (kind, text) => tell({ sessionUpdate: kind, content: { type: 'text', text } });
  const last = blocks.findLast(({ text }) => text).text;
  const [, steps = [{ say: 'Heard.' }]] =
    Object.entries(script().turns ?? {}).findLast(([words]) => last.includes(words)) ?? [];

  /** Returns whether it was done. */
  async function call(told, deed, asks = true) {
    const toolCall = { toolCallId: `call-${++calls}`, ...told };
    const options = ['allow_always', 'reject_once', 'allow_once'].map((kind) => ({
      optionId: `${kind}!`,
      name: kind,
      kind,
    }));
    await tell({ sessionUpdate: 'tool_call', status: 'pending', ...toolCall });
    const request = { sessionId, toolCall: { toolCallId: toolCall.toolCallId }, options };
    const { outcome } = asks ? await client.request('session/request_permission', request) : {};
    if (asks) note('answer', outcome);
    if (asks && outcome.optionId !== 'allow_once!') return false;
    const text = deed()?.toString();
    const content = text ? [{ type: 'content', content: { type: 'text', text } }] : undefined;
    await tell({
      sessionUpdate: 'tool_call_update',
      toolCallId: toolCall.toolCallId,
      status: 'completed',
      content,
    });
    return true;
  }

  for (const step of steps) {
    const path = resolve(cwd, step.edit ?? step.read ?? step.write ?? '.');
    let isDone = true;
    if (step.think) await chunk('agent_thought_chunk', step.think);
    if (step.say)
      for (const piece of step.say.split(/(?= )/)) await chunk('agent_message_chunk', piece);
    if (step.update) await tell(step.update);
    if (step.write) writeFileSync(path, step.text);
    if (step.read)
      isDone = await call(
        { title: 'Read', kind: 'read', rawInput: { file_path: path } },
        () => readFileSync(path),
        step.asks,
      );
    if (step.edit) {
      const oldText = existsSync(path) ? readFileSync(path, 'utf8') : null;
      const content = [{ type: 'diff', path, oldText, newText: step.text }];
      isDone = await call(
        { title: 'Edit', kind: 'edit', content },
        () => writeFileSync(path, step.text),
        step.asks,
      );
    }
    if (step.run) {
      const told = { title: 'Shell', kind: 'execute', rawInput: { command: step.run } };
      isDone = await call(told, () => execSync(step.run, { cwd }), step.asks);
    }
    if (step.leave)
      note('left', { pid: spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).pid });
    if (step.print) process.stdout.write(step.print);
    if (step.crash) {
      writeSync(2, step.crash);
      process.exit(3);
    }
    if (step.wait)
      await new Promise((resolve) => (cancel = step.wait === 'deaf' ? undefined : resolve));
    if (step.wait || (!isDone && step.givesUp)) return { stopReason: 'cancelled' };
    if (step.end) return step.end;
  }
  return { stopReason: 'end_turn' };
}

const handlers = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: 'scripted', version: '1.2.3' },
    agentCapabilities: script().capabilities ?? {
      loadSession: true,
      promptCapabilities: { image: true },
    },
    authMethods: [{ type: 'terminal', id: 'login', name: 'Sign in', args: ['--login'] }],
  }),
  'session/new': open,
  async 'session/load'(context) {
    const { sessionId } = context.params;
    if (script().forgets) throw acp.RequestError.sessionNotFound(sessionId);
    const update = {
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text: 'Replayed' },
    };
    await context.client.notify('session/update', { sessionId, update });
    return open(context, sessionId);
  },
  'session/set_config_option'({ params: { configId, value } }) {
    const id = configId.replace('its-', '');
    if (!CHOICES[id].includes(value)) throw acp.RequestError.invalidParams();
    values[id] = value;
    return { configOptions: configOptions() };
  },
  'session/prompt': prompt,
};

if (process.argv.includes('--login')) writeFileSync(join(folder, 'signed-in'), '');
else {
  note('start', { pid: process.pid, environment: process.env });
  const app = acp.agent({ name: 'scripted' }).onNotification('session/cancel', () => cancel?.());
  for (const [method, handle] of Object.entries(handlers))
    app.onRequest(method, (context) => (note(method, context.params), handle(context)));
  app.connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
}
