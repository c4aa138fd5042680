import type { AuditContext } from '../protocol/audit';
import type { Fact } from '../protocol/basis';
import type { OutputContext } from '../features/fairness/contract';
import type { Plan } from '../protocol/workspace';
import { counted, listed } from './format';

const SAMPLES: Record<AuditContext['sample'], string> = {
  'held-out': 'held-out rows',
  'may-include-training': 'rows, which may include training rows',
  'as-given': 'rows',
};

type Named = Pick<AuditContext, 'label' | 'positive' | 'positiveWords'>;

export const positiveOutcome = (context: Named): string => favourableOutcome({ ...context, adverse: false });

/** Undefined where nothing tells. */
export const adverseOf = ({
  adverse,
  direction,
}: Pick<AuditContext, 'adverse' | 'direction'>): boolean | undefined =>
  direction === 'unknown' ? undefined : adverse;

/** What sentences, charts and columns all call the positive and the negative decision. */
export interface OutcomeWords {
  readonly yes: string;
  readonly no: string;
  /** The positive class itself, such as "hired = 1", where it has a name. */
  readonly positive?: string;
  /** The negative decision is the favourable one, so its rate is the one that is shown. */
  readonly isTurned: boolean;
  /** Nothing tells which is favourable, so no wording takes a side. */
  readonly isNeutral?: boolean;
}

export function outcomeWords(context: Named & Pick<AuditContext, 'adverse' | 'direction'>): OutcomeWords {
  const adverse = adverseOf(context);
  const positive = context.positive === undefined ? undefined : positiveOutcome(context);
  if (adverse) return { yes: 'flagged', no: 'cleared', positive, isTurned: true };
  if (adverse === false) return { yes: 'selected', no: 'rejected', positive, isTurned: false };
  const yes = `given ${positive ?? 'a yes'}`;
  return { yes, no: `not ${yes}`, positive, isTurned: false, isNeutral: true };
}

/** Those of one class among many. */
export const classWords = (name?: string): OutcomeWords => {
  const named = name === undefined ? '' : ` "${name}"`;
  return { yes: `given${named}`, no: `denied${named}`, isTurned: false };
};

export function favourableOutcome({
  label,
  positive,
  positiveWords,
  adverse,
}: Named & Pick<AuditContext, 'adverse'>): string {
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
  const { subject, preview, sample, dropped, unlabelled, direction, rule, kind = 'decision' } = context;
  const favourable =
    direction === 'unknown'
      ? `Nothing tells whether ${positiveOutcome(context)} is good for a person; where that matters, it is shown as if it were.`
      : `Favourable outcome: ${favourableOutcome(context)}.`;
  return [
    preview ? `Preview from a stand-in model (${subject}), not yours, on` : `${subject}, on`,
    `${rows} ${SAMPLES[sample]}.`,
    kind === 'decision'
      ? favourable
      : rule.standing === 'unknown'
        ? `Scores are compared, not decisions: ${rule.text}.`
        : OUTPUT_NOTES[kind],
    kind === 'decision' && rule.kind === 'cutoff'
      ? `The decision is ${positiveOutcome(context).replace(/^decision = /, '')} for ${rule.text}.`
      : '',
    dropped === 0 ? '' : `${counted(dropped, 'row')} without a score or decision left out.`,
    unlabelled === 0 ? '' : `${counted(unlabelled, 'row')} without a label left out of error rates.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const STALE = { certain: 'stale · ', perhaps: 'older than its script or data · ' };

/** A short statement with the caveats that must travel with it. */
export const withCaveats = (text: string, { preview, sample, stale }: AuditContext): string =>
  `${stale ? STALE[stale] : preview ? 'preview · ' : ''}${text}${sample === 'may-include-training' ? ' · may include training rows' : ''}`;

/** Another data file is usually meant, so only the other departures are brought up unasked. */
export const departureSentences = ({ departures = [] }: Plan): string[] =>
  departures.filter(({ key }) => key !== 'data').map(({ text }) => `By evenhand.json, ${text}.`);

const GUESS_NAMES: Record<string, string> = {
  data: 'data file',
  heldOut: 'held-out rows',
  protected: 'protected columns',
  groupChances: 'group chances',
  adverse: 'favourable outcome',
  score: 'score column',
  prediction: 'prediction column',
};

/** The keys that are guesses. The direction is known to be one only once the audit has run. */
export const guessesOf = (planned: readonly string[] = [], basis: readonly Fact[] = []): string[] => [
  ...planned,
  ...(basis.some(({ fact, standing }) => fact === 'favourable' && standing === 'guessed') ? ['adverse'] : []),
];

export const guessSentence = (guessed: readonly string[]): string =>
  `Guessed, not yet confirmed: the ${listed(guessed.map((key) => GUESS_NAMES[key] ?? key))}.`;
