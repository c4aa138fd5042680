import { InputError } from '../../core/errors';
import { bytesOf, Span } from './byte-source';
import { corrupt, type Allowance } from './limits';
import { NdArray, type Dtype } from './ndarray';

/** Tuples and sets are arrays here, and every kind of dict is a Map. */
export type PyValue =
  | null
  | boolean
  | number
  | string
  | Uint8Array
  | Span
  | PyValue[]
  | Map<PyValue, PyValue>
  | Dtype
  | NdArray
  | PyName
  | PyObject;

/** A class or function that the file mentions. It is never looked up. */
export class PyName {
  /** Package and name, as in `sklearn.Pipeline`: the modules between them move from release to release. */
  readonly kind: string;

  constructor(
    readonly module: string,
    readonly name: string,
  ) {
    this.kind = `${module.split('.', 1)[0]}.${name}`;
  }
}

/** What it costs to visit an object, in values, so that repeated references run out quickly. */
const VISIT_COST = 20;

/** The record of a call that Python would have made, and of the attributes that it would then have set. */
export class PyObject {
  state: PyValue = null;

  constructor(
    readonly type: PyName,
    readonly args: readonly PyValue[],
    readonly allowance: Allowance,
  ) {}

  /** Undefined when the attribute is absent or None. */
  get(attribute: string): Exclude<PyValue, null> | undefined {
    this.allowance.spend(VISIT_COST);
    return (this.state instanceof Map ? this.state.get(attribute) : undefined) ?? undefined;
  }

  require(attribute: string): Exclude<PyValue, null> {
    const value = this.get(attribute);
    if (value !== undefined) return value;
    throw new InputError(`The ${this.type.name} has no ${attribute}. Was it saved before it was fitted?`);
  }

  number(attribute: string): number {
    return asNumber(this.require(attribute));
  }

  /** A scalar or an array of any shape, flattened by rows. `length` is what the caller relies on. */
  numbers(attribute: string, length?: number): Float64Array {
    const value = this.require(attribute);
    const numbers =
      value instanceof NdArray
        ? value.numbers()
        : Float64Array.from(Array.isArray(value) ? this.list(attribute) : [value], asNumber);
    if (length === undefined || numbers.length === length) return numbers;
    throw corrupt(`${attribute} of ${this.type.name} has ${numbers.length} values instead of ${length}`);
  }

  array(attribute: string): NdArray {
    return asArray(this.require(attribute));
  }

  object(attribute: string): PyObject {
    return asObject(this.require(attribute));
  }

  list(attribute: string): readonly PyValue[] {
    const items = asList(this.require(attribute));
    this.allowance.spend(items.length);
    return items;
  }
}

const misplaced = (expected: string) => corrupt(`something else stands where ${expected} belongs`);

export function asNumber(value: PyValue | undefined): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  throw misplaced('a number');
}

export function asText(value: PyValue | undefined): string {
  if (typeof value === 'string') return value;
  throw misplaced('text');
}

export function asData(value: PyValue | undefined): Uint8Array | Span {
  if (value instanceof Uint8Array || value instanceof Span) return value;
  throw misplaced('binary data');
}

export const asBytes = (value: PyValue | undefined): Uint8Array => bytesOf(asData(value));

export function asList(value: PyValue | undefined): readonly PyValue[] {
  if (value instanceof NdArray) return value.items();
  if (Array.isArray(value)) return value;
  throw misplaced('a list');
}

export function asDict(value: PyValue | undefined): Map<PyValue, PyValue> {
  if (value instanceof Map) return value;
  throw misplaced('a dict');
}

export function asArray(value: PyValue | undefined): NdArray {
  if (value instanceof NdArray) return value;
  throw misplaced('an array');
}

export function asObject(value: PyValue | undefined): PyObject {
  if (value instanceof PyObject) return value;
  throw misplaced('an object');
}
