// A server's prompts, as commands.
import { isObject, type Command, type Content } from '../../core/plugin';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { RemotePrompt } from './catalogue';
import { contentOf, MOST_IMAGES } from './content';
import { commandNames } from './names';
import type { PromptImages } from './prompt-images';
import type { Server } from './server';
import { listOf, problemOf } from './text';

const WORD = /(?:([^\s="']+)=)?(?:"([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+))/g;

export function commandsOf(server: Server, prefix: string, images: PromptImages): Command[] {
  const { prompts } = server.catalogue;
  const given = prompts.map(({ name }) => name);
  const names = commandNames(prefix, given);
  return prompts.map((prompt) => commandOf(server, prompt, names.get(prompt.name) ?? '', images));
}

function commandOf(
  server: Server,
  prompt: RemotePrompt,
  name: string,
  images: PromptImages,
): Command {
  const names = prompt.arguments.map((each) => each.name);
  const hints = prompt.arguments.map((each) =>
    each.required ? `<${each.name}>` : `[${each.name}]`,
  );
  return {
    name,
    description: prompt.description || msg`A prompt of ${server.launch.name}`,
    argumentHint: hints.join(' ') || undefined,

    async complete(typed, { session }) {
      const start = typed.search(/\S*$/);
      const before = typed.slice(0, start);
      const given = readArguments(before, names).values;
      const next = names.find((each) => !given.has(each));
      if (next === undefined || server.state !== 'connected') return [];
      const params = {
        ref: { type: 'ref/prompt', name: prompt.name },
        argument: { name: next, value: typed.slice(start) },
        context: { arguments: Object.fromEntries(given) },
      };
      // Most servers have no completions. The spent signal keeps typing from offering a sign-in.
      const answer = await server
        .use({ session, signal: AbortSignal.abort() }, (connection) =>
          connection.request('completion/complete', params),
        )
        .catch(() => undefined);
      return listOf(isObject(answer?.completion) && answer.completion.values)
        .map(String)
        .map((label) => ({ label, value: before + (/\s/.test(label) ? `"${label}"` : label) }));
    },

    async run(text, { session }) {
      const { values, rest } = readArguments(text, names);
      for (const each of prompt.arguments) {
        if (!each.required || values.has(each.name)) continue;
        const value = await session.ui.input({ title: each.name, text: each.description });
        if (!value) throw new PhrasedError(msg`It needs ${each.name}: /${name} ${hints.join(' ')}`);
        values.set(each.name, value);
      }
      const params = { name: prompt.name, arguments: Object.fromEntries(values) };
      const { messages } = await server
        .request('prompts/get', params, { session })
        .catch((error: unknown) => {
          throw new PhrasedError(problemOf(error));
        });

      const said = listOf(messages)
        .filter(isObject)
        .map(({ role, content }) => ({ role, blocks: contentOf(content) }));
      const parts = said.map(({ role, blocks }) => textOf(role, blocks)).filter(Boolean);
      if (parts.length === 0) throw new PhrasedError(msg`The prompt ${prompt.name} is empty.`);
      const message = [...parts, rest].filter(Boolean).join('\n\n');
      const shown = said.flatMap(({ blocks }) => blocks).filter(({ type }) => type === 'image');
      images.attach(session, message, shown.slice(0, MOST_IMAGES));
      return { prompt: message };
    },
  };
}

function textOf(role: unknown, blocks: Content[]): string {
  const text = blocks
    .map((block) => (block.type === 'text' ? block.text : '[An image]'))
    .join('\n');
  return role === 'assistant' && text ? `Assistant: ${text}` : text;
}

/** `name=value`, or values in order. The last argument takes all that is left, as it was typed. */
export function readArguments(text: string, names: string[]) {
  const values = new Map<string, string>();
  const loose: { value: string; start: number; end: number }[] = [];
  for (const match of text.matchAll(WORD)) {
    const [whole, key, double, single, bare] = match;
    const value = double ?? single ?? bare ?? '';
    const place = { start: match.index, end: match.index + whole.length };
    if (key !== undefined && names.includes(key)) values.set(key, value);
    else loose.push({ value: key === undefined ? value : whole, ...place });
  }
  const asTyped = (words: typeof loose) =>
    words
      .map(
        ({ start, end }, at) => (at > 0 ? spaceBefore(text, start) : '') + text.slice(start, end),
      )
      .join('');
  const open = names.filter((name) => !values.has(name));
  for (const [at, name] of open.entries()) {
    const words = loose.splice(0, at === open.length - 1 ? Infinity : 1);
    if (words[0]) values.set(name, words.length > 1 ? asTyped(words) : words[0].value);
  }
  return { values, rest: asTyped(loose) };
}

function spaceBefore(text: string, position: number): string {
  return text.slice(text.slice(0, position).trimEnd().length, position);
}
