// Reads Claude Code's sessions. A file is a tree of lines, of which one branch is the conversation.
import { basename } from 'node:path';
import type { JsonObject } from '../../../core/json';
import { textBlock, textOf, type Content, type ReplyBlock } from '../../../core/messages';
import { fieldsOf, itemsOf, textIn } from '../candidate';
import { callOf, imageOf, objectsIn, type Conversation, type Original } from './conversation';

/** What Claude Code adds to a message, or says in the user's name. */
const ADDED =
  /<(system-reminder|local-command-\w+|ide_\w+|task-notification|command-message)>[^]*?<\/\1>/g;
const INTERRUPTION = /^\[Request interrupted by user/;

interface Node {
  parent: Node | undefined;
  start: number;
  /** The reply that it is a piece of. */
  replyId: string;
}

/** `undefined` for a file with no conversation of the user's. */
export async function claudeSession(
  path: string,
  signal: AbortSignal,
): Promise<Original | undefined> {
  let cwd = '';
  let isConversation = false;
  for await (const { line } of objectsIn(path, signal)) {
    if (line.isSidechain === true) continue;
    cwd ||= textIn(line.cwd);
    const isTyped =
      line.type === 'user' &&
      saidIn(line).some((block) => block.type !== 'text' || !block.text.startsWith('/'));
    isConversation ||= isTyped || replyIn(line).length > 0;
    if (cwd && isConversation) break;
  }
  const read = (into: Conversation, stop: AbortSignal) => readBranch(path, into, stop);
  return isConversation
    ? { from: 'Claude Code', id: basename(path, '.jsonl'), path, cwd, read }
    : undefined;
}

async function readBranch(path: string, into: Conversation, signal: AbortSignal) {
  const { starts, replyIds, title } = await outlineOf(path, signal);
  /** By line: how many messages came before it. */
  const seen = new Map<unknown, number>();
  let keptFrom: number | undefined;
  for await (const { line, start } of objectsIn(path, signal, () => into.damaged++)) {
    if (line.isSidechain === true || (line.uuid && seen.has(line.uuid))) continue;
    seen.set(line.uuid, into.count);
    if (line.subtype === 'compact_boundary') {
      const { headUuid } = fieldsOf(fieldsOf(line.compactMetadata).preservedSegment);
      keptFrom = headUuid ? seen.get(headUuid) : undefined;
    }
    const { id, model } = fieldsOf(line.message);
    // The calls of one reply, and their results, may hang on branches of their own.
    for (const block of line.type === 'user' ? blocksOf(line) : []) {
      if (block.type === 'tool_result')
        into.result(textIn(block.tool_use_id), contentOf(block.content), block.is_error === true);
    }
    if (!starts.has(start) && !(id && replyIds.has(textIn(id)))) continue;
    into.at(line.timestamp);
    if (line.isCompactSummary === true)
      await into.summary(textOf(contentOf(fieldsOf(line.message).content)), keptFrom);
    else if (line.type === 'assistant')
      await into.reply(replyIn(line), `anthropic/${textIn(model) || 'claude'}`, textIn(id));
    else await into.user(saidIn(line));
  }
  return title;
}

/** The lines from the latest message back to the first. */
async function outlineOf(path: string, signal: AbortSignal) {
  const nodes = new Map<unknown, Node>();
  const titles = { custom: '', made: '' };
  let [previous, leaf]: (Node | undefined)[] = [];
  for await (const { line, start } of objectsIn(path, signal)) {
    titles.custom = textIn(line.customTitle) || titles.custom;
    titles.made = textIn(line.aiTitle) || titles.made;
    const isMessage = line.type === 'user' || line.type === 'assistant';
    if (line.isSidechain === true || (line.uuid ? nodes.has(line.uuid) : !isMessage)) continue;
    const parentId = line.logicalParentUuid ?? line.parentUuid;
    // The child of a line that is lost, and a summary, follow what came last.
    const isRoot = parentId === null && line.subtype !== 'compact_boundary';
    const parent: Node | undefined = isRoot ? undefined : (nodes.get(parentId) ?? previous);
    previous = { parent, start, replyId: textIn(fieldsOf(line.message).id) };
    if (line.uuid) nodes.set(line.uuid, previous);
    if (isMessage) leaf = previous;
  }
  const [starts, replyIds] = [new Set<number>(), new Set<string>()];
  for (let node = leaf; node; node = node.parent) {
    starts.add(node.start);
    replyIds.add(node.replyId);
  }
  return { starts, replyIds, title: titles.custom || titles.made || undefined };
}

function blocksOf(line: JsonObject): JsonObject[] {
  return asBlocks(fieldsOf(line.message).content);
}

function asBlocks(content: unknown): JsonObject[] {
  return typeof content === 'string'
    ? [{ type: 'text', text: content }]
    : itemsOf(content).map(fieldsOf);
}

function contentOf(given: unknown): Content[] {
  return asBlocks(given).flatMap(({ type, text, source }): Content[] => {
    if (type === 'image') return [imageOf(fieldsOf(source).media_type, fieldsOf(source).data)];
    const said = type === 'text' ? textIn(text).replace(ADDED, '').trim() : '';
    return said ? [textBlock(said)] : [];
  });
}

/** The user's own words. Those typed during a turn are logged as an attachment. */
function saidIn(line: JsonObject): Content[] {
  const { type, prompt } = fieldsOf(line.attachment);
  const given =
    line.type === 'user' ? fieldsOf(line.message).content : type === 'queued_command' && prompt;
  return contentOf(line.isMeta === true ? [] : given).flatMap((block): Content[] => {
    if (block.type !== 'text') return [block];
    const inTag = (tag: string) => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(block.text)?.[1];
    const command = block.text.startsWith('<command-') && inTag('command-name');
    if (command) return [textBlock(`${command} ${inTag('command-args') ?? ''}`.trim())];
    return INTERRUPTION.test(block.text) ? [] : [block];
  });
}

function replyIn(line: JsonObject): ReplyBlock[] {
  const isReal =
    line.type === 'assistant' &&
    line.isApiErrorMessage !== true &&
    fieldsOf(line.message).model !== '<synthetic>';
  return (isReal ? blocksOf(line) : []).flatMap(
    ({ type, id, name, input, text, thinking }): ReplyBlock[] => {
      if (type === 'tool_use') return [callOf(id, name, fieldsOf(input))];
      if (type === 'thinking' && textIn(thinking).trim()) return [{ type, text: textIn(thinking) }];
      return type === 'text' && textIn(text).trim() ? [textBlock(textIn(text))] : [];
    },
  );
}
