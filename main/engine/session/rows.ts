// The log, as the conversation shows it.
import { parseObject, type JsonObject } from '../../core/json';
import { imagesOf, textOf, type Content, type ReplyBlock } from '../../core/messages';
import { imagePathsIn } from '../../core/text/image-paths';
import { withoutPlanTags } from '../../core/text/plan-tags';
import type { Tool } from '../../core/tools';
import { pathsToName } from '../checkpoints/folders';
import type { EndedSubagent, Entry } from '../log/entries';
import type { ImageReference, Row, SubagentView, ToolRow } from './transcript';

type Tools = ReadonlyMap<string, Tool>;

const MOST_NAMED_FILES = 3;
const LONGEST_SUMMARY = 200;

/** Turns entries into rows, one after the other, pairing each result with its call. */
export class RowMaker {
  /** The calls of this run that have no result yet, by call id. */
  readonly openCalls = new Map<string, ToolRow>();

  /** New rows, and new versions of earlier ones. */
  rowsFor(entry: Entry, tools: Tools): Row[] {
    const { id } = entry;
    if (entry.type === 'notice') {
      const { level, text, subagent, at } = entry;
      const more = subagent && { subagent: viewOfPluginRun(subagent, at), report: subagent.report };
      return [{ kind: 'notice', id, level, text, ...more }];
    }
    if (entry.type === 'run_end') {
      this.openCalls.clear();
      const { cause, error, failure, keyProvider, cutOff, author } = entry;
      if (cause === 'done' && !cutOff) return [];
      return [{ kind: 'end', id, cause, error, failure, keyProvider, cutOff, author }];
    }
    if (entry.type === 'action') return actionRows(entry);
    if (entry.type === 'unconfined') {
      const call = this.openCalls.get(entry.callId);
      const marked = call && { ...call, sandbox: entry.sandbox };
      if (marked) this.openCalls.set(entry.callId, marked);
      return marked ? [marked] : [];
    }
    if (entry.type === 'answer') {
      const { callId, text, author } = entry;
      const call = this.openCalls.get(callId);
      // The result follows at once, and brings the row.
      if (call) this.openCalls.set(callId, { ...call, answer: { text, author } });
      return [];
    }
    if (entry.type === 'rewind') return [{ kind: 'rewind', id, returned: entry.returned === true }];
    if (entry.type === 'clearing' || entry.type === 'compaction') {
      const { tokensBefore, tokensAfter } = entry;
      const { summary, problem } = entry.type === 'compaction' ? entry : {};
      return [{ kind: 'compaction', id, tokensBefore, tokensAfter, summary, problem }];
    }
    if (entry.type === 'restore') {
      const all = pathsToName(entry.changes);
      const [paths, count] = [all.slice(0, MOST_NAMED_FILES), all.length];
      return count > 0 ? [{ kind: 'restore', id, action: entry.action, paths, count }] : [];
    }
    if (entry.type === 'approval' && entry.witnessed) {
      const { callId, decision, author } = entry;
      return [{ kind: 'answer', id, callId, allowed: decision !== 'deny', author }];
    }
    if (entry.type !== 'message') return [];

    const { message } = entry;
    if (message.role === 'assistant') {
      return message.content.flatMap((block, index) =>
        this.#replyRows(block, `${id}:${index}`, message.thinkingMs, tools),
      );
    }
    const text = textOf(message.content.filter((block) => block.type === 'image' || !block.hidden));
    const images = referencesTo(message.content, id);
    if (message.role === 'user') {
      const signed = entry.author && entry.author !== 'owner' && { author: entry.author };
      return text || images.length > 0 ? [{ kind: 'user', id, text, images, ...signed }] : [];
    }

    const call = this.openCalls.get(message.callId);
    this.openCalls.delete(message.callId);
    const { isError, view, durationMs } = message;
    const addedAt = textOf(message.content.slice(0, 1)).length;
    const added = addedAt < text.length && { addedAt };
    const named = images.length === 0 && imageSource(text, id);
    return call
      ? [{ ...call, outcome: { text, ...added, ...named, images, isError, view, durationMs } }]
      : [];
  }

  #replyRows(block: ReplyBlock, id: string, durationMs: number | undefined, tools: Tools): Row[] {
    if (block.type !== 'tool_call') {
      const { text } = block;
      if (!text.trim()) return [];
      return [
        block.type === 'text'
          ? { kind: 'text', id, text: withoutPlanTags(text), ...imageSource(text, id) }
          : { kind: 'thinking', id, text, durationMs },
      ];
    }
    const tool = block.shown ? undefined : tools.get(block.name);
    const args = parseObject(block.arguments) ?? {};
    const row: ToolRow = {
      kind: 'tool',
      id,
      callId: block.id,
      tool: block.name,
      toolKind: (block.shown ?? tool)?.kind ?? 'other',
      summary: summaryLine(block.shown?.summary ?? describe(tool, args), args),
      args,
    };
    this.openCalls.set(block.id, row);
    return [row];
  }
}

/** A later release may log other actions. */
function actionRows(entry: Entry & { type: 'action' }): Row[] {
  const row = { kind: 'action', id: entry.id, author: entry.author } as const;
  if (entry.action === 'continue') return [{ ...row, action: entry.action }];
  const { action, task } = entry;
  return ['stop_task', 'background_task'].includes(action) ? [{ ...row, action, task }] : [];
}

/** Never fails: the arguments may be ones that did not pass validation. */
function describe(tool: Tool | undefined, args: JsonObject): unknown {
  try {
    return tool?.summary?.(args);
  } catch {
    return undefined;
  }
}

export function summaryLine(summary: unknown, args: JsonObject): string {
  const text = typeof summary === 'string' ? summary : JSON.stringify(args).replace(/^\{\}$/, '');
  const line = text
    .slice(0, 2 * LONGEST_SUMMARY)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > LONGEST_SUMMARY ? `${line.slice(0, LONGEST_SUMMARY)}…` : line;
}

function imageSource(text: string, id: string): { imageSource: string } | undefined {
  return imagePathsIn(text).length > 0 ? { imageSource: id } : undefined;
}

function referencesTo(content: Content[], entryId: string): ImageReference[] {
  return imagesOf(content).map((_image, index) => ({ entryId, index }));
}

type PluginRunFacts = Omit<EndedSubagent, 'status' | 'report'> & Pick<SubagentView, 'status'>;

/** A plugin's subagent has no number, no call and no worktree. */
export function viewOfPluginRun(facts: PluginRunFacts, endedAt: number | null): SubagentView {
  const { sessionId, agent, description, status, problem = null, startedAt, steps } = facts;
  return {
    sessionId,
    number: null,
    agent,
    description,
    rowId: null,
    status,
    problem,
    isBackground: false,
    mayGoToBackground: false,
    startedAt,
    endedAt,
    stepCount: steps,
    latestSteps: [],
    copyId: null,
    worktree: null,
  };
}
