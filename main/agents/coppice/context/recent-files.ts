import { checkArguments } from '../../../core/arguments';
import type { JsonObject } from '../../../core/json';
import { imagesOf, textOf, type Content } from '../../../core/messages';
import type { Tool, ToolContext } from '../../../core/tools';
import { hiddenBlock } from '../../../engine/log/message-parts';
import { placeOf } from '../../../platform/permissions/places';
import { CHARACTERS_PER_TOKEN, textTokens } from '../../../providers/tokens';

/** Makes the reads again, newest first, for as long as they fit. Returns them oldest first. */
export async function filesAgain(
  reads: JsonObject[],
  tokens: number,
  read: Tool,
  context: ToolContext,
): Promise<Content[]> {
  const files: Content[] = [];
  let left = tokens;
  for (const args of reads) {
    // A file counts as seen only if it is sent.
    const marks = new Map<string, unknown>();
    const session = { ...context.session, setState: marks.set.bind(marks) };
    const resultLimit = Math.max(context.resultLimit, left * CHARACTERS_PER_TOKEN);
    const text = await textOfRead(args, read, { ...context, session, resultLimit }).catch(() => '');
    if (!text || textTokens(text) > left) continue;
    left -= textTokens(text);
    for (const [key, value] of marks) context.session.setState(key, value);
    files.unshift(hiddenBlock(text));
  }
  return files;
}

/** Empty for what the agent may not read unasked. */
async function textOfRead(args: JsonObject, read: Tool, context: ToolContext): Promise<string> {
  const path = String(checkArguments(read, args).path);
  const place = await placeOf(path, { workspace: context.cwd, readable: [] });
  const asksAlways = context.session.info().mode === 'ask';
  if (asksAlways || place === 'outside' || !(await context.files.mayRead(path))) return '';
  const { content, isError } = await read.execute(args, context);
  if (isError || imagesOf(content).length > 0) return '';
  return `<file path=${JSON.stringify(path)}>\n${textOf(content)}\n</file>`;
}
