import { SPLITTERS, type RowCount } from '../../core/prepare/recipe';
import { constant, derive } from '../frames/combine';
import { withNewIndex, withRows, type Data, type Term } from '../frames/data';
import { someRows } from '../frames/rows';
import type { Call, Functions } from '../run/call';
import { newStream, type Machine } from '../run/machine';
import { loseCount } from '../run/unknown';
import { Frame, PyObject, textOf, type Value } from '../run/values';
import type { Estimator } from './estimators';
import { SAMPLED, samplerOf } from './learners';
import { Distinct } from './learnt-maps';
import { drawing, shuffled, streamOf } from './random';

const PARTS = ['train', 'test'] as const;
/** A loop over more is followed like one of unknown length. */
const MOST_FOLDS = 20;

/** Null for a size that we cannot tell. */
function countOf(size: Value | undefined): RowCount | undefined | null {
  if (size === undefined) return undefined;
  return typeof size !== 'number' || !Number.isFinite(size)
    ? null
    : size < 1
      ? { share: size }
      : { count: size };
}

/** Null for classes or groups that are given and are not one column. */
const keyTerm = (key: Value | undefined): Term | undefined | null =>
  key === undefined
    ? undefined
    : key instanceof Frame && key.data.columns.length === 1
      ? (key.data.columns[0].sortKey ?? key.data.columns[0].value)
      : null;

function splitRows(data: Data, call: Call): Term[] {
  const { machine } = call;
  const [test, train] = [countOf(call.option('test_size')), countOf(call.option('train_size'))];
  const [shuffle, classes] = [call.flag('shuffle', true), keyTerm(call.option('stratify'))];
  const unknown = (why: string) => {
    loseCount(machine, streamOf(call));
    return PARTS.map(() => someRows(machine, data, why).rows);
  };
  const unclear = "we can't tell the arguments of train_test_split";
  if (call.incomplete || test === null || train === null || shuffle === undefined || classes === null)
    return unknown(unclear);
  const parts = PARTS.map((part) => ({
    op: 'split' as const,
    part,
    test,
    train,
    args: classes ? [data.rows, classes] : [data.rows],
  }));
  if (!shuffle) return parts;
  return (
    drawing(machine, streamOf(call), ...parts) ??
    unknown(call.option('random_state') === undefined ? 'train_test_split has no random_state' : unclear)
  );
}

/** The same choice of rows applied to each argument, so that they stay aligned. */
function together(call: Call, choose: (data: Data) => Term[], parts: number): Value[] {
  const { machine } = call;
  const chosen = new Map<Term, Term[]>();
  const first = call.args.find((value) => value instanceof Frame);
  // One draw serves every argument, even where we have lost track of their having the same rows.
  const start = streamOf(call).value;
  return call.args.flatMap((given) => {
    const value = given instanceof Distinct ? (given.asFrame() ?? given) : given;
    if (!(value instanceof Frame))
      return Array<Value>(parts).fill(value instanceof PyObject ? machine.unknown(`${call.name}()`) : value);
    const { data } = value;
    if (value !== first && !chosen.has(data.rows)) machine.heap.write(streamOf(call), start);
    if (!chosen.has(data.rows)) chosen.set(data.rows, choose(data));
    return chosen.get(data.rows)!.map((rows) => machine.frame(withRows(data, rows)));
  });
}

function rearranged(call: Call, choose: (data: Data) => Term): Value {
  const results = together(call, (data) => [choose(data)], 1);
  return results.length === 1 ? results[0] : call.machine.list(results);
}

/** What a splitter that we cannot repeat yields. */
class Folds extends PyObject {
  constructor(private readonly data: Data) {
    super();
  }

  override element(machine: Machine): Value {
    const part = () =>
      someRows(machine, this.data, 'the model is trained on a fold that cannot be repeated').rows;
    return positions(machine, this.data, [part(), part()]);
  }
}

function positions(machine: Machine, data: Data, parts: readonly Term[]): Value {
  const columns = [derive(machine.opaque('row numbers'), [])];
  return machine.tuple(
    parts.map((rows) =>
      machine.frame({ ...data, rows, form: 'index', counted: true, columns, rest: undefined }),
    ),
  );
}

