import { UNWATCHED, type Job } from '../job';
import { massOf, type Amounts } from '../stats/moments';
import { sumOf } from '../stats/sums';
import type { FullAuditOptions } from './audit';
import { compareReadings, rateOr } from './comparison';
import {
  CELL_COUNT,
  FN,
  FP,
  labelledTotal,
  TN,
  TP,
  UNLABELLED_NEGATIVE,
  UNLABELLED_POSITIVE,
  type Confusion,
} from './confusion';
import { applicableCriteria } from './criteria';
import type { Grouping } from './groups';
import { judgeGroupings, type FairnessAudit, type Tally } from './judge';
import { rateOf, ratesBy, shareOf, type Metric, type Share } from './metrics';

/** Indices into `classes`. -1 is missing, and counts as in `Decisions`. */
export interface Classified extends Amounts {
  readonly classes: readonly string[];
  readonly predicted: Int32Array;
  readonly actual?: Int32Array;
}

const NO_RATES = ratesBy(() => ({ value: null, reason: 'there are more than two classes' }));

/** One group's total of something in each cell of each class's matrix against the rest. */
function completed(cells: Float64Array[]): Float64Array[] {
  const total = sumOf(cells.map((ofClass) => ofClass[TP] + ofClass[FP]));
  const unlabelled = sumOf(cells.map((ofClass) => ofClass[UNLABELLED_POSITIVE]));
  for (const ofClass of cells) {
    const rest = total - labelledTotal(ofClass);
    ofClass[UNLABELLED_NEGATIVE] = unlabelled - ofClass[UNLABELLED_POSITIVE];
    // What rounding leaves of nothing is not somebody.
    ofClass[TN] = rest > 1e-12 * total ? rest : 0;
  }
  return cells;
}

/** `[group][class]` */
function confusionByClass(classified: Classified, { codes, values }: Grouping): Confusion[][] {
  const { classes, predicted, actual, people, weights } = classified;
  const sizes = new Float64Array(values.length);
  const [cells, squares] = [0, 1].map(() =>
    values.map(() => classes.map(() => new Float64Array(CELL_COUNT))),
  );
  const add = (row: number, name: number, cell: number) => {
    const mass = massOf(classified, row);
    cells[codes[row]][name][cell] += mass;
    squares[codes[row]][name][cell] += weights ? mass * weights[row] : mass;
  };
  for (let row = 0; row < codes.length; row++) {
    const truth = actual ? actual[row] : predicted[row];
    if (predicted[row] < 0) continue;
    sizes[codes[row]] += people ? people[row] : 1;
    add(row, predicted[row], truth < 0 ? UNLABELLED_POSITIVE : truth === predicted[row] ? TP : FP);
    if (truth >= 0 && truth !== predicted[row]) add(row, truth, FN);
  }
  return values.map((_, group) => {
    const ofSquares = completed(squares[group]);
    return completed(cells[group]).map((ofClass, at) => ({
      people: sizes[group],
      cells: ofClass,
      squares: ofSquares[at],
    }));
  });
}

function accuracyOf(byClass: readonly Confusion[]): Share | undefined {
  const everyone = shareOf('accuracy', byClass[0]);
  const right = sumOf(byClass.map(({ cells }) => cells[TP]));
  return everyone && { value: Math.min(1, right / labelledTotal(byClass[0].cells)), size: everyone.size };
}

/** Sets each class against the rest. A criterion's gap is its widest over the classes. */
export function auditClasses(
  classified: Classified,
  attributes: readonly Grouping[],
  options: FullAuditOptions,
  job: Job = UNWATCHED,
): Promise<FairnessAudit> {
  const { classes } = classified;
  const hasLabel = classified.actual !== undefined;
  const criteria = applicableCriteria('classes', { label: hasLabel }, options.chosen);

  function tally(grouping: Grouping): Tally {
    const present = confusionByClass(classified, grouping)
      .map((byClass, group) => ({ byClass, values: grouping.values[group] }))
      .filter(({ byClass }) => byClass[0].people > 0);
    const accuracies = present.map(({ byClass }) => (hasLabel ? accuracyOf(byClass) : undefined));
    const ofEachClass = (metric: Metric) => {
      const all = classes.map((name, at) => ({
        name,
        shares: present.map(({ byClass }) => shareOf(metric, byClass[at])),
      }));
      // A class that occurs in no group says nothing about any.
      const occurring = all.filter(({ shares }) =>
        shares.some((share) => (metric === 'selectionRate' ? share?.value : share)),
      );
      return (occurring.length > 0 ? occurring : all).map(({ name, shares }) => ({
        ...compareReadings(shares),
        class: name,
      }));
    };
    return {
      columns: grouping.columns,
      groups: present.map(({ byClass, values }, group) => ({
        values,
        n: byClass[0].people,
        ...NO_RATES,
        accuracy: rateOr(accuracies[group], hasLabel ? 'the group has no weight' : 'there is no label'),
        classes: classes.map((name, at) => ({
          name,
          ...ratesBy((metric) => rateOf(metric, byClass[at], hasLabel)),
        })),
      })),
      compare: (metric) =>
        metric === 'accuracy' ? [compareReadings(accuracies)] : ofEachClass(metric as Metric),
    };
  }
  return judgeGroupings(attributes, tally, { ...options, criteria }, job);
}
