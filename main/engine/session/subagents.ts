// A subagent is a session of its own, on the same loop and pipeline. Its approvals, checkpoints,
// mode and cost are its parent's.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { recentCount } from '../../context/plan';
import type { RunEnd } from '../../core/loop';
import { callsOf, textOf, type Message } from '../../core/messages';
import type { SubagentOrder, SubagentReport } from '../../core/subagents';
import { LOG_VERSION } from '../../sessions/entries';
import { SessionLog } from '../../sessions/log';
import type { AgentSession } from './agent-session';

const DEFAULT_REQUESTS = 50;
const RECENT_TOKENS = 4000;
const MOST_AT_ONCE = 8;

export async function runSubagent(
  parent: AgentSession,
  order: SubagentOrder,
): Promise<SubagentReport> {
  if (parent.origin) throw new Error('A subagent cannot start another.');
  if (parent.children.size >= MOST_AT_ONCE)
    throw new Error(`${MOST_AT_ONCE} subagents are running already.`);
  order.signal.throwIfAborted();
  const child = parent.spawn(logFor(parent, order), order);
  try {
    await parent.journal.hold();
    return await run(child, parent, order).finally(() => parent.journal.letGo());
  } finally {
    parent.children.delete(child);
    await child.close();
  }
}

async function run(child: AgentSession, parent: AgentSession, order: SubagentOrder) {
  const { name, prompt, system, signal, maxRequests = DEFAULT_REQUESTS } = order;
  const { model, thinking } = parent.handle.info();
  child.prefer({ model: order.model ?? model, thinking });
  child.options = { ...parent.options, maxRequests, appendedPrompt: system };
  let text = '';
  child.journal.appended.on((entry) => {
    const reply = entry.type === 'message' && entry.message.role === 'assistant' && entry.message;
    if (reply) text = textOf(reply.content).trim() || text;
    const { model, usage } = reply || (entry.type === 'usage' ? entry : {});
    if (model && usage) parent.journal.append({ type: 'usage', purpose: 'subagent', model, usage });
    if (entry.type === 'notice') parent.handle.notify(`${name}: ${entry.text}`, entry.level);
  });
  const ended = new Promise<RunEnd>((resolve) =>
    child.feed.events.on((event) => event.type === 'run_end' && resolve(event.end)),
  );
  const stop = () => void child.stop();
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    await child.send({ text: prompt, images: [] }, 'parent');
    const { cause, error } = await ended;
    return { text, cause, error };
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

/** Inside the parent's folder, where no list of sessions looks. */
function logFor(parent: AgentSession, { history = 'none' }: SubagentOrder): SessionLog {
  const id = randomUUID();
  const { cwd } = parent.workspace;
  const header = { type: 'session' as const, version: LOG_VERSION, id, createdAt: Date.now(), cwd };
  const path = parent.journal.log.path && join(parent.outputFolder, '..', 'agents', `${id}.jsonl`);
  const log = new SessionLog({ ...header, parent: parent.id }, path);
  const all = history === 'none' ? [] : answered(parent.journal.reading.messages);
  const kept = history === 'recent' ? recentCount(all, RECENT_TOKENS) : all.length;
  for (const message of all.slice(all.length - kept)) {
    const uncounted = message.role === 'assistant' ? { ...message, usage: undefined } : message;
    log.append({ type: 'message', message: uncounted });
  }
  return log;
}

/** Without the reply whose calls are still running, one of which may be what started the child. */
function answered(messages: Message[]): Message[] {
  const index = messages.findLastIndex(({ role }) => role === 'assistant');
  const reply = messages[index];
  const results = messages.slice(index).filter(({ role }) => role === 'tool');
  const isOpen = reply?.role === 'assistant' && callsOf(reply).length > results.length;
  return isOpen ? messages.slice(0, index) : messages;
}
