import { noteFirstRows } from '../decisions/cutoffs';
import { combine, constant, derive } from '../frames/combine';
import { asColumn, obscure } from '../frames/compute';
import { isSingle, withColumns, withRows, type Column, type Term } from '../frames/data';
import { getFrameItem } from '../frames/get-item';
import { entry, type Call } from '../run/call';
import type { Machine } from '../run/machine';
import { callBack } from '../run/members';
import { Frame, PyObject, Text, type Value } from '../run/values';
import { ranked } from './cell-methods';
import { LearntMap } from './learnt-maps';

const MEASURES: Record<string, ConstructorParameters<typeof LearntMap>[4]> = {
  mean: { name: 'mean' },
  sum: { name: 'sum' },
  std: { name: 'std' },
  size: { name: 'size' },
  median: { name: 'quantile', at: 0.5 },
  min: { name: 'quantile', at: 0 },
  max: { name: 'quantile', at: 1 },
};

/** `groupby`. Only `transform` gives rows back, and each then carries the keys too. */
export class Groups extends PyObject {
  constructor(
    private readonly frame: Frame,
    private readonly keys: readonly Column[],
    /** False when an option changes what the groups are or how they come back. */
    private readonly isPlain: boolean,
  ) {
    super();
  }

  override item(key: Value, machine: Machine): Value | undefined {
    const chosen = getFrameItem(machine, this.frame, key);
    return chosen instanceof Frame ? new Groups(chosen, this.keys, this.isPlain) : undefined;
  }

  override attribute(name: string, machine: Machine): Value | undefined {
    return this.item(new Text(name), machine);
  }

  /** One value for each combination of the keys, and a gap where any of them has one. */
  private get key(): Column {
    if (this.keys.length === 1) return this.keys[0];
    return this.keys
      .map((key) => combine('text', [key]))
      .reduce((joined, key) => combine('+', [combine('+', [joined, constant('\0')]), key]));
  }

  private get isReplayable(): boolean {
    return this.isPlain && this.keys.length > 0 && isSingle(this.frame.data) && !this.frame.data.polars;
  }

  private measured(machine: Machine, name: string): LearntMap | undefined {
    const { columns, rows } = this.frame.data;
    const measure = entry(MEASURES, name);
    return measure && columns[0].type !== 'text'
      ? new LearntMap(machine, this.key, columns[0], rows, measure)
      : undefined;
  }

  /** Runs the function on the whole column, and then has each of its statistics measured by group. */
  private byFunction(work: Value, call: Call): Column | undefined {
    const { machine } = call;
    const { data } = this.frame;
    const { key } = this;
    const [{ value: own }] = data.columns;
    // Tells a group's statistics from those that the function takes from outside.
    const group = machine.opaque('groupby()');
    const regrouped = (term: Term): Term => {
      machine.step();
      if (term !== own && term.op === 'call') return { ...term, args: term.args.map(regrouped) };
      if (term.op !== 'statistic' || term.args[0] !== own || term.args[1] !== group) return term;
      return { op: 'grouped', name: term.name, at: term.at, args: [key.value, key.value, own, data.rows] };
    };
    const result = asColumn(machine, callBack(work, call, machine.frame({ ...data, rows: group })));
    if (result.doubt || result.from.some((name) => !data.columns[0].from.includes(name))) return undefined;
    return combine('where', [
      combine('isMissing', [key]),
      constant(null),
      { ...result, value: regrouped(result.value) },
    ]);
  }

  private transformed(call: Call): Value | undefined {
    const { machine } = call;
    const { data } = this.frame;
    const [work] = call.args;
    if (!this.isReplayable || call.values().length !== 1) return undefined;
    const made =
      work instanceof Text
        ? this.measured(machine, work.value)?.applyTo(this.key)
        : this.byFunction(work, call);
    const [column] = data.columns;
    return (
      made &&
      machine.frame(withColumns(data, [derive(made.value, [column, ...this.keys], { type: made.type })]))
    );
  }

  override method(name: string, call: Call): Value {
    const { machine } = call;
    const { data } = this.frame;
    const isMapping = this.isReplayable && this.keys.length === 1 && call.values().length === 0;
    const known =
      name === 'transform' ? this.transformed(call) : isMapping ? this.measured(machine, name) : undefined;
    if (known) return known;
    if (name === 'rank') return ranked(data, call, this.keys);
    if (name === 'head' && this.keys.length === 1)
      noteFirstRows(machine, data, asColumn(machine, call.get(0, 'n') ?? 5), this.keys[0]);
    if (/^(transform|cum\w+|shift|diff|[fb]fill|fillna)$/.test(name))
      return machine.frame(obscure(machine, data, 'groupby()', this.keys));
    return /^(apply|filter|sample|head|tail|get_group|ngroup|first|last)$/.test(name)
      ? machine.unknown('groupby()', data)
      : machine.inert('groupby()');
  }

  override element(machine: Machine): Value {
    const { data } = this.frame;
    return machine.tuple([
      machine.inert('groupby()'),
      machine.frame(withRows(data, machine.opaque('groupby()'))),
    ]);
  }
}
