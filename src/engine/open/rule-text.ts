import { figure } from '../../present/format';
import type { Rule } from './rule';

export const atLeast = (threshold: number) => `a score of ${figure(threshold)} or more`;

export const fixed = (threshold: number, standing: Rule['standing'], source = ''): Rule => ({
  kind: 'cutoff',
  threshold,
  cutoffAt: () => threshold,
  standing,
  text: `${atLeast(threshold)}${source}`,
});
