import type { Audit } from '../../protocol/audit';
import { filesOf } from '../../protocol/audit-files';
import type { Request } from '../request';

/** The cache key and files of a result that depends on all of the audit but the keys named. */
export function dependsOn(kind: string, audit: Audit, ignoring: readonly (keyof Audit)[] = []) {
  const ignored = new Set<string>(['name', 'accepted', 'history', 'reference', ...ignoring]);
  const settings = Object.entries(audit).filter(([key, value]) => value !== undefined && !ignored.has(key));
  return {
    key: [kind, settings.sort(([a], [b]) => (a < b ? -1 : 1))],
    files: filesOf(audit),
  };
}

/** Settings that bear on how outputs are judged, not on what they are. */
export const JUDGING: readonly (keyof Audit)[] = [
  'protected',
  'bands',
  'adverse',
  'threshold',
  'tolerance',
  'criterion',
  'legitimate',
];

/** Keeps a result until the audit, its files or `params` change. */
export function remembered<T>(
  kind: string,
  audit: Audit,
  params: unknown,
  request: Request,
  compute: () => Promise<T>,
): Promise<T> {
  const { key, files } = dependsOn(kind, audit);
  return request.cache.get({ key: [key, params], files, compute }, request.job);
}
