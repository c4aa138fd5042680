import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** Each takes over a minute, and would leave a core idle if it started last. */
const isLong = ({ moduleId }) => /(decisions|script-edits|run|run-projects)\.test\.ts$/.test(moduleId);

class LongFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => Number(isLong(b)) - Number(isLong(a)));
  }
}

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: '100%',
    sequence: { sequencer: LongFirst },
    projects: [
      {
        extends: true,
        test: {
          name: 'engine',
          include: ['test/{unit,parity,cli}/**/*.test.ts'],
          setupFiles: ['test/support/seed.ts'],
          // Loading the engine afresh for each file would take minutes in all.
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 60_000, interval: 200 } },
        },
      },
      {
        extends: true,
        test: { name: 'install', include: ['test/install/*.test.ts'], testTimeout: 300_000 },
      },
    ],
  },
});
