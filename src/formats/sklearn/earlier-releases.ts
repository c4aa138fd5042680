// Objects from earlier scikit-learns get the attributes that later ones have, so that readers know one spelling.
import { NeedsPython } from '../needs-python';
import { corrupt } from '../pickle/limits';
import { NdArray } from '../pickle/ndarray';
import { textList } from '../pickle/pandas';
import { asList, asNumber, PyObject, type PyValue } from '../pickle/values';

/** Today's name, and then an earlier one. */
const RENAMED = [
  ['sparse_output', 'sparse'],
  ['var_', 'sigma_'],
  ['_n_support', 'n_support_'],
  ['_probA', 'probA_'],
  ['_probB', 'probB_'],
  ['estimator', 'base_estimator'],
  ['calibrators', 'calibrators_'],
  ['X_thresholds_', '_necessary_X_'],
  ['y_thresholds_', '_necessary_y_'],
  ['n_features_in_', 'n_features_'],
  ['n_features_in_', '_n_features'],
  ['n_features_in_', 'n_input_features_'],
  ['n_features_in_', 'n_features'],
  ['feature_names_in_', '_feature_names_in'],
  ['feature_names_in_', '_df_columns'],
];

/** Arrays whose last dimension counts the columns. */
const AS_WIDE_AS_THE_INPUT =
  `coef_ theta_ feature_count_ _fit_X components_ scale_ mean_ center_ statistics_ lambdas_ quantiles_ n_bins_
   scores_ variances_ ranking_`.split(/\s+/);

function widthOf(object: PyObject): PyValue | undefined {
  const member =
    object.type.name.startsWith('AdaBoost') && object.get('estimators_') && object.list('estimators_')[0];
  return member instanceof PyObject ? (member.get('n_features_') ?? ownWidthOf(member)) : ownWidthOf(object);
}

function ownWidthOf(object: PyObject): number | undefined {
  if (object.get('shape_fit_')) return object.numbers('shape_fit_')[1];
  if (object.get('coefs_')) return (object.list('coefs_')[0] as NdArray | undefined)?.shape?.[0];
  for (const attribute of ['categories_', 'category_count_'])
    if (object.get(attribute)) return object.list(attribute).length;
  for (const attribute of AS_WIDE_AS_THE_INPUT) {
    const value = object.get(attribute);
    if (value instanceof NdArray) return value.shape.at(-1);
    if (value instanceof PyObject && value.get('_shape')) return value.numbers('_shape')[1];
  }
  return undefined;
}

/** Where a ColumnTransformer's choice of columns lies: a name, a number, a slice of either, a list of them or a mask. */
function positionsOf(choice: PyValue, names: readonly string[], width: number): number[] {
  const positionOf = (key: PyValue) => {
    const position = typeof key === 'string' ? names.indexOf(key) : (asNumber(key) + width) % width;
    if (position < 0) throw corrupt('a ColumnTransformer reads a column that it was not fitted on');
    return position;
  };
  const all = Array.from({ length: width }, (_, position) => position);
  if (choice instanceof PyObject && choice.type.name === 'slice') {
    const [start, stop, step] = choice.args;
    const bound = (key: PyValue, past: number) =>
      key === null ? undefined : typeof key === 'string' ? positionOf(key) + past : asNumber(key);
    return all.slice(bound(start, 0), bound(stop, 1)).filter((_, at) => at % asNumber(step ?? 1) === 0);
  }
  if (typeof choice === 'string' || typeof choice === 'number') return [positionOf(choice)];
  const keys = textList(choice) ?? (choice instanceof PyObject ? indexItems(choice) : asList(choice));
  return typeof keys[0] === 'boolean' ? all.filter((position) => keys[position]) : keys.map(positionOf);
}

function indexItems({ args: [, contents] }: PyObject): readonly PyValue[] {
  return asList(contents instanceof Map ? contents.get('data') : undefined);
}

function columnPositions(transformer: PyObject): Map<PyValue, PyValue> {
  const names = textList(transformer.get('feature_names_in_') ?? null) ?? [];
  const width = transformer.number('n_features_in_');
  return new Map(
    transformer.list('transformers_').map((part) => {
      transformer.allowance.spend(width);
      const [name, , choice] = asList(part);
      return [name, positionsOf(choice, names, width)];
    }),
  );
}

export function bringUpToDate(object: PyObject): void {
  const { state } = object;
  if (!(state instanceof Map)) return;
  const supply = (attribute: string, valueOf: () => PyValue | undefined) => {
    const value = object.get(attribute) ?? valueOf();
    if (value !== undefined) state.set(attribute, value);
  };
  supply('n_features_in_', () => widthOf(object));
  for (const [name, earlier] of RENAMED) supply(name, () => object.get(earlier));
  const names = object.get('feature_names_in_');
  if (names) state.set('feature_names_in_', textList(names)?.slice() ?? null);
  if (object.type.name === 'ColumnTransformer' && object.get('n_features_in_'))
    supply('_transformer_to_input_indices', () => columnPositions(object));
  if (object.type.name === 'PolynomialFeatures') {
    supply('_min_degree', () => 0);
    supply('_max_degree', () => object.get('degree'));
  }
  // Until 0.22 a OneHotEncoder of whole numbers could choose its own columns and ranges.
  const hasOwnRanges = ['categorical_features', 'n_values'].some(
    (option) => ![undefined, 'all', 'auto'].includes(object.get(option) as string),
  );
  if (object.type.name === 'OneHotEncoder' && (hasOwnRanges || object.get('active_features_')))
    throw new NeedsPython('a OneHotEncoder of the kind that scikit-learn 0.20 replaced');
  if (object.get('multi_class') === 'warn') state.set('multi_class', 'ovr');
  if (object.get('solver') === 'warn') state.set('solver', 'liblinear');
}
