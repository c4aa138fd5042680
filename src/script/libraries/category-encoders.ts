// The package category_encoders, whose classes change some columns where they stand and pass the others on.
import { combine, constant, derive, statistic } from '../frames/combine';
import { transformed, WILDCARD, type Column, type Data } from '../frames/data';
import { labelCodes, lookUp, type Fitted } from '../frames/encode';
import { entry, type Call } from '../run/call';
import { allKnown, entriesOf, Frame, itemsOf, literalOf, textOf, type Value } from '../run/values';
import type { Estimator } from './estimators';

/** Undefined for settings that we do not replay. `target` is the label that it was fitted with. */
type Encode = (column: Column, fitted: Fitted, settings: Call, target?: Column) => Column | undefined;

const HARMLESS = ['cols', 'verbose', 'return_df', 'handle_unknown', 'handle_missing', 'output'];
const EXPANDING = /^(OneHot|Binary|BaseN|Gray|RankHot|Sum|Helmert|Polynomial|BackwardDifference)Encoder$/;
const IN_PLACE =
  /^(Ordinal|Count|Target|WOE|LeaveOneOut|CatBoost|JamesStein|MEstimate|Quantile|GLMM)Encoder$/;

/** By the data that an encoder was fitted on. */
const fittedTargets = new WeakMap<Data, Column>();

/** A copy of what a transformer is fitted on, by which the label in the same call is found again. */
export function withTarget(data: Data, fit: Call): Data {
  const [copy, label] = [{ ...data }, fit.get(1, 'y')];
  if (label instanceof Frame && label.data.columns.length === 1)
    fittedTargets.set(copy, label.data.columns[0]);
  return copy;
}

const isPlain = (settings: Call, ...others: string[]) =>
  settings.args.length === 0 &&
  settings.only(...HARMLESS, ...others) &&
  ['handle_unknown', 'handle_missing'].every(
    (name) => !settings.keywords.has(name) || settings.text(-1, name) === 'value',
  );

const field = (dict: Value, name: string) => entriesOf(dict)?.find(([key]) => textOf(key) === name)?.[1];

/** From 1 in order of appearance, with any gap last. What is new gets −1, and a new gap −2. */
function ordinalCodes(column: Column, fitted: Fitted): Column {
  const codes = combine('+', [
    labelCodes(column, fitted, { order: 'seen', missing: 'last', unseen: -2 }),
    constant(1),
  ]);
  const gapCount = statistic(combine('isMissing', [fitted.column]), fitted.rows, 'sum');
  const isNewGap = combine('and', [combine('isMissing', [column]), combine('==', [gapCount, constant(0)])]);
  return combine('where', [isNewGap, constant(-2), codes]);
}

function givenCodes(column: Column, mapping: Value): Column | undefined {
  const own = itemsOf(mapping)?.find((each) => textOf(field(each, 'col')) === column.name);
  const pairs = entriesOf(own && field(own, 'mapping'))?.map((pair) => allKnown(pair.map(literalOf)));
  return (
    pairs &&
    allKnown(pairs) &&
    lookUp(
      column,
      pairs.map((pair) => [pair![0], pair![1]]),
      constant(-1),
    )
  );
}

const perCategory = (name: 'size' | 'mean', column: Column, fitted: Fitted, values: Column) =>
  derive(
    {
      op: 'grouped',
      name,
      gapIsKey: true,
      args: [column.value, fitted.column.value, values.value, fitted.rows],
    },
    [column],
    { type: 'number' },
  );

const levels = (column: Column, fitted: Fitted, coding: 'names' | 'numbers' | 'bits') =>
  derive(
    { op: 'oneHot', missing: 'seen', asSeen: coding, args: [column.value, fitted.column.value, fitted.rows] },
    [column],
    { type: 'number' },
  );

