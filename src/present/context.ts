import type { AuditContext } from '../protocol/audit';
import type { OutputContext } from '../protocol/fairness';
import { counted, figure, listed } from './format';

const SAMPLES: Record<AuditContext['sample'], string> = {
  'held-out': 'held-out rows',
  'may-include-training': 'rows, which may include training rows',
  'as-given': 'rows',
};

export function favourableOutcome({
  label,
  positive,
  positiveWords,
  adverse,
}: Pick<AuditContext, 'label' | 'positive' | 'positiveWords' | 'adverse'>): string {
  if (positive === undefined) return adverse ? 'a negative decision' : 'a positive decision';
  if (positiveWords) return `${label} is ${adverse ? 'not ' : ''}${positiveWords}`;
  return `${label ?? 'decision'} ${adverse ? '≠' : '='} ${positive}`;
}

const OUTPUT_NOTES = {
  quantity: 'Predictions are compared as quantities; a threshold would make them yes or no.',
  classes: 'Each class is set against the rest; none counts as favourable.',
};

/** What was audited, on which rows, and which outcome counts as favourable. */
export function contextSentence(context: OutputContext, rows: string): string {
  const { subject, preview, sample, threshold, dropped, kind = 'decision' } = context;
  return [
    preview ? `Preview from a stand-in model (${subject.toLowerCase()}), not yours, on` : `${subject}, on`,
    `${rows} ${SAMPLES[sample]}.`,
    kind === 'decision' ? `Favourable outcome: ${favourableOutcome(context)}.` : OUTPUT_NOTES[kind],
    threshold === undefined ? '' : `A decision is positive from a score of ${figure(threshold)}.`,
    dropped === 0 ? '' : `${counted(dropped, 'row')} without a label or score left out.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A short statement with the caveats that must travel with it. */
export const withCaveats = (text: string, { preview, sample }: AuditContext): string =>
  `${preview ? 'preview · ' : ''}${text}${sample === 'may-include-training' ? ' · may include training rows' : ''}`;

const GUESS_NAMES: Record<string, string> = {
  data: 'data file',
  protected: 'protected columns',
  adverse: 'favourable outcome',
  score: 'score column',
  prediction: 'prediction column',
};

export const guessSentence = (guessed: readonly string[]): string =>
  `Guessed, not yet confirmed: the ${listed(guessed.map((key) => GUESS_NAMES[key] ?? key))}.`;
