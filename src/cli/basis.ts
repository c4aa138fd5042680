import { factLine, leftOutLines } from '../present/basis';
import type { Fact } from '../protocol/basis';
import type { AuditResult } from '../features/fairness/contract';

const flagsOf = (key: string) =>
  key === 'adverse'
    ? ['--favourable', '--adverse']
    : [`--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`];

/** A fact's question, with the flags and keys that answer it. */
export function questionLine({ question }: Fact): string {
  const { text, keys } = question!;
  return `${text} Give ${keys.flatMap(flagsOf).join(' or ')} (${keys.map((key) => `"${key}"`).join(' or ')} in evenhand.json).`;
}

export const basisLines = (result: AuditResult): string[] =>
  [...result.basis.map(factLine), ...leftOutLines(result)].map((line) => `  ${line}`);
