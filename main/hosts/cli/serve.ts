import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import type { Engine } from '../../compose';
import type { Address, Invited } from '../../contract';
import { msg, wordsOf } from '../../core/text/phrase';
import { Home } from '../../platform/config/home';
import { packagePath } from '../../platform/package-path';
import { logStartAndCrash, serveGuests } from '../host';
import type { Launch } from '../launch';
import { Resident } from '../remote/resident';
import { startServer } from '../server/server';
import { dateAndTime } from '../speech';
import type { ServeFlags } from './serve-flags';
import { withEngine } from './subcommands';
import {
  onInterrupt,
  printAnswer,
  printError,
  printProgress,
  printVerbatim,
} from './terminal-output';

/** Serves until the process is asked to end. Returns the exit status. */
export function serve(launch: Launch | undefined, flags: ServeFlags) {
  // `npm run dev` keeps one token across restarts. Agents' commands must not inherit it.
  const token = process.env.COPPICE_DEV_TOKEN || randomBytes(32).toString('base64url');
  delete process.env.COPPICE_DEV_TOKEN;

  return withEngine(async (engine) => {
    const started = launch && (await engine.connectHost().call('session/start', launch));
    logStartAndCrash(engine.log, 'a server');
    const pageFolder = packagePath('out/renderer');
    const server = await startServer(engine, { ...addressOf(flags), token, pageFolder });
    try {
      await serveGuests(engine, 'serve', server.entrance);
      const agentId = launch?.latest || launch?.resume ? started?.sessionId : undefined;
      const invited = await invite(engine, flags, launch?.folder ?? resolve('.'), agentId);
      const interrupted = new Promise<void>((resolve) => onInterrupt(resolve));
      const resident = await takeConnections(engine);
      printAnswer(`${server.origin}/#token=${token}`);
      printProgress(
        msg`Open that link in a browser. Whoever has it can run commands here. Ctrl+C stops.`,
      );
      for (const each of invited) await printInvitation(each);
      printSharing(engine, server.entrance.fingerprint);
      await (resident ? resident.stayUntil(interrupted) : interrupted);
    } finally {
      await server.close();
    }
    return 0;
  });
}

function addressOf({ host = '127.0.0.1', port, tls, ...flags }: ServeFlags): Address {
  const certificateFile = flags.tlsCert && resolve(flags.tlsCert);
  const keyFile = flags.tlsKey && resolve(flags.tlsKey);
  return { host, port, tls, certificateFile, keyFile, proxyUrl: flags.behindProxy };
}

async function invite(engine: Engine, flags: ServeFlags, folder: string, sessionId?: string) {
  const { invite: wanted = [], inviteHours: hours = 24, inviteFiles: seesFiles } = flags;
  if (wanted.length === 0) return [];
  const client = engine.connectHost();
  const scope = sessionId
    ? { sessionId }
    : { projectId: (await client.call('project/add', { folder })).id };
  const invited: Invited[] = [];
  for (const guest of wanted)
    invited.push(await client.call('sharing/invite', { ...guest, scope, hours, seesFiles }));
  return invited;
}

async function printInvitation({ link, invitation }: Invited): Promise<void> {
  const { name, role, scope, expiresAt } = invitation;
  const warning = role === 'driver' ? msg` A driver can have the agent run commands here.` : '';
  printAnswer(link);
  printProgress(
    scope.sessionId
      ? msg`That link makes "${name}" a ${role} of this agent until ${dateAndTime(expiresAt)}.${warning}`
      : msg`That link makes "${name}" a ${role} of this project until ${dateAndTime(expiresAt)}.${warning}`,
  );
  if (process.stderr.isTTY) printVerbatim((await import('uqr')).renderUnicodeCompact(link));
}

function printSharing({ sharing }: Engine, ownFingerprint: string | null): void {
  const { invitations, entrance, problem } = sharing.state;
  const fingerprint = ownFingerprint ?? entrance?.fingerprint;
  if (fingerprint)
    printProgress(msg`The certificate is self-signed. Its SHA-256 fingerprint is ${fingerprint}`);
  if (problem) printError(problem);
  if (invitations.length === 0) return;
  const names = invitations.map(({ name }) => name).join(', ');
  printProgress(msg`Sharing is on at ${entrance?.origin}, for: ${names}. "Share" revokes a link.`);
  printProgress(
    msg`Known keys and read-denied files are withheld from guests. Other secrets are not.`,
  );
}

/** From other machines, unless another process does. Serving goes on if it cannot be done. */
async function takeConnections(engine: Engine): Promise<Resident | undefined> {
  const home = new Home(process.env);
  try {
    return (await Resident.claim(home)) ? await Resident.start(engine, home) : undefined;
  } catch (error) {
    printError(msg`Other machines cannot connect: ${wordsOf(error)}`);
    return undefined;
  }
}
