import { isLoopback } from '../../network/network';
import type { Launch } from '../launch';
import { packagePath } from '../paths';
import { startServer } from '../server/server';
import { onInterrupt, printAnswer, printError, printProgress } from './terminal-output';
import { withEngine } from './with-engine';

export interface ServeFlags {
  port?: number;
  host?: string;
}

/** Serves until the process is asked to end. Returns the exit status. */
export function serve(launch: Launch | undefined, { port, host = '127.0.0.1' }: ServeFlags) {
  // `npm run dev` keeps one token across restarts. Agents' commands must not inherit it.
  const token = process.env.COPPICE_DEV_TOKEN || undefined;
  delete process.env.COPPICE_DEV_TOKEN;

  return withEngine(async (engine) => {
    if (launch) await engine.connect().call('session/start', launch);
    const pageFolder = packagePath('out/renderer');
    const server = await startServer(engine, { host, port, token, pageFolder });
    const interrupted = new Promise<void>((resolve) => onInterrupt(resolve));
    printAnswer(server.link);
    printProgress(
      'Open that link in a browser. Whoever has it can run commands here. Ctrl+C stops.',
    );
    if (!isLoopback(new URL(`http://${host.includes(':') ? `[${host}]` : host}`))) {
      printError(`${host} is open to the network, without encryption. Prefer an SSH tunnel.`);
    }
    await interrupted;
    await server.close();
    return 0;
  });
}
