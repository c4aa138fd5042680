import { STORED_ZERO } from '../../core/model/features';
import { compareCells } from '../../core/prepare/cell-functions';
import { combine, constant, derive } from '../frames/combine';
import { gapsFilled, obscure } from '../frames/compute';
import {
  asArray,
  hasRows,
  isAllFloat32,
  isSingle,
  mapColumns,
  transformed,
  WILDCARD,
  withNewIndex,
  type Column,
  type Data,
} from '../frames/data';
import { inSparseMatrix, oneHot } from '../frames/encode';
import { columnNames, someColumns } from '../frames/select';
import { entry, type Call } from '../run/call';
import { callBack } from '../run/members';
import { Frame, Unknown, type Value } from '../run/values';
import { categoryEncoded, withTarget } from './category-encoders';
import { transformColumns } from './column-transformer';
import { COLUMN_TRANSFORMS } from './column-transforms';
import { applySteps } from './composition';
import { Estimator, stepsOf } from './estimators';
import { polynomial } from './polynomial';

const SELECTING =
  /^(Select\w+|RFE(CV)?|VarianceThreshold|SequentialFeatureSelector|GenericUnivariateSelect)$/;
/** Each column is changed by itself, in a way that we do not replay. */
const COLUMNWISE =
  /(Encoder|Scaler|Discreti[sz]er|Binarizer|Vectorizer)$|^(Power|Quantile|Spline|Tfidf)Transformer$/;
const MIXING =
  /(PCA|SVD|ICA|Imputer)$|^(PolynomialFeatures|Normalizer|NMF|Nystroem|TSNE|UMAP|FactorAnalysis)$/;

const EXPANDING = /Vectorizer|Binarizer|^(KBins|Spline|OneHot|Binary|Hashing|BaseN)/;
/** Their classes share scikit-learn's names but not its rules, and give back frames. */
const OTHER_ENCODERS = /^(category_encoders|feature_engine)\./;
const ONE_AT_A_TIME = /^feature_engine\.(imputation|outliers|transformation)\./;

export function isTransformer(estimator: Estimator): boolean {
  const { name } = estimator;
  if (OTHER_ENCODERS.test(estimator.path)) return true;
  if (name !== 'Pipeline')
    return (
      SELECTING.test(name) || COLUMNWISE.test(name) || MIXING.test(name) || /(Transformer|Union)$/.test(name)
    );
  const last = stepsOf(estimator)?.at(-1)?.value;
  return last instanceof Estimator && isTransformer(last);
}

/** Columns that each carry all of the input. */
function mixed({ machine }: Call, { name, parameters }: Estimator, data: Data): Data {
  const gap = parameters.option('missing_values');
  const fillsGaps =
    name.endsWith('Imputer') &&
    (gap === undefined || Number.isNaN(gap)) &&
    !parameters.option('add_indicator');
  const doubt =
    data.columns.find((column) => column.doubt)?.doubt ?? data.columns.find((column) => column.maybe)?.maybe;
  const mix = (traits: Partial<Column>) =>
    derive(machine.opaque(name), data.columns, { type: 'number', maybe: undefined, doubt, ...traits });
  const keepsNames = /Imputer$|^Normalizer$/.test(name);
  return transformed(
    { ...data, form: 'frame' },
    keepsNames
      ? data.columns.map((column) =>
          mix({ name: column.name, ...(fillsGaps && { value: gapsFilled(machine, column, name) }) }),
        )
      : [mix({ name: name.toLowerCase() + WILDCARD })],
  );
}

/** A DictVectorizer one-hot encodes texts, and orders all of its columns by name. */
function vectorized(fitted: Data, input: Data, isSparse: boolean): Data {
  const stored = (column: Column): Column => ({
    ...combine('where', [combine('==', [column, constant(0)]), constant(STORED_ZERO), column]),
    name: column.name,
  });
  const columns = input.columns.flatMap((column, i) =>
    column.type === 'text'
      ? oneHot(column, { column: fitted.columns[i], rows: fitted.rows }, `${column.name}=`, {}, 'number')
      : [isSparse ? stored(column) : column],
  );
  columns.sort((a, b) => compareCells(a.name, b.name));
  return transformed(input, isSparse ? inSparseMatrix(columns) : columns);
}

