import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Public data sets are not part of the repository; tests that need them skip when they are absent. */
const folder = process.env.EVENHAND_DATA ?? join(import.meta.dirname, '../../../shared/data');

export const hasPublicData = existsSync(folder);
export const publicData = (name: string) => join(folder, name);
