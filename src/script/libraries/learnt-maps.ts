import type { Statistic } from '../../core/prepare/recipe';
import { combine, constant, derive, isPresent, statistic } from '../frames/combine';
import { asColumn } from '../frames/compute';
import { exactLevels, isSingle, withColumns, type Column, type Data, type Term } from '../frames/data';
import { labelCodes, lookUp } from '../frames/encode';
import { words, type Call } from '../run/call';
import type { Box } from '../run/heap';
import type { Machine } from '../run/machine';
import { allKnown, Frame, itemsOf, literalOf, PyObject, Text, type Value } from '../run/values';

const CONVERTING = words('tolist to_list to_dict copy');
const CHANGING = words('update pop popitem clear setdefault append extend insert remove reverse sort');

/** A collection whose items come from the data. We cannot list them, but can say how each is computed. */
abstract class Learnt extends PyObject {
  private readonly intact: Box<boolean>;

  constructor(protected readonly machine: Machine) {
    super();
    this.intact = machine.heap.box<boolean>(true, (a, b) => a && b);
  }

  /** False once the script has changed it. */
  get isIntact(): boolean {
    return this.intact.value;
  }

  override method(name: string, call: Call): Value | undefined {
    if (CHANGING.has(name) || call.flag('inplace') !== false) this.setItem();
    return CONVERTING.has(name) ? this : undefined;
  }

  override setItem(): void {
    this.machine.heap.write(this.intact, false);
  }

  override element(): Value {
    return this.machine.inert('the loop');
  }
}

interface Measure {
  readonly name: Statistic;
  readonly at?: number;
  readonly gapIsKey?: boolean;
}

/** A mapping such as `value_counts()`, a statistic by group, or a dictionary made from `unique()`. */
export class LearntMap extends Learnt {
  constructor(
    machine: Machine,
    private readonly keys: Column,
    private readonly values: Column,
    private readonly rows: Term,
    private readonly measure: Measure = { name: 'mode', gapIsKey: true },
  ) {
    super(machine);
  }

  /** A key that it lacks gives a gap. */
  applyTo(column: Column): Column {
    const args = [column.value, this.keys.value, this.values.value, this.rows];
    const value: Term = this.isIntact
      ? { op: 'grouped', ...this.measure, args }
      : this.machine.opaque('a changed mapping');
    return derive(value, [column], { type: this.measure.name === 'mode' ? this.values.type : 'number' });
  }

  override item(key: Value): Value | undefined {
    return key instanceof Frame && key.data.form === 'cell'
      ? this.machine.frame(withColumns(key.data, [this.applyTo(key.data.columns[0])]))
      : undefined;
  }
}

/** `value_counts()`, which also tells the commonest value. */
class Counts extends LearntMap {
  constructor(
    machine: Machine,
    private readonly data: Data,
  ) {
    super(machine, data.columns[0], data.columns[0], data.rows, { name: 'size' });
  }

  private commonest(): Value | undefined {
    const { data } = this;
    const columns = [statistic(data.columns[0], data.rows, 'mode')];
    return this.isIntact ? this.machine.frame({ ...data, form: 'statistic', columns }) : undefined;
  }

  override method(name: string, call: Call): Value | undefined {
    return name === 'idxmax' ? this.commonest() : super.method(name, call);
  }

  override attribute(name: string): Value | undefined {
    const first = name === 'index' ? this.commonest() : undefined;
    return first && new FirstKnown(this.machine, first);
  }
}

/** A sequence of which we can tell the first item alone. */
class FirstKnown extends Learnt {
  constructor(
    machine: Machine,
    private readonly first: Value,
  ) {
    super(machine);
  }

  override item(key: Value): Value | undefined {
    return key === 0 && this.isIntact ? this.first : this.machine.inert('the lookup');
  }
}

/** `range(start, n)`, where n comes from the data. */
export class Counting extends Learnt {
  constructor(
    machine: Machine,
    readonly start: number,
    readonly stop: Column,
  ) {
    super(machine);
  }
}

/** One item for each distinct value of a column: `unique()`, or what `enumerate` and `zip` make of it. */
export class Distinct extends Learnt {
  constructor(
    machine: Machine,
    private readonly data: Data,
    private readonly order: 'seen' | 'sorted',
    /** What each item holds. With more than one, it is a tuple. */
    private readonly fields: readonly Column[] = data.columns,
  ) {
    super(machine);
  }

  private get position(): Column {
    const {
      order,
      data: {
        columns: [column],
        rows,
      },
    } = this;
    const code = labelCodes(column, { column, rows }, { order, missing: order === 'seen' ? 'seen' : 'last' });
    return this.isIntact ? code : derive(this.machine.opaque('a changed list'), [column]);
  }

  private withFields(fields: readonly Column[]): Distinct | undefined {
    return this.isIntact ? new Distinct(this.machine, this.data, this.order, fields) : undefined;
  }

