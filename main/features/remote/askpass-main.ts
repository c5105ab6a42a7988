// What ssh runs for a question. It prints the answer that was given in the window.
import { connect } from 'node:net';
import { parseObject } from '../../core/json';
import { Channel } from './channel';

const { COPPICE_ASKPASS_PORT: port, COPPICE_ASKPASS_SECRET: secret } = process.env;
const socket = connect(Number(port), '127.0.0.1');
const channel = new Channel(socket, socket);
process.exitCode = 1;
channel.onLine = (line) => {
  process.stdout.write(`${String(parseObject(line)?.answer)}\n`);
  process.exitCode = 0;
  channel.close();
};
channel.send({ secret, text: process.argv[2] ?? '', hint: process.env.SSH_ASKPASS_PROMPT });
