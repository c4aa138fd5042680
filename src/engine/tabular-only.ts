import { InputError } from '../core/errors';
import { needsColumnsSentence } from '../features/media/document/sentences';
import type { Audit } from '../protocol/audit';
import type { Methods } from '../protocol/methods';

/** These reach the model's inputs through its decisions. The rest of their kind are stopped by `openModel`. */
const TABULAR_ONLY = new Set<keyof Methods>([
  'proxies',
  'revealTogether',
  'individuals',
  'removeAndRetrain',
  'tryWithout',
  'mitigations',
  'saveMitigation',
  'mitigatedScript',
]);

/** They would treat each path or text as a category, and find patterns that mean nothing. */
export function refuseIfTabularOnly(method: keyof Methods, { audit }: { audit?: Audit }): void {
  if (audit?.medium && TABULAR_ONLY.has(method)) throw new InputError(needsColumnsSentence(audit.medium));
}
