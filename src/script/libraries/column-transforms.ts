import { noteComparison } from '../decisions/cutoffs';
import { combine, constant, statistic } from '../frames/combine';
import { asOperand } from '../frames/compute';
import type { Column } from '../frames/data';
import { codesInOrder, inSparseMatrix, labelCodes, oneHot, type Fitted } from '../frames/encode';
import { entry, type Call } from '../run/call';
import { allKnown, itemsOf, literalOf } from '../run/values';

/** Undefined for settings that we do not replay. */
type ColumnTransform = (
  column: Column,
  fitted: Fitted,
  settings: Call,
  position: number,
) => Column | Column[] | undefined;

const quantile = ({ column, rows }: Fitted, at: number) => statistic(column, rows, 'quantile', at);
const spread = (fitted: Fitted, low: number, high: number) =>
  combine('-', [quantile(fitted, high), quantile(fitted, low)]);
const scaled = (name: 'scale' | 'minMax', column: Column, ...constants: Column[]): Column => {
  const narrow = column.narrow === 'float32' ? column.narrow : undefined;
  return {
    ...combine(name, [column, ...constants, constant(Number(narrow !== undefined))]),
    integer: false,
    narrow,
  };
};
const scale = (column: Column, centre: Column, width: Column) => scaled('scale', column, centre, width);

/** The categories given for one column: undefined when none are, and null when we cannot read them. */
function givenCategories(settings: Call, position: number) {
  const all = settings.option('categories');
  if (all === undefined || settings.text(-1, 'categories') === 'auto') return undefined;
  return allKnown(itemsOf(itemsOf(all)?.[position])?.map(literalOf)) ?? null;
}

/** scikit-learn's transformers that treat each column by itself. */
export const COLUMN_TRANSFORMS: Record<string, ColumnTransform> = {
  StandardScaler(column, fitted, settings) {
    const [centres, scales] = [settings.flag('with_mean', true), settings.flag('with_std', true)];
    if (centres === undefined || scales === undefined) return undefined;
    const measure = (name: 'mean' | 'deviation') => statistic(fitted.column, fitted.rows, name);
    return scale(
      column,
      centres ? measure('mean') : constant(0),
      scales ? measure('deviation') : constant(1),
    );
  },
  MinMaxScaler(column, fitted, settings) {
    const range = settings.get(0, 'feature_range');
    const [low, high] = range === undefined ? [0, 1] : (itemsOf(range) ?? []);
    if (typeof low !== 'number' || typeof high !== 'number' || settings.flag('clip') !== false)
      return undefined;
    return scaled('minMax', column, quantile(fitted, 0), quantile(fitted, 1), constant(low), constant(high));
  },
  MaxAbsScaler: (column, fitted) =>
    scale(column, constant(0), quantile({ ...fitted, column: combine('abs', [fitted.column]) }, 1)),
  RobustScaler: (column, fitted, settings) =>
    settings.only('output') ? scale(column, quantile(fitted, 0.5), spread(fitted, 0.25, 0.75)) : undefined,
  SimpleImputer(column, fitted, settings) {
    const gap = settings.option('missing_values');
    if ((gap !== undefined && !Number.isNaN(gap)) || settings.flag('add_indicator') !== false)
      return undefined;
    const fills: Record<string, () => Column> = {
      mean: () => statistic(fitted.column, fitted.rows, 'mean'),
      median: () => quantile(fitted, 0.5),
      most_frequent: () => statistic(fitted.column, fitted.rows, 'mode'),
      constant: () =>
        settings.option('fill_value') === undefined
          ? constant(column.type === 'number' ? 0 : 'missing_value')
          : asOperand(settings.machine, settings.option('fill_value')!),
    };
    const fill = entry(
      fills,
      settings.keywords.has('strategy') ? (settings.text(-1, 'strategy') ?? '') : 'mean',
    );
    return fill && combine('fill', [column, fill()]);
  },
  Binarizer(column, _, settings) {
    const threshold = settings.option('threshold') ?? 0;
    const parts = [column, asOperand(settings.machine, threshold)];
    return combine('trunc', [
      noteComparison(settings.machine, '>', parts, [null, threshold], combine('>', parts)),
    ]);
  },
  LabelEncoder: (column, fitted) => labelCodes(column, fitted, { order: 'sorted', missing: 'last' }),
  LabelBinarizer: (column, fitted, settings) =>
    settings.only() && settings.args.length === 0
      ? oneHot(column, fitted, `${column.name}_`, { drop: 'binary' }, 'number')
      : undefined,
  OrdinalEncoder(column, fitted, settings, position) {
    const [categories, unseen] = [
      givenCategories(settings, position),
      literalOf(settings.option('unknown_value')),
    ];
    if (
      categories === null ||
      !settings.only(
        'categories',
        'handle_unknown',
        'unknown_value',
        'encoded_missing_value',
        'dtype',
        'output',
      )
    )
      return undefined;
    const codes = categories
      ? codesInOrder(column, categories, unseen ?? null)
      : labelCodes(column, fitted, { order: 'sorted', missing: 'kept', unseen });
    const forGaps = settings.option('encoded_missing_value');
    return forGaps === undefined
      ? codes
      : combine('where', [combine('isMissing', [column]), asOperand(settings.machine, forGaps), codes]);
  },
  OneHotEncoder(column, fitted, settings, position) {
    const [levels, drop] = [givenCategories(settings, position), settings.text(-1, 'drop')];
    const plain = settings.only(
      'categories',
      'drop',
      'sparse',
      'sparse_output',
      'handle_unknown',
      'dtype',
      'output',
    );
    if (levels === null || !plain || (drop === undefined && settings.option('drop') !== undefined))
      return undefined;
    const sortable = (own: Column) =>
      own.sortKey && !levels ? { ...own, value: own.sortKey, levels: undefined } : own;
    const encoded = oneHot(
      sortable(column),
      { ...fitted, column: sortable(fitted.column) },
      `${column.name}_`,
      {
        drop: drop === undefined ? undefined : drop === 'first' ? 'first' : 'binary',
        missing: levels ? undefined : 'seen',
        levels,
      },
      'number',
    );
    return settings.flag('sparse_output', true) === false || settings.flag('sparse', true) === false
      ? encoded
      : inSparseMatrix(encoded);
  },
};