/** The training and test rows of each of a splitter's splits, in turn. */
function foldTerms(splitter: string, settings: Call, call: Call, { rows }: Data): Term[] | undefined {
  const name = SPLITTERS.find((known) => known === splitter);
  const isShuffleSplit = splitter.endsWith('ShuffleSplit');
  const isGrouped = splitter.includes('Group');
  const folds = settings.get(0, 'n_splits') ?? (isShuffleSplit && !isGrouped ? 10 : 5);
  const [test, train] = [settings.option('test_size'), settings.option('train_size', 'max_train_size')].map(
    countOf,
  );
  const [shuffle, gap] = [isShuffleSplit || settings.flag('shuffle'), settings.option('gap') ?? 0];
  const classes = splitter.startsWith('Stratified') ? (keyTerm(call.get(1, 'y')) ?? null) : constant(0).value;
  const groups = isGrouped ? (keyTerm(call.get(2, 'groups')) ?? null) : constant(0).value;
  const isClear =
    typeof folds === 'number' && folds <= MOST_FOLDS && typeof gap === 'number' && shuffle !== undefined;
  if (
    !name ||
    !isClear ||
    test === null ||
    train === null ||
    !classes ||
    !groups ||
    settings.incomplete ||
    settings.args.length > 1
  )
    return undefined;
  const sizes = { train, test: isShuffleSplit && !train ? (test ?? { share: isGrouped ? 0.2 : 0.1 }) : test };
  const place = call.machine.place();
  const parts = Array.from({ length: folds }, (_, index) =>
    PARTS.map((part) => ({
      op: 'fold' as const,
      name,
      folds,
      index,
      part,
      ...sizes,
      gap,
      place,
      args: [rows, classes, groups],
    })),
  ).flat();
  // A shuffle split draws as the loop goes, between whatever else draws from a shared stream.
  const isShared = typeof settings.option('random_state') !== 'number';
  if (isShuffleSplit && isShared && folds > 1) return undefined;
  return shuffle ? drawing(call.machine, streamOf(settings), ...parts) : parts;
}

/** A splitter's `split`. */
export function folds(splitter: string, settings: Call, call: Call): Value | undefined {
  const { machine } = call;
  const frame = call.get(0, 'X');
  const terms = frame instanceof Frame ? foldTerms(splitter, settings, call, frame.data) : undefined;
  if (!terms) loseCount(machine, streamOf(settings));
  if (!(frame instanceof Frame)) return undefined;
  return terms
    ? machine.list(
        terms.flatMap((_, at) => (at % 2 ? [] : [positions(machine, frame.data, terms.slice(at, at + 2))])),
      )
    : new Folds(frame.data);
}

/** The share of the largest class up to which a sampler makes up rows, where that fixes their number. */
function fillShare({ name, parameters }: Estimator): number | undefined {
  if (!/^SMOTE(NC?)?$/.test(name) || parameters.incomplete) return undefined;
  const strategy = parameters.option('sampling_strategy') ?? 1;
  if (typeof strategy === 'number') return strategy;
  return ['auto', 'not majority', 'all', 'minority'].includes(textOf(strategy) ?? '') ? 1 : undefined;
}

const resampled = (call: Call, adds?: 'too' | 'only', sampler?: Estimator): Value =>
  rearranged(call, (data) => {
    const some = someRows(call.machine, data, 'the rows are resampled before they are split', adds).rows;
    const [fillsTo, classes] = sampler ? [fillShare(sampler), keyTerm(call.args[1])] : [];
    const rows = fillsTo && classes ? { ...some, fillsTo, args: [data.rows, classes] } : some;
    if (sampler) SAMPLED.set(rows, samplerOf(sampler, { isFrame: data.form === 'frame' }));
    return rows;
  });

/** imbalanced-learn's samplers keep the columns, and change the rows and their labels. */
export const resample = (call: Call, sampler: Estimator): Value =>
  resampled(
    call.with(
      [call.get(0, 'X') ?? null, call.get(1, 'y') ?? null].map((given) =>
        given instanceof Frame ? call.machine.frame(withNewIndex(given.data)) : given,
      ),
    ),
    sampler.path.includes('over_sampling')
      ? 'only'
      : /under_sampling.(?!Cluster)/.test(sampler.path)
        ? undefined
        : 'too',
    sampler,
  );

export const SPLITTING: Functions = {
  'sklearn.train_test_split': (call) => call.machine.list(together(call, (data) => splitRows(data, call), 2)),
  'sklearn.shuffle'(call) {
    if (!call.only('random_state')) loseCount(call.machine, streamOf(call));
    const stream = () => (call.only('random_state') ? streamOf(call) : newStream(call.machine));
    return rearranged(call, (data) => shuffled(call.machine, stream(), data).rows);
  },
  'sklearn.resample': (call) => (loseCount(call.machine, streamOf(call)), resampled(call, 'too')),
};