function transformData(estimator: Estimator, call: Call, fitted: Data, input: Data): Value {
  const { machine } = call;
  const { name, parameters } = estimator;
  if (name === 'ColumnTransformer' || name === 'FeatureUnion')
    return transformColumns(call, estimator, fitted, input);
  // With no other column to find neighbours by, it takes the mean.
  const isMean = name === 'KNNImputer' && input.columns.length === 1 && !input.rest;
  const transform = entry(COLUMN_TRANSFORMS, isMean ? 'SimpleImputer' : name);
  const matching = fitted.columns.length === input.columns.length;
  if (!matching) machine.findings.faults++;
  const encoded =
    matching && estimator.path.startsWith('category_encoders.') && categoryEncoded(estimator, fitted, input);
  if (encoded) return machine.frame(encoded);
  if (transform && !OTHER_ENCODERS.test(estimator.path)) {
    // The columns are put in one array, of a type that holds them all.
    const narrow = isAllFloat32(input) ? 'float32' : undefined;
    const columns = input.columns.flatMap((own, i) => {
      const column: Column = { ...own, narrow };
      const made =
        matching && !parameters.incomplete
          ? transform(column, { column: fitted.columns[i], rows: fitted.rows }, parameters, i)
          : undefined;
      return (
        made ??
        derive(machine.opaque(name), [column], {
          name: name === 'OneHotEncoder' ? `${column.name}_${WILDCARD}` : column.name,
          type: 'number',
        })
      );
    });
    return machine.frame(
      transformed(isSingle(input) && columns.length !== 1 ? { ...input, form: 'frame' } : input, columns),
    );
  }
  if (
    name === 'DictVectorizer' &&
    matching &&
    parameters.only('sparse') &&
    input.columns.every(({ type }) => type)
  )
    return machine.frame(vectorized(fitted, input, parameters.flag('sparse', true) !== false));
  const products = name === 'PolynomialFeatures' && polynomial(input, parameters);
  if (products) return machine.frame(products);
  if (SELECTING.test(name))
    return machine.frame(someColumns(input, `depends on which columns ${name} keeps`));
  if (COLUMNWISE.test(name) || ONE_AT_A_TIME.test(estimator.path)) {
    const data = obscure(machine, input, name);
    if (!EXPANDING.test(name)) return machine.frame(data);
    return machine.frame(
      mapColumns({ ...data, form: 'frame' }, (column) => ({ ...column, name: column.name + WILDCARD })),
    );
  }
  return MIXING.test(name) ? machine.frame(mixed(call, estimator, input)) : machine.unknown(name, input);
}

function transform(estimator: Estimator, call: Call, input: Value, fitting: boolean): Value {
  const { machine } = call;
  const { name, parameters } = estimator;
  if (name === 'Pipeline') {
    const steps = stepsOf(estimator);
    return steps
      ? applySteps(call, steps, input, fitting, call.get(1, 'y'))
      : machine.unknown("the pipeline's steps");
  }
  if (name === 'FunctionTransformer') {
    const work = parameters.get(0, 'func');
    if (parameters.option('kw_args')) return machine.unknown('kw_args');
    return work === undefined ? input : callBack(work, call, input);
  }
  if (!(input instanceof Frame) || !hasRows(input.data))
    return input instanceof Unknown ? input : machine.unknown(name);
  const unfitted = { ...input.data, rows: machine.opaque(`${name}, fitted elsewhere`) };
  const result = transformData(
    estimator,
    call,
    fitting ? withTarget(input.data, call) : (estimator.seen.value ?? unfitted),
    input.data,
  );
  const keepsFrame = parameters.option('output') !== undefined || OTHER_ENCODERS.test(estimator.path);
  return result instanceof Frame ? machine.frame((keepsFrame ? withNewIndex : asArray)(result.data)) : result;
}

export function transformerMethod(estimator: Estimator, call: Call): Value | undefined {
  const { machine, name } = call;
  const input = call.get(0, 'X', 'y', 'raw_documents') ?? null;
  if (name.startsWith('get_feature_names')) {
    const { value: seen } = estimator.seen;
    const result = seen && transform(estimator, call.with([]), machine.frame(seen), false);
    return result instanceof Frame ? columnNames(machine, result.data) : undefined;
  }
  if (!['fit', 'fit_transform', 'transform'].includes(name)) return undefined;
  const fitting = name !== 'transform';
  // A copy, by which this fit is told from others on the same table.
  if (fitting)
    machine.heap.write(estimator.seen, input instanceof Frame ? withTarget(input.data, call) : undefined);
  const [result, fitted] = [transform(estimator, call, input, fitting), estimator.seen.value];
  if (name === 'fit') return estimator;
  return fitted && input instanceof Frame && result instanceof Frame
    ? machine.frame(machine.findings.savedSteps.mark(fitted, input.data, result.data))
    : result;
}
