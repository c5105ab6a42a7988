import { version } from '../../../package.json';
import { CoppiceError, msg } from '../../core/text/phrase';
import { installWithNpm } from '../../features/updates/npm-install';
import {
  isNewer,
  latestRelease,
  releaseAddress,
  type Release,
} from '../../features/updates/release';
import { loadConfiguration } from '../../platform/config/configuration';
import { Home } from '../../platform/config/home';
import { Network, type Fetch } from '../../platform/network/network';
import { packagePath } from '../../platform/package-path';
import { installation } from '../host';
import { UPDATE_ARGUMENT } from '../launch';
import { hasDisplay } from './electron-binary';
import { startPackagedApp } from './open-desktop';
import { printAnswer, printOutcome, printProgress } from './terminal-output';

export interface UpdateFlags {
  check?: boolean;
  json?: boolean;
}

export async function update({ check, json }: UpdateFlags): Promise<void> {
  const configuration = await loadConfiguration(new Home(process.env), process.env);
  configuration.warnings.forEach(printProgress);
  const address = releaseAddress(configuration.settings);
  const network = new Network();
  try {
    const fetch = network.fetchFor(configuration);
    const release = address ? await latestRelease(address, fetch) : undefined;
    const newer = release && (await isNewer(release.version)) ? release : undefined;
    const latest = release?.version ?? null;
    if (json) printAnswer(JSON.stringify({ current: version, latest, isNewer: Boolean(newer) }));
    else if (!release)
      printOutcome(msg`This is Coppice ${version}. No release address is set ("updateUrl").`);
    else if (!newer) printOutcome(msg`Coppice ${version} is the latest.`);
    else if (check) printOutcome(msg`Coppice ${latest} is out. "coppice update" installs it.`);
    else await install(newer, address, fetch);
  } finally {
    await network.close();
  }
}

async function install(release: Release, address: string, fetch: Fetch): Promise<void> {
  const own = installation();
  const news = msg`Coppice ${release.version} is out`;
  if (own.kind === 'npm') {
    printProgress(msg`Installing Coppice ${release.version}…`);
    await installWithNpm(release, { address, fetch, prefix: own.prefix, environment: process.env });
    printOutcome(
      msg`Coppice ${release.version} is installed. Restart any Coppice that is running.`,
    );
  } else if (own.kind === 'other') {
    const remedy = msg`In a checkout, run "git pull" and "npm start" in ${packagePath('')}`;
    throw CoppiceError.failed`Coppice ${release.version} is out, but this copy cannot replace itself. ${remedy}`;
  } else if (hasDisplay(process.env, process.platform)) {
    await startPackagedApp([UPDATE_ARGUMENT]);
    printOutcome(msg`${news}. The app downloads it, and restarts.`);
  } else throw CoppiceError.failed`${news}. With no display, install it from ${address}.`;
}
