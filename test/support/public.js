import { resolve } from 'node:path';
import { ROOT } from './user.js';

/** Other projects' test files, which are not ours to ship. The tests that read them skip where they are absent. */
export const PUBLIC_DATA = process.env.PTYBOUT_PUBLIC_DATA ?? resolve(ROOT, '../shared/data');
