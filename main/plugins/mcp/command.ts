// /mcp
import type { Command, CommandResult, PluginApi, SessionHandle } from '../../core/plugin';
import { lines, msg, PhrasedError, type Words } from '../../core/text/phrase';
import { textView } from '../../core/text/results';
import type { Attachment } from './attachment';
import type { Server, ServerState } from './server';
import { clip } from './text';

const ACTIONS = {
  tools: msg`List the tools of a server`,
  logs: msg`Show what a server has logged`,
  reconnect: msg`Start a server again`,
  login: msg`Sign in to a server`,
  logout: msg`Forget the sign-in to a server`,
};
const STATES: Record<ServerState, Words> = {
  connecting: msg`connecting`,
  connected: msg`connected`,
  retrying: msg`trying again`,
  failed: msg`failed`,
  needs_sign_in: msg`needs a sign-in`,
};
const HINT = `[${Object.keys(ACTIONS).join('|')} server]`;

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function mcpCommand(api: PluginApi, attached: ReadonlyMap<string, Attachment>): Command {
  function overview(attachments = [...attached.values()]): CommandResult {
    const rows = attachments.map(rowOn);
    if (rows.length > 0) return { view: { type: 'table', title: msg`MCP servers`, rows } };
    return textView(
      msg`No MCP server is set up. Add one under "mcpServers" in the settings, or in the .mcp.json of a project that you trust.`,
    );
  }

  async function act(action: string, attachment: Attachment, session: SessionHandle) {
    const { server, prefix, configured } = attachment;
    if (!server)
      throw new PhrasedError(configured.problem ?? msg`"${configured.name}" is turned off.`);
    if (action === 'logs') return textView(logOf(server));
    if (action === 'tools') {
      const entries = api.experimental
        .listTools(session)
        .filter(({ name }) => name.startsWith(prefix))
        .map(({ name, kind, description }) => {
          const brief = clip(description.replace(/\s+/g, ' '), 200);
          return `${name}${kind === 'read' ? ' (read-only)' : ''}\n${brief}`;
        });
      return entries.length > 0 ? textView(entries.join('\n\n')) : overview([attachment]);
    }
    if (action === 'reconnect') await server.restart();
    else if (action === 'logout') await server.signOut();
    else if (!(await server.signIn(session)))
      return textView(
        msg`Not signed in. A sign-in needs the window, and must be finished in the browser.`,
      );
    return overview([attachment]);
  }

  return {
    name: 'mcp',
    description: msg`Show the MCP servers and their logs, reconnect, or sign in`,
    argumentHint: HINT,
    complete: () => [
      // Enter takes the first.
      { value: 'list', description: msg`Show the state of each server` },
      ...Object.entries(ACTIONS).flatMap(([action, description]) =>
        [...attached]
          .filter(([, { server }]) => server)
          .filter(([, { server }]) => !/^log(in|out)$/.test(action) || !isProgram(server))
          .map(([name]) => ({ value: `${action} ${name}`, description })),
      ),
    ],

    async run(argument, { session }) {
      const [, action = '', named = ''] = /^(\S*)\s*([^]*)$/.exec(argument) ?? [];
      if (action === '' || action === 'list' || attached.size === 0) return overview();
      const all = [...attached.values()];
      if (action === 'reconnect' && named === '') {
        await Promise.all(all.flatMap(({ server }) => server?.restart() ?? []));
        return overview();
      }
      if (!Object.hasOwn(ACTIONS, action)) throw new PhrasedError(msg`Use /mcp ${HINT}.`);
      const attachment = named === '' && all.length === 1 ? all[0] : attached.get(named);
      if (attachment) return act(action, attachment, session);
      throw new PhrasedError(msg`Name one of the servers: ${[...attached.keys()].join(', ')}.`);
    },
  };
}

function isProgram(server: Server | undefined): boolean {
  return server?.launch.target.type === 'stdio';
}

function rowOn({ server, configured: { name, file, problem } }: Attachment): Words[] {
  if (!server) return [name, problem ? msg`left out: ${problem}` : msg`off (${file})`];
  const { tools, prompts, hasResources } = server.catalogue;
  const offers = [
    count(tools.length, 'tool'),
    ...(prompts.length > 0 ? [count(prompts.length, 'prompt')] : []),
    ...(hasResources ? ['resources'] : []),
  ];
  return [name, msg`${STATES[server.state]}: ${server.problem ?? offers.join(', ')} (${file})`];
}

function logOf({ logLines }: Server): Words {
  const timeOf = (at: number) => new Date(at).toTimeString().slice(0, 8);
  return (
    lines(logLines.map(({ at, text }) => msg`${timeOf(at)} ${text}`)) ||
    msg`It has logged nothing yet.`
  );
}
