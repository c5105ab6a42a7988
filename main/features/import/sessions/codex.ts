// Reads Codex's sessions. A file is a list of items, and a fork's names the session that it goes on from.
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isObject, parseObject, type JsonObject } from '../../../core/json';
import { textBlock, textOf, type Content } from '../../../core/messages';
import { fieldsOf, itemsOf, textIn } from '../candidate';
import { COMPRESSED } from './compressed';
import { callOf, imageOf, objectsIn, type Conversation, type Original } from './conversation';

/** What Codex says in the user's name. */
const ADDED =
  /^(?:# AGENTS\.md instructions|<\/?image\b[^>]*>$|<(skill|[a-z]+(?:[_ ][a-z]+)+)\b[^>]*>[^]*<\/\1>$)/;
const DEEPEST_FORK = 50;

export interface CodexHome {
  /** The files of all its sessions. */
  paths: string[];
  titles: Map<string, string>;
}

/** Later names take the place of earlier ones. */
export async function codexTitles(
  index: string,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const titles = new Map<string, string>();
  if (!(await stat(index).catch(() => undefined))?.isFile()) return titles;
  for await (const { line } of objectsIn(index, signal))
    titles.set(textIn(line.id), textIn(line.thread_name));
  return titles;
}

/** `undefined` for a file with no conversation of the user's. */
export async function codexSession(
  path: string,
  home: CodexHome,
  signal: AbortSignal,
): Promise<Original | undefined> {
  let [id, cwd] = ['', ''];
  for await (const { line } of objectsIn(path, signal)) {
    const item = itemIn(line);
    if (line.type === 'session_meta' && !id) {
      if (fieldsOf(item.source).subagent) return undefined;
      id = textIn(item.id);
    }
    // The earliest files name their folder only to the model.
    cwd ||=
      textIn(item.cwd) || (/<cwd>(.+)<\/cwd>/.exec(textOf(contentOf(item.content)))?.[1] ?? '');
    if (saidIn(item).length === 0) continue;
    id ||= basename(path.replace(COMPRESSED, ''), '.jsonl').slice(-36);
    const read = async (into: Conversation, stop: AbortSignal) => {
      await readItems({ path, end: Infinity, depth: 0 }, home, into, stop);
      return home.titles.get(id);
    };
    return { from: 'Codex', id, path, cwd, read };
  }
  return undefined;
}

async function readItems(
  { path, end, depth }: { path: string; end: number; depth: number },
  home: CodexHome,
  into: Conversation,
  signal: AbortSignal,
): Promise<void> {
  const undone = await undoneSpans(path, end, signal);
  let model = 'codex';
  let hasHeader = false;
  for await (const { line, start } of objectsIn(path, signal, () => into.damaged++)) {
    if (Number(line.ordinal) >= end) break;
    if (undone.some(([from, to]) => from <= start && start < to)) continue;
    const item = itemIn(line);
    if (line.type === 'session_meta' && !hasHeader) {
      hasHeader = true;
      const { thread_id: baseId, end_ordinal_exclusive: baseEnd } = fieldsOf(item.history_base);
      const base =
        textIn(baseId) &&
        home.paths.find(
          (each) =>
            each !== path && each.replace(COMPRESSED, '').endsWith(`${textIn(baseId)}.jsonl`),
        );
      if (base && depth < DEEPEST_FORK)
        await readItems(
          { path: base, end: Number(baseEnd ?? Infinity), depth: depth + 1 },
          home,
          into,
          signal,
        );
      else if (baseId) into.damaged++;
    }
    into.at(line.timestamp);
    if (line.type === 'turn_context') model = textIn(item.model) || model;
    else if (line.type === 'compacted' && textIn(item.message).trim())
      await into.summary(textIn(item.message));
    else if (line.type !== 'event_msg') await take(item, `openai/${model}`, into);
  }
}

/** The parts of the file that hold turns which the user took back. */
async function undoneSpans(
  path: string,
  end: number,
  signal: AbortSignal,
): Promise<[from: number, to: number][]> {
  const turns: number[] = [];
  const spans: [number, number][] = [];
  for await (const { line, start } of objectsIn(path, signal)) {
    if (Number(line.ordinal) >= end) break;
    const item = itemIn(line);
    if (saidIn(item).length > 0) turns.push(start);
    const [first] =
      item.type === 'thread_rolled_back' && Number(item.num_turns) > 0
        ? turns.splice(-Number(item.num_turns))
        : [];
    if (first !== undefined) spans.push([first, start]);
  }
  return spans;
}

async function take(item: JsonObject, model: string, into: Conversation): Promise<void> {
  const { type, role, call_id: callId, name, output } = item;
  const reply = (text: string, kind: 'text' | 'thinking') =>
    into.reply(text.trim() ? [{ type: kind, text }] : [], model);
  const call = (tool: unknown, input: JsonObject) =>
    into.reply([callOf(callId, tool, input)], model);
  if (type === 'message' && role === 'assistant')
    await reply(textOf(contentOf(item.content)), 'text');
  else if (type === 'message') await into.user(saidIn(item));
  else if (type === 'reasoning') await reply(textOf(contentOf(item.summary)), 'thinking');
  else if (type === 'function_call')
    await call(name, parseObject(textIn(item.arguments)) ?? fieldsOf(item.arguments));
  else if (type === 'custom_tool_call') await call(name, { input: textIn(item.input) });
  else if (type === 'local_shell_call')
    await call('shell', { command: fieldsOf(item.action).command });
  else if (textIn(type).endsWith('_output')) {
    // The earliest files wrap a command's output in JSON.
    const wrapped = isObject(output) ? output : parseObject(textIn(output));
    const inner = wrapped?.metadata ? wrapped.output : isObject(output) ? output.content : output;
    into.result(textIn(callId), contentOf(inner), Boolean(fieldsOf(wrapped?.metadata).exit_code));
  }
}

/** The earliest files hold bare items. */
function itemIn(line: JsonObject): JsonObject {
  return isObject(line.payload) ? line.payload : line;
}

function saidIn({ type, role, content }: JsonObject): Content[] {
  if (type !== 'message' || role !== 'user') return [];
  return contentOf(content).filter(
    (block) => block.type !== 'text' || !ADDED.test(block.text.trim()),
  );
}

function contentOf(given: unknown): Content[] {
  const blocks: JsonObject[] =
    typeof given === 'string' ? [{ text: given }] : itemsOf(given).map(fieldsOf);
  return blocks.flatMap(({ text, image_url: address }): Content[] => {
    const [start, type] = /^data:([\w/]+);base64,/.exec(textIn(address)) ?? [];
    if (address) return [imageOf(type, textIn(address).slice(start?.length))];
    return textIn(text).trim() ? [textBlock(textIn(text))] : [];
  });
}
