import { NdArray } from './ndarray';
import { asBytes, PyObject, type PyValue } from './values';

/** pandas wraps its values differently in each release; these lead one layer further in. */
function wrappedValue(object: PyObject): PyValue | undefined {
  if (object.type.name === '_new_Index' && object.args[1] instanceof Map) return object.args[1].get('data');
  if (object.type.name === 'ArrowStringArray') return object.get('_pa_array') ?? object.get('_data');
  if (object.type.name === 'chunked_array' && Array.isArray(object.args[0]) && object.args[0].length === 1) {
    return object.args[0][0];
  }
  // A StringArray's state is its dtype and its ndarray.
  return Array.isArray(object.state) ? object.state.find((part) => part instanceof NdArray) : undefined;
}

/** An Arrow array is (type, length, null count, offset, [validity, offsets, text], ...). */
function arrowStrings({ args, allowance }: PyObject): string[] | undefined {
  if (!Array.isArray(args[0])) return undefined;
  const [type, length, , first, buffers] = args[0];
  if (!(type instanceof PyObject && Array.isArray(buffers))) return undefined;
  const [offsets, text] = [buffers[1], buffers[2]].map(
    (buffer) => buffer instanceof PyObject && asBytes(buffer.args[0]),
  );
  const width = type.args[0] === 'large_string' ? 8 : type.args[0] === 'string' ? 4 : NaN;
  if (!(offsets instanceof Uint8Array && text instanceof Uint8Array)) return undefined;
  if (typeof length !== 'number' || typeof first !== 'number' || first < 0) return undefined;
  if (!((first + length + 1) * width <= offsets.length)) return undefined;
  const view = new DataView(offsets.buffer, offsets.byteOffset);
  const offset = (index: number) => view.getUint32((first + index) * width, true);
  return Array.from({ length }, (_, index) => {
    const bytes = text.subarray(offset(index), offset(index + 1));
    allowance.spend(bytes.length + 1);
    return new TextDecoder().decode(bytes);
  });
}

const MAX_WRAPPERS = 4;
const MAX_NAMES = 1_000_000;

/** The strings of a list, tuple, array or pandas Index that holds nothing else. */
export function textList(value: PyValue | undefined): readonly string[] | undefined {
  for (let layer = 0; layer < MAX_WRAPPERS && value instanceof PyObject; layer++) {
    if (value.type.name === '_restore_array') return arrowStrings(value);
    value = wrappedValue(value);
  }
  const mayBeText =
    value instanceof NdArray &&
    'OU'.includes(value.dtype.kind) &&
    value.shape.length === 1 &&
    value.length <= MAX_NAMES;
  const items = mayBeText ? (value as NdArray).items() : value;
  return Array.isArray(items) && items.length > 0 && items.every((item) => typeof item === 'string')
    ? items
    : undefined;
}
