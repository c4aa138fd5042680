import { InputError, quoteList } from '../../../core/errors';
import { oneHotMap } from '../../../core/model/cell-maps';
import { binOf } from '../../../core/stats/quantiles';
import { cellNumber, isMissing } from '../../../core/table/cells';
import type { Cell } from '../../../core/table/table';
import { corrupt } from '../../pickle/limits';
import { Dtype } from '../../pickle/ndarray';
import { asArray, asNumber, PyName, type PyObject } from '../../pickle/values';
import {
  checkWidth,
  computed,
  describeLane,
  eachLane,
  expecting,
  laneAt,
  mapped,
  type Frame,
  type Lane,
  type TransformerReader,
} from '../frame';
import { asCell } from '../objects';

const UNKNOWN = -1;

interface CodedColumn {
  /** Gives the index into `categories`, or UNKNOWN. */
  readonly lane: Lane;
  readonly categories: readonly Cell[];
  /** Each category's code once the infrequent ones are merged into the last; absent when none are. */
  readonly merged?: Float64Array;
}

export function coded(
  encoder: PyObject,
  lane: Lane,
  categories: readonly Cell[],
  refusesUnknown: boolean,
): Lane {
  const codes = new Map(categories.map((category, code) => [category, code]));
  return mapped(expecting(lane, { type: 'category', categories }), (cell) => {
    // Where two steps read one column, it may arrive as text for this one's numbers.
    const code = codes.get(cell) ?? (typeof cell === 'string' ? codeOfNumber(codes, cell) : undefined);
    if (code !== undefined || !refusesUnknown) return code ?? UNKNOWN;
    const value = isMissing(cell) ? 'a missing value' : `"${cell}"`;
    throw new InputError(
      `${describeLane(lane)} has ${value}, which the model's ${encoder.type.name} refuses. It knows ${quoteList(categories)}.`,
    );
  });
}

function codedColumns(encoder: PyObject, frame: Frame): CodedColumn[] {
  const refusesUnknown = encoder.get('handle_unknown') === 'error';
  const mappings = encoder.get('_infrequent_enabled') ? encoder.list('_default_to_infrequent_mappings') : [];
  return encoder.list('categories_').map((known, column) => {
    const categories = asArray(known).items().map(asCell);
    return {
      lane: coded(encoder, laneAt(frame, column), categories, refusesUnknown),
      categories,
      merged: mappings[column] ? asArray(mappings[column]).numbers() : undefined,
    };
  });
}

export function labelEncoded(encoder: PyObject, lane: Lane): Lane {
  const categories = encoder.list('classes_').map(asCell);
  // The usual `astype(str)` before fitting spells a gap so.
  const spelled = categories.includes('nan')
    ? mapped(lane, (cell) => (isMissing(cell) ? 'nan' : cell))
    : lane;
  return coded(encoder, spelled, categories, true);
}

function codeOfNumber(codes: Map<Cell, number>, text: string): number | undefined {
  const number = cellNumber(text);
  return number === undefined || Number.isNaN(number) ? undefined : codes.get(number);
}

/** A lane that looks each code up in `values`. */
export const lookedUp = (lane: Lane, values: ArrayLike<number>, unknown: number) =>
  mapped(lane, (code) => (code === UNKNOWN ? unknown : values[code as number]));

function givesFloat32(encoder: PyObject): boolean {
  const type = encoder.get('dtype');
  return type instanceof Dtype
    ? type.kind === 'f' && type.size === 4
    : (type instanceof PyName ? type.name : type) === 'float32';
}

export const readOneHotEncoder: TransformerReader = (encoder, frame) => {
  const dropAttribute = ['_drop_idx_after_grouping', 'drop_idx_'].find((attribute) => encoder.get(attribute));
  const dropped = dropAttribute ? encoder.list(dropAttribute) : [];
  const unknownIsInfrequent = encoder.get('handle_unknown') !== 'ignore';
  let width = 0;
  const lanes = codedColumns(encoder, frame).flatMap(({ lane, categories, merged }, column) => {
    const infrequent = merged ? merged.reduce((most, code) => Math.max(most, code), 0) : UNKNOWN;
    const labels = merged
      ? [...categories.filter((_, code) => merged[code] < infrequent), 'infrequent_sklearn']
      : categories;
    checkWidth((width += labels.length));
    const grouped = merged ? lookedUp(lane, merged, unknownIsInfrequent ? infrequent : UNKNOWN) : lane;
    return labels
      .map((label, hot) => ({
        ...grouped,
        map: oneHotMap({ code: grouped.map!, hot }),
        isFloat32: givesFloat32(encoder),
        name: lane.name && `${lane.name}_${isMissing(label) ? 'nan' : label}`,
      }))
      .filter((_, hot) => hot !== dropped[column]);
  });
  return { ...frame, lanes, sparse: encoder.get('sparse_output') === true };
};

export const readOrdinalEncoder: TransformerReader = (encoder, frame) => {
  const unknown = asNumber(encoder.get('unknown_value') ?? NaN);
  const missing = asNumber(encoder.get('encoded_missing_value') ?? NaN);
  const missingCodes = encoder.get('_missing_indices');
  const lanes = codedColumns(encoder, frame).map(({ lane, categories, merged }, column) => {
    const missingCode =
      missingCodes instanceof Map && (missingCodes.get(column) ?? missingCodes.get(`${column}`));
    const values = categories.map((_, code) => (code === missingCode ? missing : (merged?.[code] ?? code)));
    return { ...lookedUp(lane, values, unknown), isFloat32: givesFloat32(encoder) };
  });
  return { ...frame, lanes, sparse: false };
};

export const readTargetEncoder: TransformerReader = (encoder, frame) => {
  // For a multiclass target there is one mean, and one output column per input, for each class.
  const means = encoder.numbers('target_mean_');
  const encodings = encoder.list('encodings_');
  const columns = codedColumns(encoder, frame);
  if (encodings.length !== columns.length * means.length) throw corrupt('a TargetEncoder lacks encodings');
  checkWidth(encodings.length);
  const lanes = columns.flatMap(({ lane }, column) =>
    Array.from(means, (mean, target) =>
      lookedUp(lane, asArray(encodings[column * means.length + target]).numbers(), mean),
    ),
  );
  return { ...frame, lanes, sparse: false };
};

export const readKBinsDiscretizer: TransformerReader = (discretizer, frame) => {
  const allEdges = discretizer.list('bin_edges_');
  const binned = eachLane(frame, (lane, column) => {
    const edges = asArray(allEdges[column]).numbers();
    const inner = edges.subarray(1, -1);
    return computed(lane, (value) => {
      if (!Number.isNaN(value)) return binOf(inner, value);
      throw new InputError(
        `${describeLane(lane)} has a missing value, which the model's KBinsDiscretizer refuses.`,
      );
    });
  });
  return discretizer.get('encode') === 'ordinal'
    ? binned
    : readOneHotEncoder(discretizer.object('_encoder'), binned);
};