const ENCODERS: Record<string, Encode> = {
  OrdinalEncoder(column, fitted, settings) {
    if (!isPlain(settings, 'mapping')) return undefined;
    const mapping = settings.option('mapping');
    return mapping ? givenCodes(column, mapping) : ordinalCodes(column, fitted);
  },
  OneHotEncoder(column, fitted, settings) {
    const usesNames = settings.flag('use_cat_names');
    if (!isPlain(settings, 'use_cat_names') || usesNames === undefined) return undefined;
    return levels(column, fitted, usesNames ? 'names' : 'numbers');
  },
  BinaryEncoder: (column, fitted, settings) =>
    isPlain(settings) ? levels(column, fitted, 'bits') : undefined,
  CountEncoder: (column, fitted, settings) =>
    isPlain(settings)
      ? combine('fill', [perCategory('size', column, fitted, fitted.column), constant(0)])
      : undefined,
  TargetEncoder(column, fitted, settings, label) {
    const [fewest, smoothing] = [
      settings.option('min_samples_leaf') ?? 20,
      settings.option('smoothing') ?? 10,
    ];
    const isKnown = typeof fewest === 'number' && typeof smoothing === 'number';
    if (!isKnown || !label?.type || !isPlain(settings, 'min_samples_leaf', 'smoothing')) return undefined;
    const isNumeric = label.type === 'number' || label.type === 'bool';
    const target = isNumeric
      ? label
      : labelCodes(label, { ...fitted, column: label }, { order: 'sorted', missing: 'last' });
    const prior = statistic(target, fitted.rows, 'mean');
    const lack = combine('-', [constant(fewest), perCategory('size', column, fitted, target)]);
    const odds = combine('exp', [combine('/', [lack, constant(smoothing)])]);
    const share = combine('/', [constant(1), combine('+', [constant(1), odds])]);
    const mean = combine('+', [
      combine('*', [prior, combine('-', [constant(1), share])]),
      combine('*', [perCategory('mean', column, fitted, target), share]),
    ]);
    // The label is no input for having been averaged.
    return { ...combine('fill', [mean, prior]), from: column.from };
  },
};

/** For each column, whether it is encoded: those in `cols` or `mapping`, or else all of text. */
function chosenColumns(settings: Call, { columns }: Data): boolean[] | undefined {
  const given = settings.option('cols');
  const mapped = itemsOf(settings.option('mapping'))?.map((each) => field(each, 'col'));
  if (settings.args.length > 0 || settings.incomplete) return undefined;
  if (given === undefined && !mapped)
    return allKnown(columns.map(({ type }) => type && (type === 'text' || type === 'category')));
  const names = allKnown((mapped ?? itemsOf(given) ?? [given]).map(textOf));
  const isFound = names?.every((name) => columns.some((column) => column.name === name));
  return isFound ? columns.map(({ name }) => names!.includes(name)) : undefined;
}

/** Undefined where we cannot tell which columns it changes. */
export function categoryEncoded(
  { name, parameters }: Estimator,
  fitted: Data,
  input: Data,
): Data | undefined {
  const chosen = chosenColumns(parameters, fitted);
  const isExpanding = EXPANDING.test(name);
  if (!chosen || fitted.rest || !(isExpanding || IN_PLACE.test(name))) return undefined;
  const columns = input.columns.map((column, at) => {
    if (!chosen[at]) return column;
    const learnt = { column: fitted.columns[at], rows: fitted.rows };
    // An ordered categorical is numbered in its own order.
    const encode = learnt.column.categories ? undefined : entry(ENCODERS, name);
    const made =
      encode?.(column, learnt, parameters, fittedTargets.get(fitted)) ??
      derive(parameters.machine.opaque(name), [column], {});
    return {
      ...made,
      type: 'number' as const,
      name: isExpanding ? `${column.name}_${WILDCARD}` : column.name,
    };
  });
  return transformed(isExpanding && input.form === 'series' ? { ...input, form: 'frame' } : input, columns);
}
