import type { Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { Grove } from '../worktrees/repositories';
import type { LandingView } from './contract';
import { Ledger } from './history';
import { isUnderWay } from './journal';
import { LandingQueue } from './queue';

const SETTLE_MS = 10;
/** Neither a forge nor a process that has died can tell of it, so both must be asked. */
const ASK_AGAIN_MS = 30_000;

export async function followLandings(
  grove: Grove,
  listener: (landings: LandingView[]) => void,
): Promise<Dispose> {
  const ledger = grove.part(Ledger);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isOver = false;
  const ask = async () => {
    await Promise.allSettled([grove.part(LandingQueue).recover(), ledger.refreshPullRequests()]);
    timer = undefined;
    shower.request();
  };
  const show = async () => {
    const landings = await ledger.views();
    if (isOver || grove.worktrees.signal.aborted) return;
    listener(landings);
    if (landings.some((each) => isUnderWay(each) || each.pullRequest?.state === 'open'))
      timer ??= setTimeout(() => void ask(), ASK_AGAIN_MS).unref();
  };
  const shower = new Coalescer(SETTLE_MS, () => show().catch(() => undefined));
  listener(await ledger.views());
  const stop = await ledger.onChange(() => shower.request());
  void ask();
  return () => {
    isOver = true;
    stop();
    clearTimeout(timer);
    shower.cancel();
  };
}
