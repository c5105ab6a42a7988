import { textBlock } from '../../core/messages';
import type { PluginApi } from '../../core/plugin';
import type { SessionHandle } from '../../core/session-handle';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Tool } from '../../core/tools';
import type { Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { memoryCommand } from './command';
import { indexAllowance, indexOf, recalled } from './index-text';
import { Memory } from './notebook';
import { SessionMemory } from './session-memory';

const MOST_WARNINGS = 3;

export function memoryPlugin(api: PluginApi, workspace: Workspace, sessions: Sessions): void {
  const memory = new Memory(workspace.engine.home, workspace.projectId);
  const memories = new WeakMap<SessionHandle, SessionMemory>();
  const isOn = () => workspace.configuration.settings.memory?.enabled !== false;

  api.on('system_prompt', async ({ prompt }, { session }) => {
    if (!isOn()) return undefined;
    const { notes, problems } = await memory.read();
    const isFirst = sessions.of(session).journal.projection.epoch === undefined;
    for (const text of isFirst ? problems.slice(0, MOST_WARNINGS) : [])
      session.notify(text, 'warning');
    const index = indexOf(notes, indexAllowance(session.info().contextWindow ?? Infinity));
    return index ? { prompt: `${prompt}\n\n${index}` } : undefined;
  });
  api.on('session_start', (_event, { session }) => {
    memories.set(session, new SessionMemory(sessions.of(session), memory));
  });
  api.on('before_request', (_event, { session }) => memories.get(session)?.beforeRequest());
  api.on('agent_end', ({ cause }, { session }) =>
    memories.get(session)?.afterRun(cause === 'done'),
  );
  api.on('session_end', (_event, { session, signal }) => memories.get(session)?.close(signal));
  api.registerCommand(memoryCommand(memory, sessions));
  api.registerTool(recallTool(memory, isOn));
}

function recallTool(memory: Memory, isOn: () => boolean): Tool<{ query: string }> {
  return {
    name: 'recall',
    description: 'Search the memory notes from earlier sessions.',
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    kind: 'read',
    summary: ({ query }) => query,
    async execute({ query }) {
      if (!isOn()) throw new PhrasedError(msg`The user has turned memory off.`);
      const found = recalled((await memory.read()).notes, query);
      const texts = found.map(({ scope, name, text }) => `## ${scope}/${name}\n${text}`);
      return { content: [textBlock(texts.join('\n\n') || 'No note matches. Try other words.')] };
    },
  };
}
