// The logs of subagents: where they are, and what they start with.
import { join } from 'node:path';
import { recentCount } from '../../agents/coppice/context/plan';
import { callsOf, type Message } from '../../core/messages';
import type { SubagentOrder } from '../../core/subagents';
import { LOG_VERSION, type EntryBody } from '../../engine/log/entries';
import { SessionLog } from '../../engine/log/log';
import type { Session } from '../../engine/session/session';

const RECENT_TOKENS = 4000;
/** What the prompt and the tools depend on. */
const OF_THE_PREFIX = /^(coppice\.(date|loadedTools|situation)$|instructions\.|skills\.listed$)/;

/** Inside the parent's folder, where no list of sessions looks. */
function pathOf(parent: Session, id: string): string | null {
  return parent.journal.log.path && join(parent.outputFolder, '..', 'agents', `${id}.jsonl`);
}

export async function savedLog(parent: Session, id: string): Promise<SessionLog | undefined> {
  const path = pathOf(parent, id);
  return path ? SessionLog.open(path).catch(() => undefined) : undefined;
}

export function newLog(parent: Session, id: string, cwd: string, start: EntryBody[]) {
  const header = { type: 'session' as const, version: LOG_VERSION, id, createdAt: Date.now(), cwd };
  const log = new SessionLog({ ...header, parent: parent.id }, pathOf(parent, id));
  for (const body of start) log.append(body);
  return log;
}

export function historyOf(parent: Session, history: SubagentOrder['history']): EntryBody[] {
  if (history !== 'full' && history !== 'recent') return [];
  const all = answered(parent.journal.projection.messages);
  const kept = history === 'recent' ? recentCount(all, RECENT_TOKENS) : all.length;
  return all.slice(all.length - kept).map((message) => ({
    type: 'message',
    // The parent has paid for these.
    message: message.role === 'assistant' ? { ...message, usage: undefined } : message,
  }));
}

/** Makes the child's first request extend the parent's last, which the provider has cached. */
export function forkOf(parent: Session, sharesFiles: boolean): EntryBody[] {
  const { epoch, messagesBeforeEpoch, state } = parent.journal.projection;
  const entries = historyOf(parent, 'full');
  if (epoch) {
    const { model, system, tools, appended, window } = epoch;
    const copy = { type: 'epoch' as const, model, system, tools, appended, window };
    entries.splice(messagesBeforeEpoch, 0, copy);
  }
  for (const [key, value] of state) {
    if (OF_THE_PREFIX.test(key) || (sharesFiles && key.startsWith('files.')))
      entries.push({ type: 'state', key, value });
  }
  return entries;
}

/** Without the reply whose calls are still running, one of which may be what started the child. */
function answered(messages: Message[]): Message[] {
  const index = messages.findLastIndex(({ role }) => role === 'assistant');
  const reply = messages[index];
  const results = messages.slice(index).filter(({ role }) => role === 'tool');
  const isOpen = reply?.role === 'assistant' && callsOf(reply).length > results.length;
  return isOpen ? messages.slice(0, index) : messages;
}
