// What scikit-learn's objects have in common.
import { InputError } from '../../core/errors';
import type { Cell } from '../../core/table/table';
import { NeedsPython } from '../needs-python';
import { corrupt } from '../pickle/limits';
import { asList, PyName, PyObject, type PyValue } from '../pickle/values';

/** Readers by `PyName.kind`. Each row lists the classes that share a reader, of scikit-learn unless qualified. */
export function readersByKind<Reader>(rows: readonly [classes: string, reader: Reader][]) {
  return new Map(
    rows.flatMap(([classes, reader]) =>
      classes.split(/\s+/).map((name) => [name.includes('.') ? name : `sklearn.${name}`, reader] as const),
    ),
  );
}

export function unsupported(value: PyValue | undefined): InputError {
  const type = value instanceof PyObject ? value.type : value;
  if (!(type instanceof PyName)) return corrupt('something else stands where an estimator belongs');
  return new NeedsPython(type.module === '__main__' ? type.name : `${type.name} (from ${type.module})`);
}

export const unsupportedOption = (object: PyObject, option: string): InputError =>
  new NeedsPython(`${object.type.name} with this ${option}`);

/** Whether scikit-learn 1.`minor` or later wrote the object. */
export function savedSince(object: PyObject, minor: number): boolean {
  const version = object.get('_sklearn_version');
  if (typeof version !== 'string') return true;
  const [savedMajor, savedMinor] = version.split('.', 2).map((part) => parseInt(part));
  return savedMajor > 1 || (savedMajor === 1 && savedMinor >= minor);
}

export function readerFor<Reader>(readers: Map<string, Reader>, value: PyValue): [PyObject, Reader] {
  const reader = value instanceof PyObject && readers.get(value.type.kind);
  if (!reader) throw unsupported(value);
  if (!savedSince(value, 2)) throw new NeedsPython(`${value.type.name} from scikit-learn before 1.2`);
  return [value, reader];
}

/** Booleans count as 0 and 1, None and `pandas.NA` as missing, and an interval between whole numbers as its text. */
export function asCell(value: PyValue): Cell {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  if (value === null || (value instanceof PyName && value.kind === 'pandas.NA')) return NaN;
  if (
    value instanceof PyObject &&
    value.type.kind === 'pandas.Interval' &&
    value.args.slice(0, 2).every(Number.isInteger)
  ) {
    const [low, high, closed] = value.args as [number, number, string];
    return closed === 'left' ? `[${low}, ${high})` : `(${low}, ${high}]`;
  }
  throw new NeedsPython('categories that are neither text nor numbers');
}

export const asLabel = (value: PyValue): string =>
  typeof value === 'boolean' ? (value ? 'True' : 'False') : String(asCell(value));

/** The objects in a list of `(name, object, ...)`, as pipelines and unions keep their parts. */
export const namedParts = (object: PyObject, attribute: string) =>
  object.list(attribute).map((part) => ({ name: asList(part)[0], part: asList(part)[1] ?? null }));
