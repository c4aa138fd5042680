import type { Statistic } from '../../core/prepare/recipe';
import { combine, constant, derive, isPresent, statistic } from '../frames/combine';
import {
  hasRows,
  isArray,
  isSingle,
  isTable,
  singleColumn,
  type Column,
  type Data,
  type Term,
} from '../frames/data';
import { computed } from '../frames/compute';
import { selectColumns } from '../frames/select';
import { aliases, type Call, type Methods } from '../run/call';
import { Frame, itemsOf, type Value } from '../run/values';
import { factorize } from './dummies';
import { Groups } from './groups';
import { distinctValues, valueCounts } from './learnt-maps';
import { nunique } from './level-counts';

function summarise(
  data: Data,
  call: Call,
  each: (column: Column) => Column,
  acrossRow?: (columns: readonly Column[]) => Column,
): Value {
  const { machine } = call;
  const positional = call.name === 'quantile' ? -1 : 0;
  if (isTable(data) && call.acrossColumns(positional)) {
    const exact =
      acrossRow && !data.rest && data.columns.length > 0 && !data.columns.some(({ maybe }) => maybe);
    const doubt = data.rest?.reason ?? data.columns.find((column) => column.doubt ?? column.maybe)?.maybe;
    const column = exact
      ? acrossRow(data.columns)
      : derive(machine.opaque(`${call.name}()`), data.columns, { type: 'number', ...(doubt && { doubt }) });
    // The highest of a row's probabilities is a confidence, not a score.
    return machine.frame(singleColumn(data, { ...column, scorer: undefined }));
  }
  if (data.form === 'statistics' && acrossRow && !data.rest && data.columns.length > 0)
    return machine.frame(singleColumn(data, acrossRow(data.columns)));
  const whole = data.form === 'array' && call.get(positional, 'axis') === undefined;
  if (!(isTable(data) || isSingle(data)) || whole) return machine.inert(`${call.name}()`);
  const columns = data.columns.filter(({ type }) => !call.flag('numeric_only') || type !== 'text').map(each);
  return machine.frame({ ...data, form: isSingle(data) ? 'statistic' : 'statistics', columns });
}

const measure =
  (name: Statistic, at?: number) =>
  ({ data }: Frame, call: Call) =>
    summarise(data, call, (column) => statistic(column, data.rows, name, at));

const total = (columns: readonly Column[]) =>
  columns
    .map((column) => combine('fill', [column, constant(0)]))
    .reduce((sum, column) => combine('+', [sum, column]));

const DESCRIBED: readonly [string, Statistic, number?][] = [
  ['mean', 'mean'],
  ['std', 'std'],
  ['min', 'quantile', 0],
  ['25%', 'quantile', 0.25],
  ['50%', 'quantile', 0.5],
  ['75%', 'quantile', 0.75],
  ['max', 'quantile', 1],
];

/** Across a row, pandas skips gaps. Of a model's probabilities it is a confidence, which is not replayed. */
const extreme =
  (name: 'min' | 'max') =>
  ({ data }: Frame, call: Call) =>
    summarise(
      data,
      call,
      (column) => statistic(column, data.rows, 'quantile', name === 'min' ? 0 : 1),
      data.form === 'frame' && !data.columns.some(({ scorer }) => scorer)
        ? (columns) =>
            columns.reduce((a, b) => combine('fill', [combine(name, [a, b]), combine('fill', [a, b])]))
        : undefined,
    );

/** The adjusted Fisher–Pearson coefficient, as pandas gives it. */
function skewOf(column: Column, rows: Term): Column {
  const count = statistic(isPresent(column), rows, 'sum');
  const centred = combine('-', [column, statistic(column, rows, 'mean')]);
  const cubed = combine('**', [combine('/', [centred, statistic(column, rows, 'std')]), constant(3)]);
  const freedom = combine(
    '*',
    [1, 2].map((less) => combine('-', [count, constant(less)])),
  );
  return combine('/', [combine('*', [statistic(cubed, rows, 'sum'), count]), freedom]);
}

/** Methods that summarise a column, or a row when given `axis=1`. */
export const SUMMARY_METHODS: Methods<Frame> = {
  mean: ({ data }, call) =>
    summarise(
      data,
      call,
      (column) => statistic(column, data.rows, 'mean'),
      data.form === 'frame'
        ? (columns) => combine('/', [total(columns), total(columns.map(isPresent))])
        : undefined,
    ),
  mode: measure('mode'),
  median: measure('quantile', 0.5),
  min: extreme('min'),
  max: extreme('max'),
  describe(frame, call) {
    const { data } = frame;
    if (
      data.form !== 'series' ||
      data.polars ||
      data.columns[0]?.type !== 'number' ||
      call.values().length > 0
    )
      return undefined;
    const { machine } = call;
    return machine.dict(
      DESCRIBED.map(([label, name, at]) => [machine.text(label), measure(name, at)(frame, call)]),
      true,
    );
  },
  quantile(frame, call) {
    const at = call.get(0, 'q') ?? 0.5;
    const { machine } = call;
    // polars takes the nearest value where pandas interpolates.
    if (!call.only('q', 'numeric_only') || frame.data.polars) return machine.inert('quantile()');
    if (typeof at === 'number') return measure('quantile', at)(frame, call);
    const shares = isSingle(frame.data) ? itemsOf(at) : undefined;
    return shares?.every((share) => typeof share === 'number')
      ? machine.dict(
          shares.map((share) => [share, measure('quantile', share)(frame, call)]),
          true,
        )
      : machine.inert('quantile()');
  },
  std(frame, call) {
    const freedom = call.option('ddof') ?? (isArray(frame.data) ? 0 : 1);
    return measure(freedom === 0 ? 'deviation' : 'std')(frame, call);
  },
  var(frame, call) {
    const deviation = SUMMARY_METHODS.std(frame, call);
    return deviation instanceof Frame ? computed(call.machine, '**', [deviation, 2]) : deviation;
  },
  skew: ({ data }, call) =>
    isSingle(data) && !data.polars && call.values().length === 0
      ? summarise(data, call, (column) => skewOf(column, data.rows))
      : undefined,
  sum: ({ data }, call) => summarise(data, call, (column) => statistic(column, data.rows, 'sum'), total),
  any: ({ data }, call) =>
    summarise(
      data,
      call,
      (column) => combine('>', [statistic(column, data.rows, 'sum'), constant(0)]),
      (columns) => combine('or', columns),
    ),
  all: ({ data }, call) =>
    summarise(
      data,
      call,
      (column) => statistic(column, data.rows, 'quantile', 0),
      (columns) => combine('and', columns),
    ),
  factorize: (frame, call) => factorize(call, frame),
  nunique,
  unique: (frame, { machine }) => distinctValues(machine, frame, 'seen'),
  value_counts: valueCounts,
  ...aliases('groupby group_by', (frame: Frame, call: Call) => {
    const by = call.get(0, 'by') ?? null;
    if (!hasRows(frame.data)) return undefined;
    return new Groups(
      frame,
      by instanceof Frame ? by.data.columns : selectColumns(call.machine, frame.data, by).columns,
      call.only('by', 'observed', 'sort', 'group_keys'),
    );
  }),
};
