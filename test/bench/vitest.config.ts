import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

// One at a time, so that none disturbs another's figures.
export default defineConfig({
  test: {
    ...base.test,
    include: ['test/bench/*.bench.ts'],
    maxWorkers: 1,
    disableConsoleIntercept: true,
  },
});
