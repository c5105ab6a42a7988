// The built engine in a process of its own, and its window in Chromium, with gauges on both.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { expect, onTestFinished } from 'vitest';
import { Window } from '../../e2e/window';
import { createWorld } from '../../support/agent';
import { Socket } from '../../support/guests';
import { cpuMsOf, descendantsOf } from './processes';

export const LONG = { timeout: 300_000 };

export function percentile(numbers, share) {
  return numbers.toSorted((a, b) => a - b)[Math.round((numbers.length - 1) * share)];
}

export function report(title, figures) {
  const round = (value) => Number(value.toFixed(value < 10 ? 1 : 0));
  const lines = Object.entries(figures).map(([name, value]) => `  ${name}: ${round(value)}`);
  console.log([title, ...lines].join('\n'));
}

/** With the default settings: the tests' own leave out the sandbox and the tidying of memory. */
export const createBenchWorld = (options = {}) =>
  createWorld({ keepBodies: false, ...options, settings: { sandbox: {}, memory: {} } });

export class App extends Window {
  static async open(world) {
    const browser = await chromium.launch({ executablePath: process.env.COPPICE_TEST_BROWSER });
    onTestFinished(() => browser.close());
    // Without a graphics card, a spinner keeps a core busy.
    const viewport = { width: 1600, height: 960 };
    const app = new App(await browser.newPage({ viewport, reducedMotion: 'reduce' }), world);
    const faults = [];
    app.page.on('pageerror', (error) => faults.push(error.stack));
    onTestFinished(() => expect(faults).toEqual([]));
    app.page.setDefaultTimeout(120_000);
    const [node, program] = world.command;
    const probe = new URL('probe.js', import.meta.url).href;
    world.command = [node, '--expose-gc', '--import', probe, program];
    await app.start();
    return app;
  }

  async start() {
    await this.serve([this.world.project]);
    this.pid = this.server.child.pid;
    this.socket = await Socket.open(this.server.link);
    const context = this.page.context();
    this.devtools = await context.newCDPSession(this.page);
    const system = await context.browser().newBrowserCDPSession();
    const { processInfo } = await system.send('SystemInfo.getProcessInfo');
    this.browserPids = processInfo.map(({ id }) => id);
    await this.screen.getByText('$').waitFor();
    await this.settled();
  }

  get enginePids() {
    return [this.pid, ...descendantsOf(this.pid)];
  }

  async call(name, params) {
    const { type, value, message } = await this.socket.ask('command', name, params);
    if (type === 'error') throw new Error(message);
    return value;
  }

  /** See probe.js. */
  async probe(...question) {
    this.server.tell(question);
    return JSON.parse(await this.server.nextLine());
  }

  /** Waits until the engine and the window have nothing more to do. */
  async settled() {
    const used = () => cpuMsOf([...this.enginePids, ...this.browserPids]);
    for (let tries = 0, before = -Infinity; Math.abs(used() - before) > 10; tries++) {
      if (tries > 100) throw new Error('The app does not come to rest.');
      before = used();
      await sleep(400);
    }
  }

  /** In MB, after collecting the garbage. */
  async heaps() {
    await this.devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await this.devtools.send('Runtime.getHeapUsage');
    return { engine: (await this.probe('heap')) / 2 ** 20, window: usedSize / 2 ** 20 };
  }

  /** Milliseconds from the last click or key of `act` until each `[selector, text]` is painted. */
  async timeUntil(act, ...sights) {
    const watch = await this.page.evaluateHandle((sights) => {
      let start;
      for (const type of ['pointerdown', 'keydown'])
        addEventListener(type, ({ timeStamp }) => (start = timeStamp), true);
      const isShown = ([selector, text]) =>
        [...document.querySelectorAll(selector)].some(
          (each) =>
            each.textContent.includes(text) && each.checkVisibility({ visibilityProperty: true }),
        );
      const timeOf = async (sight) => {
        const giveUpAt = performance.now() + 15_000;
        while (start === undefined || !isShown(sight)) {
          if ((await new Promise(requestAnimationFrame)) > giveUpAt)
            throw new Error(`Never shown: ${sight}`);
        }
        await new Promise((painted) => setTimeout(painted));
        return performance.now() - start;
      };
      return { times: Promise.all(sights.map(timeOf)) };
    }, sights);
    await act();
    return watch.evaluate(({ times }) => times);
  }

  /** The window's tasks of over 50 ms, and the time between its frames, during `work`. */
  async smoothness(work) {
    const watch = await this.page.evaluateHandle(async () => {
      const seen = { tasks: [], frames: [], isOver: false };
      new PerformanceObserver((list) =>
        seen.tasks.push(...list.getEntries().map(({ duration }) => duration)),
      ).observe({ type: 'longtask' });
      // One task that is too long, to be sure that this browser tells of them.
      setTimeout(() => {
        for (const end = performance.now() + 60; performance.now() < end;);
      });
      while (seen.tasks.length === 0) await new Promise(requestAnimationFrame);
      seen.tasks = [];
      let last = await new Promise(requestAnimationFrame);
      requestAnimationFrame(function count(now) {
        seen.frames.push(now - last);
        last = now;
        if (!seen.isOver) requestAnimationFrame(count);
      });
      return seen;
    });
    await work();
    const { tasks, frames } = await watch.evaluate((seen) => Object.assign(seen, { isOver: true }));
    expect(frames.length).toBeGreaterThan(10);
    return { tasks, frameP95: percentile(frames, 0.95), longestFrame: percentile(frames, 1) };
  }

  /** Saves CPU profiles of the work in the folder that COPPICE_TEST_PROFILES names, if it is set. */
  async profiled(name, work) {
    const folder = process.env.COPPICE_TEST_PROFILES;
    if (!folder) return work();
    await this.probe('startProfile');
    await this.devtools.send('Profiler.enable');
    await this.devtools.send('Profiler.start');
    const result = await work();
    const { profile } = await this.devtools.send('Profiler.stop');
    writeFileSync(join(folder, `${name}-window.cpuprofile`), JSON.stringify(profile));
    await this.probe('saveProfile', join(folder, `${name}-engine.cpuprofile`));
    return result;
  }
}
