import type { Operation, Seeded } from '../../core/prepare/recipe';
import { derive } from '../frames/combine';
import { ALL_ROWS, withRows, type Data, type Term } from '../frames/data';
import { reorderRows, selectRows } from '../frames/rows';
import { aliases, entry, type Call, type Methods } from '../run/call';
import { newStream, type Machine, type Stream } from '../run/machine';
import { loseCount } from '../run/unknown';
import { Frame, PyObject, Slice, type External, type Value } from '../run/values';
import { Distinct } from './learnt-maps';

const asSeed = (value: Value | undefined) =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 32 ? value : undefined;

/** The stream that a call's `random_state` names, which by default is numpy's own. */
export function streamOf(call: Call): Stream {
  const given = call.option('random_state');
  if (given instanceof RandomState) return given.stream;
  return given === undefined ? call.machine.random : newStream(call.machine, asSeed(given));
}

/** The steps, as drawing from the stream where it stands. The first moves it on. Undefined without a known seed. */
export function drawing(
  machine: Machine,
  stream: Stream,
  ...steps: (Term & Operation & Seeded)[]
): Term[] | undefined {
  if (!stream.value) return undefined;
  const { seed, last } = stream.value;
  const terms = steps.map((step) =>
    last ? { ...step, seed, resumes: true, args: [...step.args, last] } : { ...step, seed },
  );
  machine.heap.write(stream, { seed, last: terms[0] });
  return terms;
}

export function shuffled(machine: Machine, stream: Stream, data: Data): Data {
  const [rows] = drawing(machine, stream, { op: 'sample', size: { share: 1 }, args: [data.rows] }) ?? [];
  return rows ? withRows(data, rows) : reorderRows(data);
}

/** For `len(df)`: an index that counts that table's rows. */
export function countedRows(machine: Machine, count: Value | undefined): Data | undefined {
  const size = count instanceof Frame ? count.data.columns[0]?.value : undefined;
  if (!(count instanceof Frame) || size?.op !== 'statistic' || size.name !== 'size') return undefined;
  const columns = [derive(machine.opaque('row numbers'), [], { type: 'number' })];
  return { form: 'index', counted: true, source: count.data.source, rows: size.args[1], columns };
}

/** Values that carry no column of the data. */
export const noise = ({ machine, name }: Call): Frame =>
  machine.frame({
    form: 'statistic',
    rows: ALL_ROWS,
    columns: [derive(machine.opaque(`${name}()`), [], { type: 'number' })],
  });

function uniform(stream: Stream, call: Call): Value | undefined {
  const { machine, name, args } = call;
  const isUnit = name !== 'uniform' || ((call.get(0, 'low') ?? 0) === 0 && (call.get(1, 'high') ?? 1) === 1);
  const counted = countedRows(machine, call.get(name === 'uniform' ? 2 : 0, 'size'));
  if (!counted || !isUnit || (name === 'rand' && args.length > 1)) return undefined;
  const [value = machine.opaque(`${name}() without a seed`)] =
    drawing(machine, stream, { op: 'draw', args: [counted.rows] }) ?? [];
  return machine.frame({
    ...counted,
    form: 'vector',
    counted: undefined,
    columns: [derive(value, [], { type: 'number' })],
  });
}

function permutation(stream: Stream, { machine }: Call, given: Value | undefined): Data | undefined {
  const of = given instanceof Distinct ? given.asFrame() : given;
  const data =
    countedRows(machine, of) ?? (of instanceof Frame && of.data.form !== 'statistic' ? of.data : undefined);
  return data && shuffled(machine, stream, data);
}

const DRAWS: Methods<Stream> = {
  seed: (stream, { machine, args }) => (
    machine.heap.write(stream, newStream(machine, asSeed(args[0])).value),
    null
  ),
  ...aliases('rand random random_sample uniform', uniform),
  permutation(stream, call) {
    const data = permutation(stream, call, call.args[0]);
    return data && call.machine.frame(data);
  },
  shuffle(stream, { machine, args: [array] }) {
    if (array instanceof Distinct) array.setItem();
    if (!(array instanceof Frame)) return undefined;
    machine.heap.write(array.box, shuffled(machine, stream, array.data));
    return null;
  },
  choice(stream, call) {
    const isPlain = call.get(2, 'replace') === false && call.get(3, 'p') === undefined;
    const data = isPlain ? permutation(stream, call, call.get(0, 'a')) : undefined;
    return (
      data &&
      call.machine.frame(
        selectRows(call.machine, data, new Slice(null, call.get(1, 'size') ?? 1, null), true),
      )
    );
  },
};

function draw(stream: Stream, call: Call): Value | undefined {
  const result = entry(DRAWS, call.name)?.(stream, call);
  if (result !== undefined) return result;
  loseCount(call.machine, stream);
  return /^(rand[n]?|random|normal|uniform|randint)$/.test(call.name) ? noise(call) : undefined;
}

class RandomState extends PyObject {
  constructor(readonly stream: Stream) {
    super();
  }

  override method(_: string, call: Call): Value | undefined {
    return draw(this.stream, call);
  }
}

/** Anything in `numpy.random`. */
export function callRandom({ name }: External, call: Call): Value | undefined {
  if (name === 'RandomState') return new RandomState(newStream(call.machine, asSeed(call.get(0, 'seed'))));
  // Its generators have streams of their own, which are not replayed.
  return name === 'default_rng' ? new RandomState(newStream(call.machine)) : draw(call.machine.random, call);
}
