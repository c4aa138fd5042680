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
import { partAt, placesWhere, type Part, type Setting } from './setting';

const MOST_ROWS = 200_000;
/** A stand-in is trained some twenty times. */
const MOST_LEARNING_ROWS = 30_000;
/** A model that is this much more accurate on its training rows scores them unlike new ones. */
const MOST_OVERFIT = 0.04;

export interface Scored extends Part {
  readonly decided: Outcomes;
  readonly scores?: Float64Array;
}

/** Nothing in `measuring` is in the other two. */
export interface Split extends Pick<Mitigations, 'thresholdsFittedOn'> {
  readonly learning: Part;
  readonly thresholding: Scored;
  readonly measuring: Scored;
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
  return partAt(
    setting,
    taken.map((at) => part.places[at]),
    part.people && Float64Array.from(taken, (at) => part.people![at]),
  );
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

function halves(setting: Setting, part: Part): Scored[] {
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

export async function splitOf(setting: Setting, request: Request): Promise<Split> {
  const { decided, audited } = setting;
  const allAudited = placesWhere(setting, (place) => decided.decided[audited[place]] >= 0);
  const heldOut = asAudited(setting, thinned(setting, partAt(setting, allAudited), MOST_ROWS));
  const training = thinned(setting, partAt(setting, trainingPlaces(setting)), MOST_ROWS);
  const scored = training.rows.length > 0 ? await predicted(setting, training, request) : undefined;
  const [thresholding, measuring] =
    scored && standsFor(scored, heldOut) ? [scored, heldOut] : halves(setting, heldOut);
  const learnable = scored ?? thresholding;
  const notes = [
    allAudited.length > MOST_ROWS && `A sample of ${whole(MOST_ROWS)} of the audited rows was used.`,
    learnable.rows.length > MOST_LEARNING_ROWS &&
      `The stand-in learns from a sample of ${whole(MOST_LEARNING_ROWS)} rows.`,
  ];
  return {
    learning: thinned(setting, learnable, MOST_LEARNING_ROWS),
    thresholding,
    measuring,
    thresholdsFittedOn: thresholding === scored ? 'training-rows' : 'other-half',
    notes: notes.filter((note) => note !== false),
  };
}
