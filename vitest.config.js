import { defineConfig } from 'vitest/config';

export default defineConfig({
  // React as it ships: its development build keeps a record of every render.
  oxc: { jsx: { development: false } },
  test: {
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.js'], exclude: ['test/container/**'] } },
      // These build images, and need root to make a user for rootless Podman.
      { extends: true, test: { name: 'container', include: ['test/container/*.test.js'], hookTimeout: 1_800_000 } },
    ],
    env: { NODE_ENV: 'production' },
    globalSetup: 'test/support/global.js',
    setupFiles: 'test/support/seed.js',
    // These only catch a hang. The longest tests take a minute, and over two on an overloaded machine.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    // Most tests wait for a program, so a few more of them than there are cores can run at once.
    maxWorkers: 3,
    maxConcurrency: 3,
  },
});
