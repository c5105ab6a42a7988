import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '*.spec.ts',
  // Generous, since nothing here measures speed: a test that needs this long has hung.
  timeout: 180_000,
  expect: { timeout: 40_000 },
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  reporter: 'list',
  projects: [
    {
      name: 'window',
      testDir: 'test/e2e',
      use: {
        viewport: { width: 1600, height: 960 },
        colorScheme: 'dark',
        // Without a graphics card, a spinner keeps a core busy.
        reducedMotion: 'reduce',
        permissions: ['clipboard-read', 'clipboard-write'],
        screenshot: 'only-on-failure',
        launchOptions: { executablePath: process.env.COPPICE_TEST_BROWSER },
      },
    },
    { name: 'desktop', testDir: 'test/desktop' },
    { name: 'shipping', testDir: 'test/shipping', timeout: 600_000, expect: { timeout: 90_000 } },
  ],
});
