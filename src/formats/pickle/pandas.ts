// The contents of pickled pandas objects, which each release wraps differently.
import { remember } from '../../core/maps';
import { corrupt } from './limits';
import { NdArray } from './ndarray';
import { asBytes, asDict, asList, asNumber, asObject, PyObject, type PyValue } from './values';

const MAX_WRAPPERS = 8;
const MAX_NAMES = 1_000_000;

/** An Arrow array is (type, length, null count, offset, [validity, offsets, text], ...). */
function arrowStrings({ args, allowance }: PyObject): (string | null)[] | undefined {
  if (!Array.isArray(args[0])) return undefined;
  const [type, length, , first, buffers] = args[0];
  if (!(type instanceof PyObject && Array.isArray(buffers))) return undefined;
  const [validity, offsets, text] = buffers
    .slice(0, 3)
    .map((buffer) => buffer instanceof PyObject && asBytes(buffer.args[0]));
  const width = type.args[0] === 'large_string' ? 8 : type.args[0] === 'string' ? 4 : NaN;
  if (!(offsets instanceof Uint8Array && text instanceof Uint8Array)) return undefined;
  if (typeof length !== 'number' || typeof first !== 'number' || first < 0) return undefined;
  if (!((first + length + 1) * width <= offsets.length)) return undefined;
  const [view, decoder] = [new DataView(offsets.buffer, offsets.byteOffset), new TextDecoder()];
  const offset = (index: number) => view.getUint32((first + index) * width, true);
  return Array.from({ length }, (_, index) => {
    const bytes = text.subarray(offset(index), offset(index + 1));
    allowance.spend(bytes.length + 1);
    const isPresent = !validity || (validity[(first + index) >> 3] >> ((first + index) & 7)) & 1;
    return isPresent ? decoder.decode(bytes) : null;
  });
}

function range({ allowance }: PyObject, [start, stop, step]: readonly (PyValue | undefined)[]) {
  const [first, stride] = [start ?? 0, step ?? 1];
  if (typeof first !== 'number' || typeof stop !== 'number' || typeof stride !== 'number') return undefined;
  const length = Math.max(0, Math.ceil((stop - first) / stride));
  if (!(length <= MAX_NAMES)) return undefined;
  allowance.spend(length);
  return Array.from({ length }, (_, at) => first + at * stride);
}

/** The items of a list, an array, an Index or one of pandas' own arrays. Undefined for dates and the like. */
export function itemsOf(value: PyValue | undefined, depth = 0): readonly PyValue[] | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof NdArray) return 'OUfiub'.includes(value.dtype.kind) ? value.items() : undefined;
  if (!(value instanceof PyObject) || depth > MAX_WRAPPERS) return undefined;
  const inner = (part: PyValue | undefined) => itemsOf(part, depth + 1);
  const { type, args, state } = value;
  if (type.name === '_restore_array') return arrowStrings(value);
  if (type.name === 'slice') return range(value, args);
  if (type.name === 'ArrowStringArray') return inner(value.get('_pa_array') ?? value.get('_data'));
  if (type.name === 'chunked_array')
    return Array.isArray(args[0]) && args[0].length === 1 ? inner(args[0][0]) : undefined;
  if (type.name === '_new_Index' && args[1] instanceof Map) {
    const index = args[1];
    return index.has('stop')
      ? range(
          value,
          ['start', 'stop', 'step'].map((key) => index.get(key)),
        )
      : inner(index.get('data'));
  }
  // The state of a StringArray or a Categorical is its dtype and its ndarray.
  if (!Array.isArray(state)) return undefined;
  const items = inner(state.find((part) => part instanceof NdArray));
  const dtype = state.find((part) => part instanceof PyObject);
  if (dtype?.type.name !== 'CategoricalDtype') return items;
  const categories = inner(dtype.get('categories'));
  return categories && items?.map((code) => categories[asNumber(code)] ?? null);
}

/** The strings of a list, tuple, array or pandas Index that holds nothing else. */
export function textList(value: PyValue | undefined): readonly string[] | undefined {
  const isOther =
    value instanceof NdArray &&
    !('OU'.includes(value.dtype.kind) && value.shape.length === 1 && value.length <= MAX_NAMES);
  const items = isOther ? undefined : itemsOf(value);
  return items?.length && items.every((item) => typeof item === 'string') ? items : undefined;
}

/** A DataFrame, or a Series as its one column. Each part is undefined where `itemsOf` cannot read it. */
export interface PandasTable {
  readonly names: readonly PyValue[] | undefined;
  index(): readonly PyValue[] | undefined;
  column(at: number): readonly PyValue[] | undefined;
}

function blocksOf({ args, state }: PyObject) {
  if (args.length === 2)
    return { axes: asList(args[1]), blocks: asList(args[0]).map((block) => asObject(block).args) };
  const saved = asDict(asDict(asList(state)[3]).get('0.14.1'));
  const blocks = asList(saved.get('blocks')).map((block) =>
    ['values', 'mgr_locs'].map((key) => asDict(block).get(key)),
  );
  return { axes: asList(saved.get('axes')), blocks };
}

export function pandasTable(value: PyValue | undefined): PandasTable | undefined {
  if (!(value instanceof PyObject && /^pandas\.(DataFrame|Series)$/.test(value.type.kind))) return undefined;
  const { axes, blocks } = blocksOf(asObject(value.get('_mgr') ?? value.get('_data')));
  const index = () => itemsOf(axes.at(-1));
  if (value.type.name === 'Series')
    return {
      names: [value.get('_name') ?? value.get('name') ?? null],
      index,
      column: () => itemsOf(blocks.at(0)?.[0]),
    };
  // A block holds some of the columns, one after another.
  const contents = new Map<unknown, readonly PyValue[] | undefined>();
  const places = new Map(
    blocks.flatMap(([values, held]) =>
      (itemsOf(held) ?? []).map((column, nth, { length }) => [column, { values, nth, length }] as const),
    ),
  );
  return {
    names: itemsOf(axes[0]),
    index,
    column(at) {
      const place = places.get(at);
      if (!place) throw corrupt('a DataFrame lacks one of its columns');
      const items = remember(contents, place.values, () => itemsOf(place.values));
      const rowCount = (items?.length ?? 0) / place.length;
      return items?.slice(place.nth * rowCount, (place.nth + 1) * rowCount);
    },
  };
}
