import { join, relative } from 'node:path';
import type { JsonObject } from '../../core/json';
import type { PluginApi } from '../../core/plugin';
import { remembered } from '../../core/remembered';
import type { SessionHandle } from '../../core/session-handle';
import { msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { recentReads } from '../../engine/log/message-parts';
import type { Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { Briefing } from './briefing';
import { exists } from './places';
import { rootsOf, type Findings, type Roots } from './sources';

export { listSources } from './listing';
export { linesOf } from './markdown';

interface Progress {
  /** What has happened since the session's last request. */
  news: { hasMessage: boolean; touched: string[] };
  /** What was found on disk. It holds until a message comes, or a tool runs that may write. */
  survey?: { roots: Roots; findings: Findings };
}

const MOST_WORDS = 40;
const LONGEST_COMMAND = 4000;
const INIT_ADVICE = `It is given to every coding agent that works here, so keep it under 60 lines. Cover:
- how to build, test (also a single test), lint and run, with the project's real commands
- the layout, and what cannot be seen from any one file
- conventions that differ from the language's defaults, and traps
Take over what a README, CONTRIBUTING.md, CLAUDE.md, .cursorrules or
.github/copilot-instructions.md asks of contributors. Leave out general advice and secrets,
invent nothing, and change no other file.`;

export function createInstructions({ sessions }: EngineApi): Feature {
  return { name: 'instructions', plugin: (api, workspace) => plugin(api, workspace, sessions) };
}

function plugin(api: PluginApi, workspace: Workspace, sessions: Sessions): void {
  api.on('system_prompt', async ({ prompt }, { session }) => {
    const text = await new Briefing(sessions.of(session), await rootsOf(workspace)).forPrompt();
    return text ? { prompt: `${prompt}\n\n${text}` } : undefined;
  });
  followWork(api, workspace, sessions);
  api.registerCommand({
    name: 'init',
    description: msg`Draft an AGENTS.md for this project, or improve the one that is there`,
    argumentHint: '[wishes]',
    async run(wishes) {
      const path = join((await rootsOf(workspace)).root, 'AGENTS.md');
      const shown = relative(workspace.cwd, path);
      const order = (await exists(path))
        ? `Read ${shown}, study this project, and improve the file. Keep every rule that is in it.`
        : `Study this project and write ${shown}.`;
      return { prompt: `${order} ${INIT_ADVICE}\n\n${wishes}`.trim() };
    },
  });
}

function followWork(api: PluginApi, workspace: Workspace, sessions: Sessions): void {
  const noNews = () => ({ hasMessage: false, touched: [] });
  const progressOf = remembered<SessionHandle, Progress>(() => ({ news: noNews() }));
  const pathsOf = (name: string, args: JsonObject) => {
    const tool = workspace.tools.get(name);
    const command = tool?.kind === 'exec' && typeof args.command === 'string' ? args.command : '';
    return [...(tool?.paths?.(args) ?? []), ...pathsInCommand(command)];
  };

  api.on('user_prompt', (_event, { session }) => {
    progressOf(session).news.hasMessage = true;
    progressOf(session).survey = undefined;
  });
  api.on('tool_result', ({ name, args, ran }, { session }) => {
    if (workspace.tools.get(name)?.kind !== 'read') progressOf(session).survey = undefined;
    if (ran && args) progressOf(session).news.touched.push(...pathsOf(name, args));
  });
  api.on('before_request', async ({ model }, { session }) => {
    const progress = progressOf(session);
    const { hasMessage, touched } = progress.news;
    progress.news = noNews();
    if (!hasMessage && touched.length === 0) return;
    const mentioned = hasMessage ? mentionedPaths(session) : [];
    const survey = (progress.survey ??= { roots: await rootsOf(workspace), findings: new Map() });
    const briefing = new Briefing(sessions.of(session), survey.roots, survey.findings);
    const { epoch, isPromptStale } = sessions.of(session).journal.projection;
    if (hasMessage && epoch?.model === model && !isPromptStale) await briefing.tellOfEdits();
    await briefing.tellOfPaths([...touched, ...mentioned]);
  });
}

function mentionedPaths(session: SessionHandle): string[] {
  const messages = session.messages();
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role !== 'user') + 1);
  return recentReads(unanswered, []).map(({ path }) => String(path));
}

/** The words of a command that look like paths. A wrong guess only leads to no file. */
function pathsInCommand(command: string): string[] {
  const words = command.slice(0, LONGEST_COMMAND).match(/"[^"]*"|'[^']*'|[^\s;&|<>()="']+/g) ?? [];
  return words
    .filter((word, index) => word.includes('/') || words[index - 1] === 'cd')
    .map((word) => word.replace(/^["']|["']$/g, ''))
    .slice(0, MOST_WORDS);
}
