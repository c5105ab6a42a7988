import { join, relative } from 'node:path';
import type { JsonObject } from '../../core/json';
import type { PluginApi } from '../../core/plugin';
import type { SessionHandle } from '../../core/session-handle';
import { msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { recentReads } from '../../engine/log/message-parts';
import type { Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { Briefing } from './briefing';
import { pathsInCommand } from './folders';
import { messages } from './messages';
import { exists } from './reader';
import { rootOf } from './sources';

export { linesOf } from './markdown';

/** What has happened since a session's last request. */
interface News {
  hasMessage: boolean;
  touched: string[];
}

/** What was found on disk. It holds until a message comes, or a tool runs that may write. */
interface Survey {
  root: string;
  bare: Set<string>;
}

export function createInstructions({ sessions }: EngineApi): Feature {
  return { name: 'instructions', plugin: (api, workspace) => plugin(api, workspace, sessions) };
}

function plugin(api: PluginApi, workspace: Workspace, sessions: Sessions): void {
  api.on('system_prompt', async ({ prompt }, { session }) => {
    const text = await new Briefing(sessions.of(session), await rootOf(workspace)).forPrompt();
    return text ? { prompt: `${prompt}\n\n${text}` } : undefined;
  });
  followWork(api, workspace, sessions);
  api.registerCommand({
    name: 'init',
    description: msg`Draft an AGENTS.md for this project, or improve the one that is there`,
    argumentHint: '[wishes]',
    async run(wishes) {
      const path = join(await rootOf(workspace), 'AGENTS.md');
      const order = (await exists(path)) ? messages.improve : messages.draft;
      const task = `${order(relative(workspace.cwd, path))} ${messages.advice}`;
      return { prompt: `${task}\n\n${wishes}`.trim() };
    },
  });
}

function followWork(api: PluginApi, workspace: Workspace, sessions: Sessions): void {
  const news = new WeakMap<SessionHandle, News>();
  const surveys = new WeakMap<SessionHandle, Survey>();
  const newsOf = (session: SessionHandle) => {
    const known = news.get(session) ?? { hasMessage: false, touched: [] };
    news.set(session, known);
    return known;
  };
  const pathsOf = (name: string, args: JsonObject) => {
    const tool = workspace.tools.get(name);
    const command = tool?.kind === 'exec' && typeof args.command === 'string' ? args.command : '';
    return [...(tool?.paths?.(args) ?? []), ...pathsInCommand(command)];
  };

  api.on('user_prompt', (_event, { session }) => {
    newsOf(session).hasMessage = true;
    surveys.delete(session);
  });
  api.on('tool_result', ({ name, args, ran }, { session }) => {
    if (workspace.tools.get(name)?.kind !== 'read') surveys.delete(session);
    if (ran && args) newsOf(session).touched.push(...pathsOf(name, args));
  });
  api.on('before_request', async ({ model }, { session }) => {
    const { hasMessage, touched } = newsOf(session);
    news.delete(session);
    if (!hasMessage && touched.length === 0) return;
    const mentioned = hasMessage ? mentionedPaths(session) : [];
    const survey = surveys.get(session) ?? { root: await rootOf(workspace), bare: new Set() };
    surveys.set(session, survey);
    const briefing = new Briefing(sessions.of(session), survey.root);
    const { epoch, isPromptStale } = sessions.of(session).journal.projection;
    if (hasMessage && epoch?.model === model && !isPromptStale) await briefing.tellOfEdits();
    await briefing.tellOfFoldersAbove([...touched, ...mentioned], survey.bare);
  });
}

function mentionedPaths(session: SessionHandle): string[] {
  const conversation = session.messages();
  const unanswered = conversation.slice(conversation.findLastIndex(({ role }) => role !== 'user') + 1);
  return recentReads(unanswered, []).map(({ path }) => String(path));
}
