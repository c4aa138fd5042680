import { join } from 'node:path';
import { afterAll } from 'vitest';
import { createEngine } from '../../src/engine/engine';

export const loanFile = (name: string) => join(import.meta.dirname, '../parity/local/fixtures', name);

/** `approved` is binary, `limit` a regression, and `tier` has three classes. */
export const loanAudit = (label: string, more = {}) => ({
  data: loanFile('loans.csv'),
  model: loanFile(`${label}.json`),
  label,
  ...more,
});

export function testEngine() {
  const engine = createEngine({ threads: 1 });
  afterAll(() => engine.dispose());
  return engine.call;
}
