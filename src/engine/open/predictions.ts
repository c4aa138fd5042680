import { InputError, quoteList } from '../../core/errors';
import type { Classified } from '../../core/fairness/multiclass';
import { classesOf, isYesOrNo, labelClasses, likeliest, sameClass } from '../../core/fairness/outcomes';
import type { Quantities } from '../../core/fairness/regression';
import { hasSynonym } from '../../core/neural/classes';
import type { Column } from '../../core/table/table';
import { tidyLevels, type Levels } from '../../core/table/tidy';
import type { OpenAudit } from './audit';
import type { Label } from './label';
import { requireNumbers } from './population';
import { areProbabilities } from './scores';
import { setting } from '../../core/settings';
import { ownDecisions } from './judge';

/** Outputs that are not a yes or a no, and that nobody has asked to turn into one. */
export type Predictions =
  (Quantities & { readonly kind: 'quantity' }) | (Classified & { readonly kind: 'classes' });

/** Whole numbers with more distinct values than this are amounts, not the codes of classes. */
const MOST_NUMBERED_CLASSES = 20;

export const holdsAmounts = (column: Column) =>
  column.kind === 'numeric' &&
  !tidyLevels(column, 2) &&
  (column.values.some((value) => value % 1) || !tidyLevels(column, MOST_NUMBERED_CLASSES));

function finiteNumbers(column: Column, role: string): Float64Array {
  const values = requireNumbers(column, role);
  if (values.some((value) => Math.abs(value) === Infinity))
    throw new InputError(`"${column.name}" is ${role}, and has an infinite value, so it has no mean.`);
  return values;
}

export const quantities = (scores: Float64Array, label?: Column): Predictions => ({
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
export function amongClasses({ labels, codes }: Levels, actual: Levels): Predictions | undefined {
  if (!actual.labels.every((used) => labels.some((name) => hasSynonym(name, used)))) return undefined;
  const recode = labels.map((name) => actual.labels.findIndex((used) => hasSynonym(name, used)));
  const predicted = codes.map((code) => (recode[code] < 0 ? actual.labels.length : recode[code]));
  const classes = [...actual.labels, ...(predicted.includes(actual.labels.length) ? [OTHER_CLASS] : [])];
  return { kind: 'classes', classes, predicted, actual: actual.codes };
}

export async function predictionsOfModel(
  audit: OpenAudit,
  scores: Float64Array,
  label?: Label,
): Promise<Predictions> {
  const { model, rows, isOnUnknownScale } = await audit.anyModel();
  if (model.task === 'regression')
    return quantities(scores, label && !isOnUnknownScale ? await amountsOf(audit, label) : undefined);
  const chosen = model.decidesApart
    ? await ownDecisions(audit, (await audit.sample()).population.takeAll(rows))
    : scores;
  const predicted = {
    labels: (await audit.classes()).classes as string[],
    codes: likeliest(chosen, model.outputCount),
  };
  const actual = label && labelClasses(label.column);
  const { medium } = audit.spec;
  const predictions = (medium && actual && amongClasses(predicted, actual)) ?? classified(predicted, actual);
  if (predictions) return predictions;
  throw new InputError(
    `The model's ${model.outputCount} classes are not those of the label "${label!.name}".` +
      (medium
        ? ` They are ${quoteList(predicted.labels)}; to call them otherwise, give ${setting('classes')}.`
        : ''),
  );
}

/** Scores predict a quantity unless they are probabilities of a class, or the label has just two values. */
function isQuantity(column: Column, isScore: boolean, label?: Label): boolean {
  if (label && holdsAmounts(label.column)) return true;
  if (!isScore && !holdsAmounts(column)) return false;
  const isOfNumbers = !label || (label.column.kind === 'numeric' && !tidyLevels(label.column, 2));
  return isOfNumbers && !areProbabilities(requireNumbers(column, 'the score'));
}

/** What a saved column holds, where nobody has asked for a yes or a no. Undefined if it holds just that. */
export function predictionsOfSaved(column: Column, isScore: boolean, label?: Label): Predictions | undefined {
  if (isQuantity(column, isScore, label))
    return quantities(finiteNumbers(column, isScore ? 'the score' : 'the prediction'), label?.column);
  if (isScore || holdsAmounts(column)) return undefined;
  const predicted = classesOf(column, 'The prediction');
  const actual = label && labelClasses(label.column);
  // A 0 or 1 beside a label of words is a yes or no about one of them.
  const isFlag = predicted.labels.every(isYesOrNo);
  if ((actual ?? predicted).labels.length <= 2 || (isFlag && label?.column.kind !== 'numeric'))
    return undefined;
  return classified(predicted, actual);
}

/** The label in the units of the model's predictions. */
export async function amountsOf(audit: OpenAudit, { column, asTrained = column }: Label) {
  return !audit.hasModel || (await audit.anyModel()).inverse ? column : asTrained;
}
