import { remember } from '../../maps';
import type { Amounts } from '../../stats/moments';
import { compareReadings, type Comparison } from '../comparison';
import { cellOf, SWAPPED, UNLABELLED_NEGATIVE, type Decisions } from '../confusion';
import type { Measure } from '../criteria';
import { BENEFITS } from '../inequality';
import type { GroupResult, Tally } from '../judge';
import { deviationOf } from '../means';
import { isMetric, needsLabel, partByCell, ratesBy, type Metric } from '../metrics';
import type { Classified } from '../multiclass';
import { measuresOf, type Quantities } from '../regression';
import type { GroupChances } from './attribute';
import { estimatorOf, expectedPeople, type Estimated } from './readings';

type Estimator = ReturnType<typeof estimatorOf>;

/** Whatever ranks or matches people within a group is no mean, and has no linear estimate. */
const NOT_ESTIMABLE: Comparison = { ...compareReadings([]), reason: "it needs each person's recorded group" };

const undefinedRates = (reason: string) => ratesBy(() => ({ value: null, reason }));

function tallyOf(
  attribute: GroupChances,
  { people }: Amounts,
  isCounted: (row: number) => boolean,
  figuresOf: (group: number) => Omit<GroupResult, 'values' | 'n'>,
  compare: (metric: Measure, ofFavourable: boolean) => Comparison[] | undefined,
): Tally {
  return {
    columns: attribute.columns,
    estimatedFrom: attribute.sources,
    groups: expectedPeople(attribute, isCounted, people).map((n, group) => ({
      values: attribute.values[group],
      n,
      ...figuresOf(group),
    })),
    compare: (metric, ofFavourable) => compare(metric, ofFavourable) ?? [NOT_ESTIMABLE],
  };
}

/** The figures that follow from each row's cell in the confusion matrix. `isSwapped` makes the other class positive. */
function confusionFigures(estimate: Estimator, decisions: Decisions) {
  const cells = decisions.decided.map((decision, row) => (decision < 0 ? -1 : cellOf(decisions, row)));
  const known = new Map<string, Estimated>();
  const of = (measure: Metric | 'benefit', isSwapped = false) =>
    remember(known, `${measure} ${isSwapped}`, () => {
      const parts = measure === 'benefit' ? BENEFITS : partByCell(measure);
      const values = new Float64Array(cells.length);
      for (let row = 0; row < values.length; row++)
        values[row] = parts[isSwapped ? SWAPPED[cells[row]] : cells[row]] ?? NaN;
      return estimate(values, { most: Math.max(...parts.filter(Boolean)) });
    });
  const ratesOf = (group: number) =>
    ratesBy((metric) =>
      needsLabel(metric) && !decisions.truth
        ? { value: null, reason: 'there is no label' }
        : of(metric).rates[group],
    );
  return { cells, of, ratesOf };
}

/** For each way round that the outcomes may be favourable. */
export function tallyDecisions(
  attribute: GroupChances,
  decisions: Decisions & { readonly scores?: Float64Array },
) {
  const { truth, scores } = decisions;
  const estimate = estimatorOf(attribute, decisions);
  const { cells, of, ratesOf } = confusionFigures(estimate, decisions);
  const judged =
    truth && scores?.map((score, row) => (cells[row] >= 0 && cells[row] < UNLABELLED_NEGATIVE ? score : NaN));
  const [scoreOfNegatives, scoreOfPositives] = [0, 1].map(
    (label) =>
      judged &&
      estimate(
        judged.map((score, row) => (truth[row] === label ? score : NaN)),
        { deviation: deviationOf(judged, decisions) },
      ),
  );
  const ofScores: Partial<Record<Measure, Estimated>> = { scoreOfNegatives, scoreOfPositives };
  return (adverse: boolean): Tally =>
    tallyOf(
      attribute,
      decisions,
      (row) => cells[row] >= 0,
      (group) => ({
        ...ratesOf(group),
        benefit: truth && of('benefit', adverse).rates[group],
        scoreOfPositives: scoreOfPositives?.rates[group],
        scoreOfNegatives: scoreOfNegatives?.rates[group],
      }),
      (metric, ofFavourable) => {
        if (metric === 'benefit') return [of(metric, adverse).comparison];
        const found = isMetric(metric) ? of(metric, ofFavourable && adverse) : ofScores[metric];
        return found && [found.comparison];
      },
    );
}

export function tallyQuantities(attribute: GroupChances, quantities: Quantities): () => Tally {
  const estimate = estimatorOf(attribute, quantities);
  const measured = measuresOf(quantities).map(({ name, values, deviation }) => ({
    name,
    ...estimate(values, { deviation }),
  }));
  return () =>
    tallyOf(
      attribute,
      quantities,
      (row) => !Number.isNaN(quantities.scores[row]),
      (group) => ({
        ...undefinedRates('the prediction is a quantity'),
        ...Object.fromEntries(measured.map(({ name, rates }) => [name, rates[group]])),
      }),
      (metric) => {
        const found = measured.find(({ name }) => name === metric);
        return found && [found.comparison];
      },
    );
}

export function tallyClasses(attribute: GroupChances, classified: Classified): () => Tally {
  const { classes, predicted, actual } = classified;
  const estimate = estimatorOf(attribute, classified);
  const byClass = classes.map((name, at) => {
    const against = (codes: Int32Array) =>
      Int8Array.from(codes, (code) => (code < 0 ? -1 : Number(code === at)));
    return {
      name,
      at,
      ...confusionFigures(estimate, { decided: against(predicted), truth: actual && against(actual) }),
    };
  });
  const accuracy =
    actual &&
    estimate(
      Float64Array.from(predicted, (code, row) =>
        code < 0 || actual[row] < 0 ? NaN : Number(code === actual[row]),
      ),
    );
  const ofEachClass = (metric: Metric) =>
    byClass
      // A class that occurs in no group says nothing about any.
      .filter(({ at }) => (metric === 'tpr' ? actual! : predicted).includes(at))
      .map(({ name, of }) => ({ ...of(metric).comparison, class: name }));
  return () =>
    tallyOf(
      attribute,
      classified,
      (row) => predicted[row] >= 0,
      (group) => ({
        ...undefinedRates('there are more than two classes'),
        accuracy: accuracy?.rates[group] ?? { value: null, reason: 'there is no label' },
        classes: byClass.map(({ name, ratesOf }) => ({ name, ...ratesOf(group) })),
      }),
      (metric) => (metric === 'accuracy' ? [accuracy!.comparison] : ofEachClass(metric as Metric)),
    );
}
