import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Generous, since nothing here measures speed: a test that needs this long has hung.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
    maxWorkers: '100%',
    // These import Electron, and must get the stand-in.
    server: { deps: { inline: ['electron-store', /out\/main/] } },
  },
});
