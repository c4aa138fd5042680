import { InputError, quoteList } from '../../core/errors';
import type { Classified } from '../../core/fairness/multiclass';
import { classesOf, labelClasses, likeliest, sameClass } from '../../core/fairness/outcomes';
import type { Quantities } from '../../core/fairness/regression';
import type { Model } from '../../core/model/model';
import { hasSynonym } from '../../core/neural/classes';
import type { Column } from '../../core/table/table';
import { tidyLevels, type Levels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import { outputNames, type Label } from './label';
import { areProbabilities, isYesOrNo } from './outputs';
import { requireNumbers } from './population';

/** Outputs that are not a yes or a no, and that nobody has asked to turn into one. */
export type Predictions =
  (Quantities & { readonly kind: 'quantity' }) | (Classified & { readonly kind: 'classes' });

/** Whole numbers with more distinct values than this are amounts, not the codes of classes. */
const MOST_NUMBERED_CLASSES = 20;

const wantsYesOrNo = ({ threshold, positive }: Audit) => threshold !== undefined || positive !== undefined;

const holdsAmounts = (column: Column) =>
  column.kind === 'numeric' &&
  !tidyLevels(column, 2) &&
  (column.values.some((value) => value % 1) || !tidyLevels(column, MOST_NUMBERED_CLASSES));

function finiteNumbers(column: Column, role: string): Float64Array {
  const values = requireNumbers(column, role);
  if (values.some((value) => Math.abs(value) === Infinity))
    throw new InputError(`"${column.name}" is ${role}, and has an infinite value, so it has no mean.`);
  return values;
}

const quantities = (scores: Float64Array, label?: Column): Predictions => ({
  kind: 'quantity',
  scores,
  actual: label && finiteNumbers(label, 'the label'),
});

/** Undefined when the label shares no class with the predictions. */
function classified(predicted: Levels, actual?: Levels): Predictions | undefined {
  if (!actual) return { kind: 'classes', classes: predicted.labels, predicted: predicted.codes };
  const extra = predicted.labels.filter((name) => !actual.labels.some((other) => sameClass(name, other)));
  if (2 * extra.length > predicted.labels.length) return undefined;
  const classes = [...actual.labels, ...extra];
  const recode = predicted.labels.map((name) => classes.findIndex((other) => sameClass(name, other)));
  const codes = predicted.codes.map((code) => (code < 0 ? code : recode[code]));
  return { kind: 'classes', classes, predicted: codes, actual: actual.codes };
}

const OTHER_CLASS = '(another class)';

/** A general network has far more classes than a label uses. The rest count as one. */
function amongClasses({ labels, codes }: Levels, actual: Levels): Predictions | undefined {
  if (!actual.labels.every((used) => labels.some((name) => hasSynonym(name, used)))) return undefined;
  const recode = labels.map((name) => actual.labels.findIndex((used) => hasSynonym(name, used)));
  const predicted = codes.map((code) => (recode[code] < 0 ? actual.labels.length : recode[code]));
  const classes = [...actual.labels, ...(predicted.includes(actual.labels.length) ? [OTHER_CLASS] : [])];
  return { kind: 'classes', classes, predicted, actual: actual.codes };
}

export function predictionsOfModel(audit: Audit, model: Model, scores: Float64Array, label?: Label) {
  if (wantsYesOrNo(audit) || model.task === 'binary') return undefined;
  if (model.task === 'regression') return quantities(scores, label?.asTrained ?? label?.column);
  const predicted = { labels: outputNames(model, label), codes: likeliest(scores, model.outputCount) };
  const actual = label && labelClasses(label.column);
  const predictions =
    (audit.medium && actual && amongClasses(predicted, actual)) ?? classified(predicted, actual);
  if (predictions) return predictions;
  throw new InputError(
    `The model's ${model.outputCount} classes are not those of the label "${label!.name}".` +
      (audit.medium
        ? ` They are ${quoteList(predicted.labels)}; to call them otherwise, give --classes.`
        : ''),
  );
}

/** Scores predict a quantity unless they are probabilities of a class, or the label has just two values. */
export function predictionsOfScores(audit: Audit, column: Column, label?: Label) {
  if (wantsYesOrNo(audit)) return undefined;
  const isOfNumbers = !label || (label.column.kind === 'numeric' && !tidyLevels(label.column, 2));
  const isQuantity = areProbabilities(requireNumbers(column, 'the score'))
    ? label && holdsAmounts(label.column)
    : isOfNumbers;
  return isQuantity ? quantities(finiteNumbers(column, 'the score'), label?.column) : undefined;
}

export function predictionsOfColumn(audit: Audit, column: Column, label?: Label) {
  if (audit.positive !== undefined) return undefined;
  if (label && holdsAmounts(label.column))
    return quantities(finiteNumbers(column, 'the prediction'), label.column);
  if (holdsAmounts(column)) return predictionsOfScores(audit, column, label);
  const predicted = classesOf(column, 'The prediction');
  const actual = label && labelClasses(label.column);
  // A 0 or 1 beside a label of words is a yes or no about one of them.
  const isFlag = predicted.labels.every(isYesOrNo);
  if ((actual ?? predicted).labels.length <= 2 || (isFlag && label?.column.kind !== 'numeric'))
    return undefined;
  return classified(predicted, actual);
}
