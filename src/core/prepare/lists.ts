import { countTo } from '../stats/indices';
import { cellAt } from '../table/table';
import { isTrue, toNumber } from './cell-functions';
import { compile } from './formula';
import type { ListOperation, Step } from './recipe';
import type { Replayer } from './replayer';
import { Unreplayable } from './unreplayable';

/** For each distinct score from the highest down, how many of each class reach it. */
function countsAtScores({ args: [score, label, rows] }: Step, replayer: Replayer) {
  const [scores, labels] = [score, label].map((step) => replayer.cells(step));
  const scoreOf = (row: number) => toNumber(cellAt(scores, row));
  const order = replayer.rows(rows).rows.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  const points: { threshold: number; tp: number; fp: number }[] = [];
  let tp = 0;
  order.forEach((row, at) => {
    if (cellAt(labels, row) === 1) tp++;
    if (at === order.length - 1 || scoreOf(order[at + 1]) !== scoreOf(row))
      points.push({ threshold: scoreOf(row), tp, fp: at + 1 - tp });
  });
  if (tp === 0) throw new Unreplayable('a curve over a label that is never 1');
  return points;
}

/** One of the three arrays of `roc_curve` or `precision_recall_curve`, with the ends that scikit-learn adds. */
function curve(step: Step & { op: 'curve' }, replayer: Replayer): number[] {
  const all = countsAtScores(step, replayer);
  const total = all.at(-1)!;
  if (step.curve === 'precision-recall') {
    const points = all.reverse();
    if (step.axis === 2) return points.map(({ threshold }) => threshold);
    return [...points.map(({ tp, fp }) => tp / (step.axis === 0 ? tp + fp : total.tp)), 1 - step.axis];
  }
  const bends = (at: number, count: 'tp' | 'fp') =>
    all[at - 1][count] + all[at + 1][count] !== 2 * all[at][count];
  const corners = all.filter(
    (_, at) => at === 0 || at === all.length - 1 || bends(at, 'tp') || bends(at, 'fp'),
  );
  return [{ threshold: Infinity, tp: 0, fp: 0 }, ...corners].map(
    ({ threshold, tp, fp }) => [fp / total.fp, tp / total.tp, threshold][step.axis],
  );
}

/** A sweep counts a hundred times, so only the rows in question are decided. */
function confusion({ args: [decision, label, rows] }: Step, replayer: Replayer): number[] {
  const [decided, truth] = [decision, label].map((step) => {
    const formula = replayer.value(step);
    const [column, valueOf] = [replayer.materialize(formula.base ?? formula), compile(formula)];
    return (row: number) => +isTrue(valueOf(cellAt(column, row)));
  });
  const counts = [0, 0, 0, 0];
  for (const row of replayer.rows(rows).rows) counts[2 * truth(row) + decided(row)]++;
  return counts;
}

/** As in numpy, the first of equals wins, and so does a gap unless gaps are skipped. */
function bestPlace(numbers: readonly number[], { sign, skipsGaps }: Step & { op: 'best' }): number {
  if (!skipsGaps && numbers.includes(NaN)) return numbers.findIndex(Number.isNaN);
  return numbers.reduce(
    (best, number, at) =>
      !Number.isNaN(number) && (best < 0 || sign * number > sign * numbers[best]) ? at : best,
    -1,
  );
}

/** The short arrays by which a script tunes a cut-off. They hold numbers, not rows. */
export function replayList(step: Step & ListOperation, replayer: Replayer): number[] {
  const numbersAt = (arg: number) => replayer.constants(arg).map(toNumber);
  if (step.op === 'curve') return curve(step, replayer);
  if (step.op === 'confusion') return confusion(step, replayer);
  if (step.op === 'list') return step.args.flatMap(numbersAt);
  const numbers = numbersAt(step.args[0]);
  switch (step.op) {
    case 'best':
      return [bestPlace(numbers, step)];
    case 'places':
      return [...countTo(numbers.length)].filter((at) => step.all || isTrue(numbers[at]));
    case 'order':
      return [...countTo(numbers.length)].sort((a, b) => step.sign * (numbers[a] - numbers[b]));
    case 'range':
      return numbers.slice(step.start, step.stop);
    case 'items':
      return numbersAt(step.args[1]).map((at) => {
        if (numbers.at(at) === undefined) throw new Unreplayable('a place beyond the end of an array');
        return numbers.at(at)!;
      });
  }
}
