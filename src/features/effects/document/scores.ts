import type { Described } from '../contract';
import { SCALE_NAMES } from '../../explain/document/attributions';
import { figure, percent, points, whole } from '../../../present/format';

type Score = Pick<Described, 'scale' | 'target'>;

/** "chance of hired = 1" */
export function scoreName({ scale, target }: Score): string {
  if (scale === 'probability') return `chance of ${target}`;
  if (scale === 'value') return target === 'the prediction' ? 'prediction' : `predicted ${target}`;
  return `${SCALE_NAMES[scale]} of ${target}`;
}

export const scoreText = ({ scale }: Score, score: number): string =>
  scale === 'probability' ? percent(score, 1) : figure(score);

/** The size of a change in the score. */
export const sizeText = ({ scale }: Score, change: number): string =>
  scale === 'probability' ? points(change) : figure(Math.abs(change));

/** Sums of leaves that cancel leave dust in the last digits. */
export const dustless = (value: number): number => (Math.abs(value) < 1e-12 ? 0 : value);

export function changeText(score: Score, change: number): string {
  const size = sizeText(score, dustless(change));
  return /[1-9]/.test(size) ? `${change > 0 ? '+' : '−'}${size}` : size;
}

export const subjectOf = ({ preview }: Pick<Described, 'preview'>): string =>
  preview ? 'the stand-in model' : 'the model';

export const rowsText = ({ rowsUsed, rowCount }: Described, kind = 'rows'): string =>
  rowsUsed === rowCount
    ? `all ${whole(rowCount)} ${kind}`
    : `a sample of ${whole(rowsUsed)} of ${whole(rowCount)} ${kind}`;

export const notCauses = (about: Described): string => `This describes ${subjectOf(about)}, not causes.`;
