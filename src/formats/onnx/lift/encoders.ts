import { InputError } from '../../../core/errors';
import type { Cell } from '../../../core/table/table';
import type { Operation } from '../graph';
import { derive } from './arithmetic';
import { MAX_TERMS } from './shaping';
import type { Term, Terms, Traced } from './values';

function noteCategories({ findings }: Term, categories: readonly Cell[], encoded: boolean): void {
  if (!findings) return;
  findings.categories = [...new Set([...(findings.categories ?? []), ...categories])];
  findings.encoded ||= encoded;
}

export function traceOneHot(operation: Operation, source: Terms): Traced {
  const categories = operation.cells('cats_strings', 'cats_int64s');
  if (source.terms.length * categories.length > MAX_TERMS) return undefined;
  const known = new Set(categories);
  const refusesUnseen = operation.number('zeros', 1) === 0;
  const categoryOf = (value: Cell): Cell => {
    const category = typeof value === 'number' ? Math.trunc(value) : value;
    if (!refusesUnseen || known.has(category)) return category;
    throw new InputError(
      `The model's encoder refuses the unseen category "${value}". Remove those rows, or train with handle_unknown="ignore".`,
    );
  };
  const terms = source.terms.flatMap((term) => {
    noteCategories(term, categories, true);
    return categories.map((category) =>
      derive(term, (value) => Number(categoryOf(value) === category), { float32: true }),
    );
  });
  return { kind: 'terms', shape: [...source.shape, categories.length], terms };
}

export function traceLabelEncoder(operation: Operation, source: Traced): Traced {
  const keys = operation.cells('keys_strings', 'keys_int64s', 'keys_floats', 'keys_tensor');
  const values = operation.cells('values_strings', 'values_int64s', 'values_floats', 'values_tensor');
  if (keys.length === 0) return undefined;
  const float32 = operation.cells('values_floats').length > 0;
  const [name, unset] =
    typeof values[0] === 'string'
      ? ['default_string', '_Unused']
      : float32
        ? ['default_float', 0]
        : ['default_int64', -1];
  const [otherwise = unset] = operation.cells(name, 'default_tensor');
  const valueOf = new Map(keys.map((key, i) => [key, values[i]]));
  const lookUp = (key: Cell) => valueOf.get(key) ?? otherwise;
  // skl2onnx makes the text that an imputer fills in this way.
  if (source?.kind === 'constant') return { ...source, cells: source.cells.map(lookUp) };
  if (source?.kind !== 'terms') return undefined;
  const terms = source.terms.map((term) => {
    noteCategories(term, keys, keys.length > 1);
    return derive(term, lookUp, { float32 });
  });
  return { ...source, terms };
}
