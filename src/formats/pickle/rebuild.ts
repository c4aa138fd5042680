// What pickle's calls stand for. Plain data and numpy arrays are rebuilt; the rest stays a record.
import { corrupt, type Allowance } from './limits';
import { Dtype, isPlainScalar, NdArray, type ArrayLayout } from './ndarray';
import { asData, asDict, asList, asNumber, asText, PyName, PyObject, type PyValue } from './values';

function asDtype(value: PyValue | undefined): Dtype {
  if (value instanceof Dtype) return value;
  throw corrupt('an array has no type');
}

export function layoutOf(
  dtype: PyValue | undefined,
  shape: PyValue | undefined,
  fortranOrder: boolean,
): ArrayLayout {
  return { dtype: asDtype(dtype), shape: asList(shape).slice(0, 100).map(asNumber), fortranOrder };
}

/** Undefined leaves the call as a record. */
function rebuildData(kind: string, args: readonly PyValue[], allowance: Allowance): PyValue | undefined {
  switch (kind.replace(/^__builtin__\./, 'builtins.')) {
    case 'numpy.dtype':
      return new Dtype(asText(args[0]));
    case 'numpy._convert_to_stringdtype_kwargs':
      return new Dtype('O');
    case 'numpy._ufunc_reconstruct':
      return new PyName(asText(args[0]), asText(args[1]));
    case 'numpy._reconstruct':
      return new NdArray(allowance);
    case 'numpy._frombuffer':
      if (args[3] !== 'C' && args[3] !== 'F') return undefined;
      return new NdArray(allowance).fill(layoutOf(args[1], args[2], args[3] === 'F'), asData(args[0]));
    case 'numpy.scalar':
      if (!isPlainScalar(asDtype(args[0]))) return undefined;
      return new NdArray(allowance).fill(layoutOf(args[0], [], false), asData(args[1])).items()[0];
    // Protocol 2 has no opcode for bytes, and spells them as Latin-1 text.
    case '_codecs.encode':
      allowance.spend(asText(args[0]).length);
      return Buffer.from(asText(args[0]), 'latin1');
    case 'builtins.bytes':
    case 'builtins.bytearray':
      return args.length === 0 ? new Uint8Array(0) : asData(args[0]);
    case 'builtins.set':
    case 'builtins.frozenset':
      return args[0] ?? [];
    case 'collections.OrderedDict':
    case 'collections.defaultdict':
    case 'sklearn.Bunch':
      return new Map();
    default:
      return undefined;
  }
}

/** cloudpickle saves a class from a notebook or script by value, as a call that carries its name. */
function nameOf(callee: PyValue): PyName {
  if (callee instanceof PyName) return callee;
  const isClass = callee instanceof PyObject && callee.type.name === '_make_skeleton_class';
  return new PyName('__main__', isClass ? asText(callee.args[1]) : 'an unnamed object');
}

export function rebuildCall(callee: PyValue, args: readonly PyValue[], allowance: Allowance): PyValue {
  const type = nameOf(callee);
  if (/^copy_?reg\._reconstructor$/.test(type.kind)) return new PyObject(nameOf(args[0]), [], allowance);
  if (type.kind === 'dill._load_type') return new PyName('builtins', asText(args[0]));
  if (type.kind === 'dill._create_array') {
    const array = rebuildCall(args[0], asList(args[1]), allowance);
    restoreState(array, args[2], allowance);
    return array;
  }
  return rebuildData(type.kind, args, allowance) ?? new PyObject(type, args, allowance);
}

const HAS_OBJECTS_FLAG = 1;

function restoreDtype(dtype: Dtype, state: readonly PyValue[], allowance: Allowance): void {
  const [, byteOrder, , , fields, size, , flags] = state;
  dtype.littleEndian = byteOrder !== '>';
  if (asNumber(size) >= 0) dtype.size = asNumber(size);
  if (asNumber(flags) & HAS_OBJECTS_FLAG) dtype.holdsObjects = true;
  if (fields === null) return;
  allowance.spend(asDict(fields).size);
  for (const [name, field] of asDict(fields)) {
    const [type, offset] = asList(field);
    dtype.fields.set(asText(name), { dtype: asDtype(type), offset: asNumber(offset) });
  }
}

export function restoreState(target: PyValue, state: PyValue, allowance: Allowance): void {
  if (target instanceof PyObject) target.state = state;
  else if (target instanceof Dtype) restoreDtype(target, asList(state), allowance);
  else if (target instanceof NdArray) {
    const [, shape, dtype, fortranOrder, data] = asList(state);
    target.fill(
      layoutOf(dtype, shape, fortranOrder === true),
      Array.isArray(data) ? [...data] : asData(data),
    );
    if (Array.isArray(data)) allowance.spend(data.length);
  }
}
