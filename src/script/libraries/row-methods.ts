import type { RowCount } from '../../core/prepare/recipe';
import { isScore, noteRanking } from '../decisions/cutoffs';
import { combine, derive } from '../frames/combine';
import { asColumn } from '../frames/compute';
import {
  hasRows,
  isSingle,
  singleColumn,
  withColumns,
  withRows,
  type Column,
  type Data,
  type Term,
} from '../frames/data';
import { dropGaps, filterRows, guardRows, reorderRows, selectRows, someRows } from '../frames/rows';
import { mentionNames, selectColumns, someColumns } from '../frames/select';
import { aliases, type Call, type Methods } from '../run/call';
import { newStream } from '../run/machine';
import { loseCount } from '../run/unknown';
import { allKnown, Frame, itemsOf, Slice, textsOf, truthOf, type Value } from '../run/values';
import { evaluateQuery } from './query';
import { drawing, streamOf } from './random';

function subsetOf(data: Data, call: Call, position: number): Data {
  const subset = call.get(position, 'subset');
  return subset === undefined ? data : selectColumns(call.machine, data, subset);
}

function sampled(data: Data, call: Call): Data {
  const { machine } = call;
  const [share, count] = [call.option('frac', 'fraction'), call.get(0, 'n')];
  const size: RowCount | undefined =
    typeof share === 'number' ? { share } : typeof count === 'number' ? { count } : undefined;
  const plain = call.only('n', 'frac', 'fraction', 'random_state', 'ignore_index', 'seed', 'shuffle');
  const stream = data.polars ? newStream(machine) : streamOf(call);
  const [rows] = (size && plain && drawing(machine, stream, { op: 'sample', size, args: [data.rows] })) || [];
  if (rows) return withRows(data, rows);
  loseCount(machine, stream);
  return share === 1 && plain
    ? reorderRows(data)
    : someRows(machine, data, 'the script takes a sample that cannot be repeated', plain ? undefined : 'too');
}

function sorted(data: Data, call: Call): Data | undefined {
  const [by, ascending] = [textsOf(call.get(0, 'by')), call.option('ascending') ?? true];
  const isPlain =
    call.name === 'sort_values' && call.only('by', 'ascending', 'kind', 'inplace', 'ignore_index');
  if (!by || !isPlain || data.form !== 'frame') return undefined;
  const keys = allKnown(
    by.map((key) => data.columns.find(({ name, categories }) => name === key && !categories)),
  );
  const descending = allKnown(by.map((_, at) => truthOf(itemsOf(ascending)?.[at] ?? ascending)))?.map(
    (up) => !up,
  );
  const stable = by.length > 1 || /stable|merge/.test(call.text(-1, 'kind') ?? '');
  return (
    keys &&
    descending &&
    withRows(data, { op: 'sort', descending, stable, args: [data.rows, ...keys.map(({ value }) => value)] })
  );
}

/** The rows that `drop_duplicates` keeps, and `duplicated` does not mark. */
function distinct(data: Data, call: Call): Data {
  const read = subsetOf(data, call, 0);
  const keep = call.keywords.has('keep') ? call.text(-1, 'keep') : 'first';
  if (keep !== 'first' && keep !== 'last') return withRows(data, call.machine.opaque(`${call.name}()`));
  const args = [data.rows, ...read.columns.map(({ value }) => value)];
  return guardRows(call.machine, withRows(data, { op: 'distinct', keep, args }), read, `${call.name}()`);
}

/** A filter that cannot be replayed keeps every row, so dropping what it picks would leave none. */
function isChosenUnseen(term: Term, from: Term, seen = new Set<Term>()): boolean {
  if (term === from || seen.has(term)) return false;
  seen.add(term);
  return term.op === 'opaque' || term.args.some((arg) => isChosenUnseen(arg, from, seen));
}

const isEmpty = ({ levels }: Column) => levels?.every((level) => level === null) === true;

/** Wraps a step on rows, honouring `ignore_index`. */
const onRows =
  (step: (data: Data, call: Call) => Data | undefined) =>
  ({ data }: Frame, call: Call): Value | undefined => {
    const result = hasRows(data) ? step(data, call) : undefined;
    return result && call.machine.frame(call.flag('ignore_index') ? { ...result, gapped: false } : result);
  };

/** Methods that choose or order rows. */
export const ROW_METHODS: Methods<Frame> = {
  ...aliases(
    'dropna drop_nulls',
    onRows((data, call) => {
      const { machine } = call;
      if (call.acrossColumns(data.polars ? -1 : 0))
        return call.text(-1, 'how') === 'all'
          ? withColumns(
              data,
              data.columns.filter((column) => !isEmpty(column)),
            )
          : someColumns(data, `depends on which columns have gaps, on ${machine.place()}`);
      const read = subsetOf(data, call, data.polars ? 0 : -1);
      if (call.option('thresh') !== undefined) return withRows(data, machine.opaque('dropna(thresh)'));
      return guardRows(
        machine,
        dropGaps(data, read.columns, call.text(-1, 'how') === 'all' ? 'or' : 'and'),
        read,
        'dropna()',
      );
    }),
  ),
  drop_duplicates: onRows(distinct),
  duplicated({ data }, call) {
    const isKept = derive({ op: 'member', args: [distinct(data, call).rows] }, data.columns, {
      type: 'bool',
    });
    return call.machine.frame(singleColumn(data, combine('not', [isKept])));
  },
  drop: onRows((data, call) => {
    const labels = call.get(0, 'index', 'labels');
    if (
      call.incomplete ||
      (call.get(1, 'axis') instanceof Object && !['index', 'rows'].includes(call.text(1, 'axis') ?? ''))
    )
      return undefined;
    const isIndex =
      labels instanceof Frame &&
      labels.data.form === 'index' &&
      !data.index &&
      !isChosenUnseen(labels.data.rows, data.rows);
    return withRows(
      data,
      isIndex ? { op: 'without', args: [data.rows, labels.data.rows] } : call.machine.opaque('drop()'),
    );
  }),
  query: onRows((data, call) => filterRows(data, asColumn(call.machine, evaluateQuery(data, call)))),
  head: onRows((data, call) =>
    selectRows(call.machine, data, new Slice(null, call.get(0, 'n') ?? 5, null), true),
  ),
  tail: onRows((data, call) => {
    const count = call.get(0, 'n') ?? 5;
    return selectRows(
      call.machine,
      data,
      typeof count === 'number' ? new Slice(-count, null, null) : count,
      true,
    );
  }),
  sample: onRows((data, call) => (call.acrossColumns() ? undefined : sampled(data, call))),
  ...aliases(
    'sort_values sort_index sort',
    onRows((data, call) => {
      mentionNames(call.machine, data, call.values());
      return call.acrossColumns() ? undefined : (sorted(data, call) ?? reorderRows(data));
    }),
  ),
  ...aliases(
    'nlargest nsmallest take',
    onRows((data, call) => {
      const { machine } = call;
      const by = isSingle(data)
        ? data.columns[0]
        : data.columns.find(({ name }) => name === call.text(1, 'columns'));
      const top = { amount: asColumn(machine, call.get(0, 'n') ?? 5).value, isShare: false };
      if (by && call.name !== 'take')
        noteRanking(machine, by, call.name === 'nlargest' && isScore(by) ? top : undefined);
      return call.acrossColumns() ? undefined : withRows(data, machine.opaque(`${call.name}()`));
    }),
  ),
};
