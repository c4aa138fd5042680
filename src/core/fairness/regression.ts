import { UNWATCHED, type Job } from '../job';
import type { Amounts } from '../stats/moments';
import type { FullAuditOptions } from './audit';
import { compareReadings, rateOr } from './comparison';
import { applicableCriteria, type GroupMeasure } from './criteria';
import { compareDistributions } from './distributions';
import { keepGroups, type Grouping } from './groups';
import { judgeGroupings, type FairnessAudit, type Tally } from './judge';
import { deviationOf, meansBy, withSomeSpread } from './means';
import { ratesBy } from './metrics';
import { rank } from './ranking';

/** Predicted numbers. NaN is missing, and counts as in `Decisions`. */
export interface Quantities extends Amounts {
  readonly scores: Float64Array;
  readonly actual?: Float64Array;
}

const NO_RATES = ratesBy(() => ({ value: null, reason: 'the prediction is a quantity' }));

/** Each row's value of what is compared between groups. */
export function measuresOf(quantities: Quantities) {
  const { scores: predictions, actual } = quantities;
  const errors = actual && predictions.map((score, row) => score - actual[row]);
  return Object.entries({
    meanPrediction: predictions,
    ...(errors && { meanError: errors, absoluteError: errors.map(Math.abs) }),
  }).map(([name, values]) => ({
    name: name as GroupMeasure,
    values,
    deviation: deviationOf(values, quantities),
  }));
}

export function auditQuantities(
  quantities: Quantities,
  attributes: readonly Grouping[],
  options: FullAuditOptions,
  job: Job = UNWATCHED,
): Promise<FairnessAudit> {
  const { scores: predictions, actual, people } = quantities;
  const criteria = applicableCriteria('quantity', { label: actual }, options.chosen);
  const measures = measuresOf(quantities);
  const ranking = rank(predictions, quantities);

  function tally(all: Grouping): Tally {
    const sizes = new Float64Array(all.values.length);
    for (let row = 0; row < predictions.length; row++)
      if (!Number.isNaN(predictions[row])) sizes[all.codes[row]] += people ? people[row] : 1;
    const { columns, codes, values } = keepGroups(all, (group) => sizes[group] > 0);
    const keys = new Int32Array(codes.length);
    for (let row = 0; row < keys.length; row++) keys[row] = Number.isNaN(predictions[row]) ? -1 : codes[row];
    const measured = measures.map(({ name, values: numbers, deviation }) => ({
      name,
      deviation,
      means: meansBy(
        keys.map((key, row) => (Number.isNaN(numbers[row]) ? -1 : key)),
        values.length,
        numbers,
        quantities,
      ).map((mean) => withSomeSpread(mean, deviation)),
    }));
    return {
      columns,
      groups: [...sizes.filter((size) => size > 0)].map((n, group) => ({
        values: values[group],
        n,
        ...NO_RATES,
        ...Object.fromEntries(
          measured.map(({ name, means }) => [
            name,
            rateOr(means[group], 'the group has fewer than two people'),
          ]),
        ),
      })),
      compare(metric) {
        const found = measured.find(({ name }) => name === metric);
        return [
          found
            ? compareReadings(found.means, found.deviation)
            : compareDistributions(ranking, codes, values.length, quantities),
        ];
      },
    };
  }
  return judgeGroupings(attributes, tally, { ...options, criteria }, job);
}
