import { InputError } from '../../../core/errors';
import type { Outcomes } from '../../../core/fairness/outcomes';
import { cellTotals } from '../../../core/mitigate/cohort';
import { firstHalf } from '../../../core/mitigate/halves';
import { Parity } from '../../../core/mitigate/parity';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { takeRows } from '../../../core/table/table';
import { whole } from '../../../present/format';
import type { Mitigations } from '../contract';
import { judgeOf } from '../../../engine/open/judge';
import type { Request } from '../../../engine/request';
import { volumeOf } from '../../../core/mitigate/volume';
import { partAt, partOf, placesWhere, type Part, type Setting } from './setting';

const MOST_ROWS = 200_000;
/** The model is refitted a dozen times. */
const MOST_LEARNING_ROWS = 50_000;
/** A model that is this much more accurate on its training rows scores them unlike new ones. */
const MOST_OVERFIT = 0.04;

export interface Scored extends Part {
  readonly decided: Outcomes;
  readonly scores?: Float64Array;
}

/** Nothing in `measuring` is in `learning`, nor in `thresholding` unless there are `halves` to cross-fit on. */
export interface Split extends Pick<Mitigations, 'thresholdsFittedOn'> {
  readonly learning: Part;
  readonly thresholding: Scored;
  readonly measuring: Scored;
  readonly halves?: readonly Scored[];
  /** The share of `measuring` that today's rule decides positive. */
  readonly volume: number;
  readonly notes: readonly string[];
}

/** The rows that the model learnt from. Empty unless the others are known to be held out. */
export const trainingPlaces = (setting: Setting): Int32Array =>
  placesWhere(setting, (place) => setting.audited[place] < 0);

/** A sample of about `most` rows, in which every group still appears. */
function thinned(setting: Setting, part: Part, most: number): Part {
  if (part.places.length <= most) return part;
  const sampled = new Set(sampleRows(seededRandom(setting.audit.seed), part.places.length, most));
  const seen = new Set([...sampled].map((at) => part.groups[at]));
  const taken = part.places
    .map((_, at) => at)
    .filter((at) => sampled.has(at) || (!seen.has(part.groups[at]) && seen.add(part.groups[at])));
  return partOf(setting, part, taken);
}

const asAudited = ({ decided: { decided, scores }, audited }: Setting, part: Part): Scored => ({
  ...part,
  decided: Int8Array.from(part.places, (place) => decided[audited[place]]),
  scores: scores && Float64Array.from(part.places, (place) => scores[audited[place]]),
});

async function predicted({ audit, decided }: Setting, part: Part, request: Request): Promise<Scored> {
  const inputs = takeRows(decided.opened!.rows, part.rows);
  return {
    ...part,
    ...(await judgeOf(audit)(inputs, (at) => part.rows[at], request.stage('Scoring the training rows'))),
  };
}

function halvesOf(setting: Setting, part: Part): Scored[] {
  const first = firstHalf(part, seededRandom(setting.audit.seed));
  const second = first.map((count, at) => (part.people?.[at] ?? 1) - count);
  return [first, second].map((counts) => {
    const places = part.places.filter((_, at) => counts[at] > 0);
    if (places.length === 0)
      throw new InputError('There are too few rows to fit a remedy on some and measure it on others.');
    return asAudited(setting, partAt(setting, places, part.people && counts.filter((count) => count > 0)));
  });
}

function standsFor(training: Scored, heldOut: Scored): boolean {
  const [seen, unseen] = [training, heldOut].map((part) => {
    const parity = new Parity(part, 'demographic-parity', false);
    return parity.accuracy(parity.selectedBy(part.decided));
  });
  const cells = cellTotals(training);
  const hasEveryGroup = heldOut.groups.every((group) => cells[2 * group] + cells[2 * group + 1] > 0);
  return hasEveryGroup && seen - unseen <= MOST_OVERFIT;
}

/** The audited rows that have a label and a decision. */
export function auditedPart(setting: Setting): Scored {
  const places = placesWhere(setting, (place) => setting.decided.decided[setting.audited[place]] >= 0);
  return asAudited(setting, partAt(setting, places));
}

export async function splitOf(setting: Setting, request: Request): Promise<Split> {
  const audited = auditedPart(setting);
  const heldOut = asAudited(setting, thinned(setting, audited, MOST_ROWS));
  const training = thinned(setting, partAt(setting, trainingPlaces(setting)), MOST_ROWS);
  const scored = training.rows.length > 0 ? await predicted(setting, training, request) : undefined;
  const isLikeNew = scored && standsFor(scored, heldOut);
  const halves = isLikeNew ? [] : halvesOf(setting, heldOut);
  // Retraining needs rows of its own, and the people of one row cannot be decided apart.
  const isCrossed = !isLikeNew && scored !== undefined && !heldOut.people;
  const [thresholding, measuring] = isLikeNew ? [scored, heldOut] : isCrossed ? [heldOut, heldOut] : halves;
  const learnable = scored ?? thresholding;
  const notes = [
    audited.rows.length > MOST_ROWS && `A sample of ${whole(MOST_ROWS)} of the audited rows was used.`,
    learnable.rows.length > MOST_LEARNING_ROWS &&
      `A refit learns from a sample of ${whole(MOST_LEARNING_ROWS)} rows.`,
  ];
  return {
    learning: thinned(setting, learnable, MOST_LEARNING_ROWS),
    thresholding,
    measuring,
    volume: volumeOf(measuring, measuring.decided),
    thresholdsFittedOn: isLikeNew ? 'training-rows' : isCrossed ? 'each-half' : 'other-half',
    halves: isCrossed ? halves : undefined,
    notes: notes.filter((note) => note !== false),
  };
}
