// The home folder of someone who has never built the project, and of someone who works on it.
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const RUSTUP = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
const CARGO_BIN = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'bin');
/** How this machine finds its tools and trusts its registries. None holds a key. */
const INHERITED =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|PIP_CERT|PYENV_ROOT|JAVA_HOME|COREPACK_NPM_REGISTRY)$/;

/** For registries that no project here uses. A tool must bear having them hidden. */
const CREDENTIALS = {
  '.npmrc': 'fund=false\n//npm.example.com/:_authToken=dummy-npm-token\n',
  '.netrc': 'machine git.example.com login me password dummy-netrc-password\n',
  '.pypirc': '[pypi]\nusername = __token__\npassword = dummy-pypi-token\n',
  '.cargo/credentials.toml': '[registries.own]\ntoken = "dummy-cargo-token"\n',
  '.m2/settings.xml':
    '<settings><servers><server><id>own</id><username>me</username>' +
    '<password>dummy-maven-password</password></server></servers></settings>\n',
};

export function variablesFor(home) {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    RUSTUP_HOME: RUSTUP,
    // Java takes the home folder from the system's list of users.
    MAVEN_OPTS: `-Duser.home=${home}`,
  };
}

export const HOMES = [
  { name: 'fresh', isUsed: false, furnish: variablesFor },
  {
    name: 'used',
    isUsed: true,
    furnish(home) {
      for (const [path, text] of Object.entries(CREDENTIALS)) {
        mkdirSync(dirname(join(home, path)), { recursive: true });
        writeFileSync(join(home, path), text, { mode: 0o600 });
      }
      return { ...variablesFor(home), ...withOwnRust(home) };
    },
  },
];

/** As rustup installs it, but for the compilers, which are links to the machine's. */
function withOwnRust(home) {
  if (!existsSync(join(RUSTUP, 'settings.toml'))) return {};
  const [bin, rustup] = [join(home, '.cargo/bin'), join(home, '.rustup')];
  cpSync(CARGO_BIN, bin, { recursive: true, verbatimSymlinks: true });
  cpSync(join(RUSTUP, 'settings.toml'), join(rustup, 'settings.toml'));
  mkdirSync(join(rustup, 'toolchains'));
  for (const name of readdirSync(join(RUSTUP, 'toolchains')))
    symlinkSync(join(RUSTUP, 'toolchains', name), join(rustup, 'toolchains', name));
  return { RUSTUP_HOME: undefined, PATH: bin + delimiter + process.env.PATH };
}
