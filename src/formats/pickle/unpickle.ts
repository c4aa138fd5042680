// Python's pickle machine (Lib/pickletools.py documents it), except that nothing is imported or called.
import { InputError } from '../../core/errors';
import { ByteReader } from './byte-reader';
import type { ByteSource } from './byte-source';
import { Allowance, checkNesting, corrupt } from './limits';
import { elementCount, NdArray } from './ndarray';
import { Op } from './opcodes';
import { layoutOf, rebuildCall, restoreState } from './rebuild';
import { startsAsPickle } from './signatures';
import { screenedName } from './system-calls';
import { asList, asText, PyObject, type PyValue } from './values';

// These bound the heap. A forest takes about 250 instructions and 40 containers for each tree.
const MAX_INSTRUCTIONS = 30_000_000;
const MAX_CONTAINERS = 3_000_000;
const MAX_INTEGER_BYTES = 4096;

/** What the pickles of one file share. */
interface Shared {
  readonly reader: ByteReader;
  readonly allowance: Allowance;
  instructions: number;
  containers: number;
}

/** The values in a pickle or uncompressed joblib file: one for each time that something was dumped to it. */
export function unpickle(file: ByteSource): PyValue[] {
  const reader = new ByteReader(file);
  const shared = { reader, allowance: new Allowance(file.length), instructions: 0, containers: 0 };
  const values: PyValue[] = [];
  do values.push(new Machine(shared, 0).run());
  while (startsAsPickle(reader.peek(2)));
  return values;
}

/** Two's complement, little-endian. Only random-number states exceed what a double holds exactly. */
function longInteger(bytes: Buffer): number {
  if (bytes.length > MAX_INTEGER_BYTES) throw corrupt('it holds an overlong integer');
  const digits = Buffer.from(bytes).reverse().toString('hex');
  return Number(BigInt.asIntN(8 * bytes.length, BigInt(`0x0${digits}`)));
}

class Machine {
  private readonly stack: PyValue[] = [];
  private readonly marks: number[] = [];
  private readonly memo: PyValue[] = [];

  constructor(
    private readonly shared: Shared,
    private readonly depth: number,
  ) {
    checkNesting(depth);
  }

  run(): PyValue {
    const { shared } = this;
    for (let op = shared.reader.unsigned(1); op !== Op.STOP; op = shared.reader.unsigned(1)) {
      const value = this.literal(op) ?? this.container(op);
      if (value === undefined) this.rearrange(op);
      else this.stack.push(value);
      if (++shared.instructions > MAX_INSTRUCTIONS || shared.containers > MAX_CONTAINERS) {
        throw new InputError('The file holds too many Python objects. Save the model without its data.');
      }
    }
    return this.pop();
  }

  private literal(op: number): PyValue | undefined {
    const { reader } = this.shared;
    // prettier-ignore
    switch (op) {
      case Op.NEWTRUE: return true;
      case Op.NEWFALSE: return false;
      case Op.BININT1: return reader.unsigned(1);
      case Op.BININT2: return reader.unsigned(2);
      case Op.BININT: return reader.unsigned(4) | 0;
      case Op.LONG1: return longInteger(reader.take(reader.unsigned(1)));
      case Op.LONG4: return longInteger(reader.take(reader.unsigned(4)));
      case Op.BINFLOAT: return reader.take(8).readDoubleBE();
      case Op.SHORT_BINUNICODE: return reader.text(reader.unsigned(1));
      case Op.BINUNICODE: return reader.text(reader.unsigned(4));
      case Op.BINUNICODE8: return reader.text(reader.unsigned(8));
      default: return undefined;
    }
  }

  private container(op: number): PyValue | undefined {
    const value = this.create(op);
    if (value !== undefined) this.shared.containers++;
    return value;
  }

  private create(op: number): PyValue | undefined {
    const { reader } = this.shared;
    // prettier-ignore
    switch (op) {
      case Op.SHORT_BINBYTES: return reader.take(reader.unsigned(1));
      case Op.BINBYTES: return reader.defer(reader.unsigned(4));
      case Op.BINBYTES8: case Op.BYTEARRAY8: return reader.defer(reader.unsigned(8));
      case Op.EMPTY_TUPLE: case Op.EMPTY_LIST: case Op.EMPTY_SET: return [];
      case Op.EMPTY_DICT: return new Map();
      case Op.TUPLE1: return this.popLast(1);
      case Op.TUPLE2: return this.popLast(2);
      case Op.TUPLE3: return this.popLast(3);
      case Op.TUPLE: case Op.FROZENSET: return this.popToMark();
      case Op.GLOBAL: return screenedName(reader.line(), reader.line());
      case Op.STACK_GLOBAL: return this.global(this.popLast(2));
      case Op.REDUCE: case Op.NEWOBJ: return this.call(this.popLast(2));
      case Op.NEWOBJ_EX: return this.call(this.popLast(3));
      default: return undefined;
    }
  }

