// A real sshd on loopback, with keys, a config and homes of the test's own. A relay stands in front
// of it, where the network can be made to fail.
import { execFileSync, spawn } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { REPOSITORY } from './world';

const SSHD = '/usr/sbin/sshd';
export const HAS_SSHD = process.platform === 'linux' && existsSync(SSHD);

export class SshServer {
  /** What the network loses from now on: `'requests'`, `'answers'` or nothing. */
  loses;
  isDown = false;
  #connections = new Set();

  /** Logins lead into the world `there`. `here` learns the host as `big`. */
  static async start(here, there) {
    const server = Object.assign(new SshServer(), { here, there, folder: join(here.root, 'ssh') });
    mkdirSync(server.folder);
    // Where sshd confines its unprivileged half.
    if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
    server.makeKey('host');
    server.write('authorized_keys', server.makeKey('user'));
    server.listener = createServer((socket) => server.#serve(socket)).listen(0, '127.0.0.1');
    await once(server.listener, 'listening');
    server.write('known_hosts', `big ${server.read('host.pub')}`);
    server.#configureServer();
    server.configureClient();
    here.environment.COPPICE_SSH_CONFIG = server.path('config');
    return server;
  }

  path(name) {
    return join(this.folder, name);
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name, text) {
    writeFileSync(this.path(name), text, { mode: 0o600 });
  }

  /** Returns the public half. */
  makeKey(name, passphrase = '') {
    const flags = ['-q', '-t', 'ed25519', '-a', '1', '-C', '', '-N', passphrase];
    execFileSync('ssh-keygen', [...flags, '-f', this.path(name)], { env: this.here.environment });
    return this.read(`${name}.pub`);
  }

  /** Whatever name is given, it leads to this server. */
  configureClient({ key = 'user' } = {}) {
    this.write(
      'config',
      `Host big *
        HostName 127.0.0.1
        Port ${this.listener.address().port}
        User ${userInfo().username}
        HostKeyAlias big
        UserKnownHostsFile ${this.path('known_hosts')}
        GlobalKnownHostsFile /dev/null
        IdentityFile ${this.path(key)}
        IdentitiesOnly yes
        IdentityAgent none
        KexAlgorithms curve25519-sha256\n`,
    );
  }

  /** A program on the PATH that only an interactive shell there has. */
  install(name, script) {
    this.there.write(`../tools/${name}`, `#!/bin/sh\n${script}\n`);
    chmodSync(join(this.there.root, 'tools', name), 0o755);
  }

  cut() {
    this.loses = undefined;
    for (const end of this.#connections) end();
  }

  async close() {
    this.listener.close();
    this.cut();
    if (existsSync(join(this.there.home, 'remote'))) await this.there.run(['remote', 'stop']);
  }

  /** As with nvm: Node and Coppice are on the PATH of an interactive shell only. It is talkative too. */
  #configureServer() {
    const { there } = this;
    this.install('coppice', `exec node ${join(REPOSITORY, 'bin', 'coppice.js')} "$@"`);
    symlinkSync(process.execPath, join(there.root, 'tools', 'node'));
    there.write('../.profile', '. ~/.bashrc\n');
    there.write(
      '../.bashrc',
      `printf 'Welcome!\\n{"type":"welcome"}\\nno end of line'
      case $- in *i*) PATH=~/tools:$PATH PS1='\\W $ '; export TEST_KEY=dummy-key;; esac\n`,
    );
    const variables = Object.entries(there.environment)
      .filter(([name]) => name !== 'PATH' && name !== 'TEST_KEY')
      .map(([name, value]) => `"${name}=${value}"`);
    this.write(
      'sshd_config',
      `HostKey ${this.path('host')}
      AuthorizedKeysFile ${this.path('authorized_keys')}
      AuthenticationMethods publickey
      StrictModes no
      PermitUserRC no
      DisableForwarding yes
      SetEnv PATH=/usr/bin:/bin ${variables.join(' ')}\n`,
    );
  }

  /** One sshd for each connection, as under inetd, so that no port has to be guessed. */
  #serve(socket) {
    socket.on('error', () => undefined);
    if (this.isDown) return socket.destroy();
    const flags = ['-i', '-f', this.path('sshd_config'), '-E', this.path('log')];
    const sshd = spawn(SSHD, flags, { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
    const end = () => {
      this.#connections.delete(end);
      socket.destroy();
      sshd.stdin.destroy();
    };
    this.#connections.add(end);
    sshd.stdin.on('error', () => undefined);
    socket.setNoDelay().on('data', (data) => this.loses === 'requests' || sshd.stdin.write(data));
    sshd.stdout.on('data', (data) => this.loses === 'answers' || socket.write(data));
    socket.on('close', end);
    sshd.on('close', () => socket.end());
  }
}
