// A model that has printed one call may print the next where it reads as an example, and then stop.
import type { PluginApi, SessionHandle } from '../../core/plugin';
import { mentionsCall } from './printed';

const REMINDER =
  'The calls in your last reply were only text, so none ran. If you meant them, make real tool calls now.';

export function remindOfPrintedCalls(
  api: PluginApi,
  namesOf: (session: SessionHandle) => string[],
): void {
  // Each run has a signal of its own.
  const printing = new WeakSet<AbortSignal>();
  api.on('turn_end', ({ message: { content, stop } }, { session, signal }) => {
    const calls = content.filter((block) => block.type === 'tool_call');
    if (calls.some(({ printed }) => printed)) printing.add(signal);
    if (calls.length > 0 || stop !== 'end' || !printing.delete(signal)) return;
    const tools = namesOf(session);
    if (content.some((block) => block.type === 'text' && mentionsCall(block.text, tools)))
      session.inject(REMINDER);
  });
}
