// Runs in the jail: leads a port of its loopback to the proxy's socket, then starts the harness.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [port, socket, program, ...args] = process.argv.slice(2);

createServer((client) => pipeline(client, connect(socket), client, () => undefined)).listen(
  Number(port),
  '127.0.0.1',
  () =>
    spawn(program, args, { stdio: 'inherit' }).on('exit', (status) => process.exit(status ?? 1)),
);
