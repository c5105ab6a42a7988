import type { Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { LandingView } from './contract';
import { isUnderWay } from './journal';
import type { LandingQueue } from './queue';

const SETTLE_MS = 10;
/** Neither a forge nor a process that has died can tell of it, so both must be asked. */
const ASK_AGAIN_MS = 30_000;

export async function followLandings(
  queue: LandingQueue,
  listener: (landings: LandingView[]) => void,
): Promise<Dispose> {
  const history = queue.landings;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isOver = false;
  const ask = async () => {
    await Promise.allSettled([queue.recover(), history.refreshPullRequests()]);
    timer = undefined;
    shower.request();
  };
  const show = async () => {
    const landings = await history.views();
    if (isOver || history.repository.worktrees.signal.aborted) return;
    listener(landings);
    if (landings.some((each) => isUnderWay(each) || each.pullRequest?.state === 'open'))
      timer ??= setTimeout(() => void ask(), ASK_AGAIN_MS).unref();
  };
  const shower = new Coalescer(SETTLE_MS, () => show().catch(() => undefined));
  listener(await history.views());
  const stop = await history.onChange(() => shower.request());
  void ask();
  return () => {
    isOver = true;
    stop();
    clearTimeout(timer);
    shower.cancel();
  };
}
