import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { version } from '../../../package.json';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError, messageOf } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import type { EngineContext } from '../../engine/workspace/context';
import { loadConfiguration } from '../../platform/config/configuration';
import { readJson, writeJson } from '../../platform/files/json-file';
import { updateCommands, updateTopics, type UpdateNotice, type UpdateStatus } from './contract';
import { isNewer, latestRelease, releaseAddress } from './release';

const DAY_MS = 24 * 60 * 60_000;

const remembered = z
  .object({ address: z.string(), checkedAt: z.number(), latest: z.string(), dismissed: z.string() })
  .partial();

type Remembered = z.infer<typeof remembered>;

export function createUpdates(engine: EngineApi): Feature {
  const updates = new Updates(engine);
  const commands = commandRoutes(updateCommands, {
    'update/check': () => updates.check(),
    'update/install': () => updates.install(),
    'update/dismiss': ({ version }) => updates.dismiss(version),
  });
  const topics = topicRoutes(updateTopics, { update: (_params, emit) => updates.follow(emit) });
  return { name: 'updates', commands, topics, settingsSaved: () => updates.publish() };
}

/** Looks for a newer release: when asked to, and once a day while a window is open. */
class Updates {
  readonly #changed = new Emitter<UpdateNotice>();
  #isInstalling = false;
  readonly #inTurn = pLimit(1);

  constructor(private readonly engine: EngineContext) {}

  async follow(listener: (notice: UpdateNotice) => void): Promise<Dispose> {
    const stop = this.#changed.on(listener);
    await this.publish();
    const checkIfDue = () =>
      void this.#checkIfDue().catch((error: unknown) =>
        this.engine.log.write('info', `No update check: ${messageOf(error)}`),
      );
    const timer = setInterval(checkIfDue, DAY_MS).unref();
    checkIfDue();
    return () => {
      clearInterval(timer);
      stop();
    };
  }

  /** Asks now, whatever `updateCheck` says. */
  async check(): Promise<UpdateStatus> {
    const { address, fetch } = await this.#source();
    if (!address) return { current: version, latest: null, isNewer: false };
    const { version: latest } = await latestRelease(address, fetch);
    await this.#remember({ address, checkedAt: Date.now(), latest });
    return { current: version, latest, isNewer: await isNewer(latest) };
  }

  dismiss(dismissed: string): Promise<void> {
    return this.#remember({ dismissed });
  }

  async install(): Promise<void> {
    const { installUpdate } = this.engine.host;
    const { address } = await this.#source();
    if (!installUpdate || !address)
      throw CoppiceError.usage`This copy cannot update itself. Run "coppice update".`;
    if (this.#isInstalling) return;
    this.#isInstalling = true;
    await this.publish();
    try {
      await installUpdate(address);
    } finally {
      this.#isInstalling = false;
      await this.publish();
    }
  }

  /** In order, so that the last notice that is heard is the true one. Never rejects. */
  publish(): Promise<void> {
    return this.#inTurn(async () => {
      const offered = await this.#offered().catch(() => null);
      const canInstall = this.engine.host.installUpdate !== undefined;
      const isInstalling = this.#isInstalling;
      this.#changed.emit({ current: version, offered, canInstall, isInstalling });
    });
  }

  async #offered(): Promise<string | null> {
    const [{ address, isWanted }, known] = await Promise.all([this.#source(), this.#recall()]);
    const { latest, dismissed } = known;
    if (!isWanted || !latest || known.address !== address || latest === dismissed) return null;
    return (await isNewer(latest)) ? latest : null;
  }

  async #checkIfDue(): Promise<void> {
    const [{ address, isWanted }, known] = await Promise.all([this.#source(), this.#recall()]);
    // A little under a day, or the daily timer would find every other check too early.
    const isRecent = Math.abs(Date.now() - (known.checkedAt ?? 0)) < 0.9 * DAY_MS;
    if (isWanted && !(isRecent && known.address === address)) await this.check();
  }

  /** Only the user's own settings count: no project may say where Coppice comes from. */
  async #source() {
    const { home, environment, models } = this.engine;
    const configuration = await loadConfiguration(home, environment);
    const address = releaseAddress(configuration.settings);
    const isWanted = address !== '' && configuration.settings.updateCheck !== false;
    return { address, isWanted, fetch: models.network.fetchFor(configuration) };
  }

  get #file(): string {
    return join(this.engine.home.cacheFolder, 'update.json');
  }

  async #recall(): Promise<Remembered> {
    return (await readJson(this.#file, remembered).catch(() => undefined)) ?? {};
  }

  async #remember(news: Remembered): Promise<void> {
    await mkdir(this.engine.home.cacheFolder, { recursive: true, mode: 0o700 });
    await writeJson(this.#file, { ...(await this.#recall()), ...news });
    await this.publish();
  }
}
