import { noteJudged } from '../decisions/cutoffs';
import { combine, constant } from '../frames/combine';
import { asColumn } from '../frames/compute';
import { isSingle, type Column, type Term } from '../frames/data';
import { aliases, type Call, type Functions } from '../run/call';
import { Frame, textsOf, type Value } from '../run/values';
import { Numbers, scalar } from './arrays';

const single = (value: Value | undefined) =>
  value instanceof Frame && isSingle(value.data) ? value.data : undefined;

/** Whether each row has the class that a metric takes as positive. */
const isPositive = (column: Column, call: Call): Term =>
  combine('==', [column, asColumn(call.machine, call.option('pos_label') ?? 1)]).value;

/** The four counts, where a metric is given decisions that came of a cut-off. */
function countsOf(call: Call): Record<'tn' | 'fp' | 'fn' | 'tp', Column> | undefined {
  const [truth, decided] = [single(call.get(0, 'y_true')), single(call.get(1, 'y_pred'))];
  noteJudged(call.machine, call.get(1, 'y_pred'));
  if (!decided?.columns[0].decision) return undefined;
  if (!truth || !call.only('y_true', 'y_pred', 'pos_label', 'zero_division', 'beta', 'labels'))
    return undefined;
  const args = [isPositive(decided.columns[0], call), isPositive(truth.columns[0], call), decided.rows];
  const counts: Term = { op: 'confusion', args };
  const [tn, fp, fn, tp] = [0, 1, 2, 3].map(
    (cell) => scalar(call.machine, { op: 'items', args: [counts, constant(cell).value] }).data.columns[0],
  );
  return { tn, fp, fn, tp };
}

const sum = (...parts: Column[]) => parts.reduce((total, part) => combine('+', [total, part]));
const times = (factor: number, part: Column) => combine('*', [constant(factor), part]);
/** scikit-learn gives 0 where nobody is counted. */
const share = (part: Column, whole: Column) => combine('fill', [combine('/', [part, whole]), constant(0)]);

const metric =
  (of: (counts: NonNullable<ReturnType<typeof countsOf>>, call: Call) => Column | undefined) =>
  (call: Call) => {
    const counts = countsOf(call);
    const result = counts && of(counts, call);
    return result && scalar(call.machine, result.value);
  };

const curve = (name: 'roc' | 'precision-recall') => (call: Call) => {
  const [truth, scores] = [single(call.get(0, 'y_true')), single(call.get(1, 'y_score', 'probas_pred'))];
  if (!truth || !scores?.columns[0].scorer || !call.only('y_true', 'y_score', 'probas_pred', 'pos_label'))
    return undefined;
  const args = [scores.columns[0].value, isPositive(truth.columns[0], call), scores.rows];
  return call.machine.tuple([0, 1, 2].map((axis) => new Numbers({ op: 'curve', curve: name, axis, args })));
};

/** Also notes what the script calls the classes. */
function report(call: Call): undefined {
  countsOf(call);
  const classNames = textsOf(call.option('target_names', 'display_labels'));
  const fit = call.machine.findings.fits.at(-1);
  if (fit && classNames?.length === 2) call.machine.findings.uses.of(fit).classNames = classNames;
  return undefined;
}

/** What a script tunes a cut-off by. */
export const METRICS: Functions = {
  'sklearn.precision_score': metric(({ tp, fp }) => share(tp, sum(tp, fp))),
  'sklearn.recall_score': metric(({ tp, fn }) => share(tp, sum(tp, fn))),
  'sklearn.accuracy_score': metric(({ tn, fp, fn, tp }) => share(sum(tn, tp), sum(tn, fp, fn, tp))),
  'sklearn.balanced_accuracy_score': metric(({ tn, fp, fn, tp }) =>
    times(0.5, sum(share(tn, sum(tn, fp)), share(tp, sum(tp, fn)))),
  ),
  ...aliases(
    'sklearn.f1_score sklearn.fbeta_score',
    metric(({ fp, fn, tp }, call) => {
      const beta = call.option('beta') ?? 1;
      if (typeof beta !== 'number') return undefined;
      return share(times(1 + beta ** 2, tp), sum(times(beta ** 2, sum(tp, fn)), sum(tp, fp)));
    }),
  ),
  'sklearn.confusion_matrix'(call) {
    const { machine } = call;
    const counts = countsOf(call);
    const row = (...cells: Column[]) => machine.index(cells.map(({ value }) => scalar(machine, value)));
    return counts && machine.index([row(counts.tn, counts.fp), row(counts.fn, counts.tp)]);
  },
  'sklearn.roc_curve': curve('roc'),
  'sklearn.precision_recall_curve': curve('precision-recall'),
  ...aliases(
    'sklearn.classification_report sklearn.ConfusionMatrixDisplay sklearn.metrics.ConfusionMatrixDisplay.from_predictions sklearn.matthews_corrcoef sklearn.cohen_kappa_score sklearn.precision_recall_fscore_support',
    (call: Call) => report(call) ?? call.machine.inert(`${call.name}()`),
  ),
};
