// What a server says about using its tools reaches the model together with those tools.
import type { PluginApi } from '../../core/plugin';
import { withTexts } from '../../core/text/results';
import type { Attachment } from './attachment';

export function passOnInstructions(api: PluginApi, attached: ReadonlyMap<string, Attachment>) {
  const notes = () =>
    [...attached].flatMap(([name, { server, prefix }]) => {
      const said = server?.catalogue.instructions;
      return said ? { prefix, text: `The MCP server ${name} says of its tools:\n${said}` } : [];
    });

  api.on('system_prompt', ({ prompt }, { session }) => {
    const all = notes();
    if (all.length === 0) return undefined;
    const offered = api.experimental.listTools(session).filter(({ deferred }) => !deferred);
    const texts = all
      .filter(({ prefix }) => offered.some(({ name }) => name.startsWith(prefix)))
      .map(({ text }) => text);
    return { prompt: [prompt, ...texts].join('\n\n') };
  });

  api.on('tool_result', ({ name, result }, { session }) => {
    if (name !== 'tool_search') return undefined;
    const holds = (content: readonly { type: string; text?: string }[], part: string) =>
      content.some(({ text }) => text?.includes(part));
    const added = notes()
      .filter(({ prefix }) => holds(result.content, `Loaded ${prefix}`))
      .filter(({ text }) => !session.messages().some(({ content }) => holds(content, text)))
      .map(({ text }) => text);
    return { result: withTexts(result, added) };
  });
}
