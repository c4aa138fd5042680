import { factLine, leftOutLines } from '../present/basis';
import type { Fact } from '../protocol/basis';
import type { AuditResult } from '../features/fairness/contract';
import { flagOf } from '../core/settings';

const flagsOf = (key: string) => (key === 'adverse' ? ['favourable', key] : [key]).map(flagOf);

/** A fact's question, with the flags and keys that answer it. */
export function questionLine({ question }: Fact): string {
  const { text, keys } = question!;
  return `${text} Give ${keys.flatMap(flagsOf).join(' or ')} (${keys.map((key) => `"${key}"`).join(' or ')} in evenhand.json).`;
}

export const basisLines = (result: AuditResult): string[] =>
  [...result.basis.map(factLine), ...leftOutLines(result)].map((line) => `  ${line}`);
