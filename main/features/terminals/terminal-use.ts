import { Coalescer } from '../../core/timing';
import type { Presence } from '../../engine/checkpoints/writers';
import type { Terminal } from '../../platform/processes/terminal';

const SETTLE_MS = 300;

/**
 * A person is at work in a terminal from the moment they enter a line until its shell runs nothing.
 * What changes meanwhile may be their doing, and not that of an agent's command.
 */
export function watchUse(terminal: Terminal, enter: () => Promise<Presence>): void {
  let presence: Promise<Presence | undefined> | undefined;
  let lines = 0;
  const leave = async () => {
    const leaving = presence;
    presence = undefined;
    await (await leaving)?.leave();
  };
  // The shell prints its prompt when a program has ended.
  const look = new Coalescer(SETTLE_MS, async () => {
    const linesBefore = lines;
    if (presence && !(await terminal.runsProgram()) && lines === linesBefore) await leave();
  });
  terminal.entered.on(() => {
    lines++;
    presence ??= enter().catch(() => undefined);
    look.cancel();
    look.request();
  });
  terminal.printed.on(() => presence && look.request());
  terminal.exited.on(() => {
    look.cancel();
    void leave();
  });
}
