import type { RowCount } from '../../core/prepare/recipe';
import { derive } from '../frames/combine';
import { withRows, type Data, type Term } from '../frames/data';
import { reorderRows, someRows } from '../frames/rows';
import type { Call, Functions } from '../run/call';
import type { Machine } from '../run/machine';
import { Frame, Thing, type Value } from '../run/values';
import { seedOf } from './row-methods';

function countOf(size: Value | undefined): RowCount | undefined | null {
  if (size === undefined) return undefined;
  return typeof size !== 'number' || !Number.isFinite(size)
    ? null
    : size < 1
      ? { share: size }
      : { count: size };
}

function splitRows(data: Data, call: Call): Term[] {
  const [test, train] = [countOf(call.option('test_size')), countOf(call.option('train_size'))];
  const [shuffle, classes] = [call.flag('shuffle', true), call.option('stratify')];
  const seed = shuffle ? seedOf(call) : undefined;
  const stratum =
    classes instanceof Frame && classes.data.columns.length === 1 ? classes.data.columns[0].value : undefined;
  const unseeded = shuffle && call.option('random_state') === undefined;
  const unclear =
    call.incomplete ||
    test === null ||
    train === null ||
    shuffle === undefined ||
    (shuffle && seed === undefined) ||
    (classes !== undefined && !stratum);
  return (['train', 'test'] as const).map((part): Term => {
    if (unclear)
      return someRows(
        call.machine,
        data,
        unseeded ? 'train_test_split has no random_state' : "we can't tell the arguments of train_test_split",
      ).rows;
    return { op: 'split', part, seed, test, train, args: stratum ? [data.rows, stratum] : [data.rows] };
  });
}

/** The same choice of rows applied to each argument, so that they stay aligned. */
function together(call: Call, choose: (data: Data) => Term[], parts: number): Value[] {
  const { machine } = call;
  const chosen = new Map<Term, Term[]>();
  return call.args.flatMap((value) => {
    if (!(value instanceof Frame))
      return Array<Value>(parts).fill(value instanceof Thing ? machine.unknown(`${call.name}()`) : value);
    const { data } = value;
    if (!chosen.has(data.rows)) chosen.set(data.rows, choose(data));
    return chosen.get(data.rows)!.map((rows) => machine.frame(withRows(data, rows)));
  });
}

function rearranged(call: Call, choose: (data: Data) => Term): Value {
  const results = together(call, (data) => [choose(data)], 1);
  return results.length === 1 ? results[0] : call.machine.list(results);
}

/** What `KFold.split` and its like yield. */
class Folds extends Thing {
  constructor(private readonly data: Data) {
    super();
  }

  override element(machine: Machine): Value {
    const part = () => someRows(machine, this.data, 'the model is trained on a fold').rows;
    return positions(machine, this.data, [part(), part()]);
  }
}

function positions(machine: Machine, data: Data, parts: readonly Term[]): Value {
  const columns = [derive(machine.opaque('row numbers'), [])];
  return machine.list(
    parts.map((rows) =>
      machine.frame({ ...data, rows, form: 'index', counted: true, columns, rest: undefined }),
    ),
    'tuple',
  );
}

/** A splitter's `split`. One shuffled split is what `train_test_split` makes, but for its default size. */
export function folds(splitter: string, settings: Call, call: Call): Value | undefined {
  const { machine } = call;
  const [frame, classes] = [call.get(0, 'X'), call.get(1, 'y')];
  if (!(frame instanceof Frame)) return undefined;
  if (!/^(Stratified)?ShuffleSplit$/.test(splitter) || settings.get(0, 'n_splits') !== 1)
    return new Folds(frame.data);
  const keywords = new Map(settings.keywords);
  if (!keywords.has('train_size') && !keywords.has('test_size')) keywords.set('test_size', 0.1);
  if (splitter.startsWith('Stratified')) keywords.set('stratify', classes ?? null);
  return machine.list([positions(machine, frame.data, splitRows(frame.data, settings.with([], keywords)))]);
}

/** imbalanced-learn's samplers keep the columns and change the rows. */
export function resample(call: Call): Value {
  const given = call.with([call.get(0, 'X') ?? null, call.get(1, 'y') ?? null]);
  return rearranged(
    given,
    (data) => someRows(call.machine, data, 'the rows are resampled before they are split').rows,
  );
}

export const SPLITTING: Functions = {
  'sklearn.train_test_split': (call) => call.machine.list(together(call, (data) => splitRows(data, call), 2)),
  'sklearn.shuffle'(call) {
    const seed = call.only('random_state') ? seedOf(call) : undefined;
    return rearranged(call, (data) =>
      seed === undefined
        ? reorderRows(data).rows
        : { op: 'sample', seed, size: { share: 1 }, args: [data.rows] },
    );
  },
  'sklearn.resample': (call) =>
    rearranged(
      call,
      (data) => someRows(call.machine, data, 'the rows are resampled before they are split').rows,
    ),
};