  private rearrange(op: number): unknown {
    const { reader } = this.shared;
    // prettier-ignore
    switch (op) {
      case Op.PROTO: return reader.take(1);
      case Op.FRAME: return reader.take(8);
      case Op.NONE: return this.stack.push(null);
      case Op.MARK: return this.marks.push(this.stack.length);
      case Op.POP: return this.pop();
      case Op.POP_MARK: return this.popToMark();
      case Op.MEMOIZE: return this.remember(this.memo.length);
      case Op.BINPUT: return this.remember(reader.unsigned(1));
      case Op.LONG_BINPUT: return this.remember(reader.unsigned(4));
      case Op.BINGET: return this.recall(reader.unsigned(1));
      case Op.LONG_BINGET: return this.recall(reader.unsigned(4));
      case Op.APPEND: return this.append(this.popLast(1));
      case Op.APPENDS: case Op.ADDITEMS: return this.append(this.popToMark());
      case Op.SETITEM: return this.setItems(this.popLast(2));
      case Op.SETITEMS: return this.setItems(this.popToMark());
      case Op.BUILD: return this.build(this.pop());
      default: throw corrupt(`byte ${op} is no instruction that Python 3 writes for a self-contained pickle`);
    }
  }

  private top(): PyValue {
    if (this.stack.length === 0) throw corrupt('an instruction lacks its operands');
    return this.stack[this.stack.length - 1];
  }

  private pop(): PyValue {
    return this.popLast(1)[0];
  }

  private popLast(count: number): PyValue[] {
    if (!(count >= 0 && count <= this.stack.length)) throw corrupt('an instruction lacks its operands');
    return this.stack.splice(this.stack.length - count);
  }

  private popToMark(): PyValue[] {
    return this.popLast(this.stack.length - (this.marks.pop() ?? NaN));
  }

  private remember(index: number): void {
    // Python numbers its memo in order, from 0 or 1.
    if (index > this.memo.length + 1) throw corrupt('it numbers its values out of order');
    this.memo[index] = this.top();
  }

  private recall(index: number): void {
    if (this.memo[index] === undefined) throw corrupt('it refers to a value that it lacks');
    this.stack.push(this.memo[index]);
  }

  private global([module, name]: PyValue[]): PyValue {
    return screenedName(asText(module), asText(name));
  }

  private call([callee, args]: PyValue[]): PyValue {
    return rebuildCall(callee, asList(args), this.shared.allowance);
  }

  // A subclass of list or dict is a record of an unknown class, so its items are of no use to us.
  private append(items: PyValue[]): void {
    const list = this.top();
    if (Array.isArray(list)) for (const item of items) list.push(item);
  }

  private setItems(pairs: PyValue[]): void {
    const dict = this.top();
    if (dict instanceof Map)
      for (let at = 0; at + 1 < pairs.length; at += 2) dict.set(pairs[at], pairs[at + 1]);
  }

  private build(state: PyValue): void {
    const target = this.top();
    restoreState(target, state, this.shared.allowance);
    if (target instanceof PyObject && target.type.name === 'NumpyArrayWrapper') {
      this.stack[this.stack.length - 1] = this.joblibArray(target);
    }
  }

  /** joblib interrupts the pickle after each wrapper, and writes the array there. */
  private joblibArray(wrapper: PyObject): PyValue {
    const { reader, allowance } = this.shared;
    const layout = layoutOf(wrapper.get('dtype'), wrapper.get('shape'), wrapper.get('order') === 'F');
    if (layout.dtype.holdsObjects) return new Machine(this.shared, this.depth + 1).run();
    if (wrapper.get('numpy_array_alignment_bytes')) reader.take(reader.unsigned(1));
    return new NdArray(allowance).fill(layout, reader.defer(elementCount(layout.shape) * layout.dtype.size));
  }
}
