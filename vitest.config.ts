import { join } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const LONGEST = /kills|landing|race|layouts/;

/** A long file that started last would leave the other cores idle. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

/**
 * Svelte's own plugin would compile the window's state classes for a server, on which nothing is
 * reactive.
 */
const runes = {
  name: 'runes',
  enforce: 'post',
  async transform(code, id) {
    if (!id.endsWith('.svelte.ts')) return undefined;
    const { compileModule } = await import('svelte/compiler');
    return compileModule(code, { filename: id, generate: 'client' }).js;
  },
} satisfies Plugin;

const inSvelte = (path) => join(import.meta.dirname, 'node_modules/svelte/src', path);

export default defineConfig({
  plugins: [runes],
  resolve: {
    alias: [
      { find: /^svelte$/, replacement: inSvelte('index-client.js') },
      { find: 'svelte/reactivity', replacement: inSvelte('reactivity/index-client.js') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Generous, since nothing here measures speed: a test that needs this long has hung.
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 20 } },
    // Many tests wait for a retry or a child process, during which another can run.
    maxWorkers: '250%',
    sequence: { sequencer: LongestFirst },
  },
});
