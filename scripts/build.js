// Bundles the program into dist/. One bundle starts about three times as fast as the same modules loaded one by one.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/**
 * systeminformation keeps its list of processes for 500 ms by the system's clock, and so for an hour where that is set
 * back by one. Meanwhile the gauges would stand still, and a busy fighter could pass for stuck.
 * @type {import('esbuild').Plugin}
 */
const steadyClock = {
  name: 'steady-clock',
  setup: ({ onLoad }) =>
    onLoad({ filter: /systeminformation.*processes\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('Date.now()', 'performance.now()'),
    })),
};

rmSync('dist', { recursive: true, force: true });
/** @type {import('esbuild').BuildOptions} */
const options = {
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  // Node prints the line at fault in a crash.
  lineLimit: 160,
  external: ['node-pty', 'react-devtools-core', 'bullmq', 'ioredis'],
  define: {
    // React's development build keeps a record of every render.
    'process.env.NODE_ENV': '"production"',
    'process.env.DEV': '"false"',
    // Ink's layout engine would load Node's whole HTTP client to read its own code. Ours says `globalThis.fetch`.
    fetch: 'undefined',
  },
  // The CommonJS dependencies load Node's own modules with require().
  banner: {
    js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
  },
  plugins: [steadyClock],
  logLevel: 'warning',
};
await build({ ...options, entryPoints: { ptybout: 'src/cli/main.ts' }, splitting: true });
// This one runs inside an arena, so it is a single file.
await build({ ...options, entryPoints: ['src/workspace/restorer.ts'] });
// And this one in a browser, inside an exported page.
await build({
  entryPoints: { page: 'src/export/page/main.ts' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  logLevel: 'warning',
});
chmodSync('dist/ptybout.js', 0o755);
