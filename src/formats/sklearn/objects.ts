// What scikit-learn's objects have in common.
import { InputError } from '../../core/errors';
import type { Cell } from '../../core/table/table';
import { NeedsPython } from '../needs-python';
import { corrupt } from '../pickle/limits';
import { bringUpToDate } from './earlier-releases';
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

/** Whether this release of scikit-learn or a later one wrote the object. */
export function savedSince(object: PyObject, release: string): boolean {
  const version = object.get('_sklearn_version');
  if (typeof version !== 'string') return true;
  const saved = version.split('.', 3).map((part) => parseInt(part) || 0);
  const leads = release.split('.').map((part, at) => (saved[at] ?? 0) - Number(part));
  return (leads.find((lead) => lead !== 0) ?? 0) >= 0;
}

const EARLIEST_RELEASE = '0.19';

/** The object, with the attributes that it would have in today's scikit-learn. */
export function upToDate(object: PyObject): PyObject {
  if (!savedSince(object, EARLIEST_RELEASE))
    throw new NeedsPython(`${object.type.name} from scikit-learn before ${EARLIEST_RELEASE}`);
  if (!savedSince(object, '1.2')) bringUpToDate(object);
  return object;
}

export function readerFor<Reader>(readers: Map<string, Reader>, value: PyValue): [PyObject, Reader] {
  const reader = value instanceof PyObject && readers.get(value.type.kind);
  if (!reader) throw unsupported(value);
  return [upToDate(value), reader];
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