  sorted(): Distinct | undefined {
    return this.isIntact && this.fields.length === 1
      ? new Distinct(this.machine, this.data, 'sorted')
      : undefined;
  }

  /** The values as a column of their own, with one row for each, so that they can be split and looked up. */
  asFrame(): Frame | undefined {
    if (!this.isIntact || this.fields.length > 1) return undefined;
    const [{ value }] = this.fields;
    const first: Term = { op: 'distinct', keep: 'first', args: [this.data.rows, value] };
    const rows: Term =
      this.order === 'seen' ? first : { op: 'sort', descending: [false], stable: true, args: [first, value] };
    return this.machine.frame({ ...this.data, form: 'vector', columns: this.fields, rows });
  }

  override operate(operator: string, left: Value, right: Value): Value | undefined {
    const isAsked = operator === 'in' && right === this && left instanceof Frame && left.data.form === 'cell';
    const given = isAsked ? this.asFrame() : undefined;
    return isAsked && given ? this.machine.frame(among(left.data, given.data)) : undefined;
  }

  override item(key: Value): Value | undefined {
    if (typeof key !== 'number' || key < 0 || !this.isIntact || this.fields.length > 1) return undefined;
    const [column] = this.fields;
    const only = combine('where', [combine('==', [this.position, constant(key)]), column, constant(null)]);
    const columns = [statistic({ ...only, type: column.type }, this.data.rows, 'mode')];
    return this.machine.frame({ ...this.data, form: 'statistic', columns });
  }

  /** The values in no order, where the file tells them and none is a gap. */
  levels(): Value[] | undefined {
    const levels = this.isIntact && this.fields.length === 1 ? exactLevels(this.data) : undefined;
    return allKnown(
      levels?.map((level) => (typeof level === 'string' ? new Text(level) : (level ?? undefined))),
    );
  }

  count(): Value {
    const levels = this.isIntact ? exactLevels(this.data) : undefined;
    if (levels) return levels.length;
    const last = statistic(this.position, this.data.rows, 'quantile', 1);
    return this.machine.frame({
      ...this.data,
      form: 'statistic',
      columns: [combine('+', [last, constant(1)])],
    });
  }

  enumerated(start: number): Distinct | undefined {
    return this.fields.length === 1
      ? this.withFields([combine('+', [this.position, constant(start)]), ...this.fields])
      : undefined;
  }

  /** Each item paired with the number in its place. Past the end of the numbers, it is paired with a gap. */
  zipped(other: Value | undefined): Distinct | undefined {
    if (this.fields.length > 1) return undefined;
    if (other instanceof Counting && other.isIntact) {
      const number = combine('+', [this.position, constant(other.start)]);
      return this.withFields([
        ...this.fields,
        combine('where', [combine('<', [number, other.stop]), number, constant(null)]),
      ]);
    }
    const pairs = allKnown(itemsOf(other)?.map(literalOf))?.map((item, at) => [at, item] as const);
    return pairs && this.withFields([...this.fields, lookUp(this.position, pairs, constant(null))]);
  }

  /** `dict(pairs)`. */
  toMap(): LearntMap | undefined {
    const { machine, fields, data } = this;
    return this.isIntact && fields.length === 2
      ? new LearntMap(machine, fields[0], fields[1], data.rows)
      : undefined;
  }

  override comprehended(entry: (item: Value) => readonly Value[]): LearntMap | undefined {
    const { machine } = this;
    const cells = this.fields.map((field) => machine.frame({ ...this.data, form: 'cell', columns: [field] }));
    const made = entry(cells.length === 1 ? cells[0] : machine.tuple(cells));
    return this.withFields(made.map((value) => asColumn(machine, value)))?.toMap();
  }
}

/** Whether each value of one column is among those of another. */
export function among(data: Data, options: Data): Data {
  const [[own], [other]] = [data.columns, options.columns];
  const value: Term = { op: 'among', args: [own.value, other.value, options.rows] };
  return withColumns(data, [derive(value, [own], { type: 'bool' })]);
}

export const distinctValues = (machine: Machine, value: Value | undefined, order: 'seen' | 'sorted') =>
  value instanceof Frame && isSingle(value.data) && !value.data.polars
    ? new Distinct(machine, value.data, order)
    : undefined;

export function valueCounts({ data }: Frame, call: Call): LearntMap | undefined {
  const isShare = call.flag('normalize');
  if (
    !isSingle(data) ||
    data.polars ||
    isShare === undefined ||
    call.args.length > 0 ||
    !call.only('normalize')
  )
    return undefined;
  const [column] = data.columns;
  const counts = new Counts(call.machine, data);
  if (!isShare) return counts;
  const present = statistic(isPresent(column), data.rows, 'sum');
  return new LearntMap(call.machine, column, combine('/', [counts.applyTo(column), present]), data.rows);
}
