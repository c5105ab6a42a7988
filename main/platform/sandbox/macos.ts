// macOS confines a command by a profile of paths, which sandbox-runtime writes. It has no private
// network and no mounts.
import { basename, join } from 'node:path';
import type { Environment } from '../config/home';
import { isInside } from '../files/real-path';
import { runProcess } from '../processes/run';
import { ANYWHERE } from '../secrets/catalogue';
import type { Confinement, MakeEnclosure } from './enclosure';
import type { StandIn } from './policy';
import type { SandboxFolder } from './sandbox-folder';

const WORD = 'COPPICE_WORD_';
/** The variables with which a tool can be led to a copy of its settings. */
const SETTINGS_VARIABLES: Record<string, string> = {
  '.npmrc': 'NPM_CONFIG_USERCONFIG',
  'pip.conf': 'PIP_CONFIG_FILE',
  'uv.toml': 'UV_CONFIG_FILE',
  '.netrc': 'NETRC',
  '.gitconfig': 'GIT_CONFIG_GLOBAL',
};

export const macEnclosure: MakeEnclosure = (folder, proxy) => ({
  async run(confinement) {
    const { variables, ...launch } = await macLaunch(confinement, folder, await proxy.port());
    const { command } = confinement;
    const environment = { ...command.environment, ...variables };
    return runProcess(launch, { ...command, environment });
  },
  close: () => Promise.resolve(),
});

export async function macLaunch(
  confinement: Confinement,
  folder: SandboxFolder,
  proxyPort: number,
) {
  const { wrapCommandWithSandboxMacOS } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js');
  const { command, policy } = confinement;
  const own = { ...leadingToCopies(policy.standIns), ...(await confinement.variables(proxyPort)) };
  // A JVM's sockets are IPv6 otherwise, in a form that the profile does not take for loopback.
  own.JAVA_TOOL_OPTIONS = `-Djava.net.preferIPv4Stack=true ${own.JAVA_TOOL_OPTIONS}`;

  // The words travel in variables, so that no layer of quoting makes them longer.
  const assignments = Object.entries(own).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value}`,
  );
  const words = ['/usr/bin/env', ...assignments, command.program, ...command.args];
  const names = words.map((_, index) => WORD + index);
  const script = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; exec "$@"`;

  // A rule needs no file. The whole catalogue would outgrow a profile, so these are the best known.
  const { shelter, shown } = policy;
  const toCome = (shelter ? ANYWHERE.map((name) => join(shelter.userFolder, name)) : []).filter(
    (path) => !shown.some((each) => isInside(each, path)),
  );

  const line = asIfIn(folder.shown, () =>
    wrapCommandWithSandboxMacOS({
      command: script,
      binShell: '/bin/sh',
      needsNetworkRestriction: true,
      httpProxyPort: proxyPort,
      allowLocalBinding: true,
      // It opens trustd, through which Go verifies certificates.
      enableWeakerNetworkIsolation: true,
      allowUnixSockets: [folder.temporary, policy.root],
      allowMachLookup: ['com.apple.FSEvents'],
      allowPty: true,
      readConfig: {
        denyOnly: policy.hiddenGlobs,
        literalDenyOnly: [...policy.hidden, ...toCome, ...policy.standIns.map(({ path }) => path)],
        literalAllowWithinDeny: [...policy.shown, folder.temporary],
      },
      writeConfig: {
        allowOnly: ['/dev/stdout', '/dev/stderr', '/dev/null', '/dev/tty', '/dev/dtracehelper'],
        literalAllowOnly: policy.writable,
        denyWithinAllow: [],
        literalDenyWithinAllow: [
          ...policy.readOnly,
          ...policy.hidden.filter((path) => path !== folder.parent),
          ...policy.standIns.map(({ path }) => path),
        ],
      },
    }),
  );
  const variables = { ...own, ...Object.fromEntries(words.map((word, at) => [WORD + at, word])) };
  return { program: '/bin/sh', args: ['-c', `exec ${line}`], variables };
}

/** Where nothing can be mounted, the file itself is hidden. */
function leadingToCopies(standIns: StandIn[]): Environment {
  // The user's files come first in the list, and so last here.
  const pairs = standIns
    .toReversed()
    .map(({ path, from }) => [SETTINGS_VARIABLES[basename(path)], from] as const);
  return Object.fromEntries(pairs.flatMap(([name, from]) => (name ? [[name, from]] : [])));
}

/**
 * sandbox-runtime locks a list of names everywhere beneath the working folder, which for an app is
 * the whole disk. The policy guards the workspace itself. `work` is synchronous.
 */
function asIfIn<Result>(folder: string, work: () => Result): Result {
  /* eslint-disable no-restricted-syntax -- The library reads it, and has no option. */
  const cwd = process.cwd.bind(process);
  process.cwd = () => folder;
  try {
    return work();
  } finally {
    process.cwd = cwd;
  }
  /* eslint-enable no-restricted-syntax */
}
