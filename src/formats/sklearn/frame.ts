// A pipeline is read by running it on a description of its columns instead of on data.
import { InputError } from '../../core/errors';
import { inTurn } from '../../core/model/cell-maps';
import { requireNumber } from '../../core/model/features';
import type { ModelInput } from '../../core/model/model';
import type { Witness } from '../../core/model/witness';
import type { Cell } from '../../core/table/table';
import { corrupt } from '../pickle/limits';
import { asText, type PyObject } from '../pickle/values';

type InputFacts = Omit<ModelInput, 'name'>;

/** A column made from several others. */
export interface Mix {
  readonly parts: readonly Lane[];
  readonly combine: (parts: readonly Float64Array[], rowCount: number) => Float64Array;
}

/** One column somewhere along a pipeline: `map` applied to a raw input, or to a mix. */
export interface Lane {
  readonly name?: string;
  readonly source: number | Mix;
  readonly map?: (cell: Cell) => Cell;
  /** What the first step that gave the raw values a meaning expects of them. */
  readonly expects?: InputFacts;
  /** What earlier steps that only fill gaps reveal about them. */
  readonly hints?: Omit<InputFacts, 'type'>;
  /** Set where Python holds it as float32, which scalers then compute in. */
  readonly isFloat32?: boolean;
}

export interface Frame {
  readonly lanes: readonly Lane[];
  /** Python would hold these columns in a sparse matrix, whose zeros XGBoost takes for missing. */
  readonly sparse: boolean;
  /** What the steps so far recorded of their training. */
  readonly witnesses?: readonly Witness[];
  /** Set once a step gives later ones other rows or values in training than it does afterwards. */
  readonly inTraining?: (later: readonly Witness[]) => Witness[];
  /** How many steps led here. */
  readonly depth: number;
}

export type TransformerReader = (transformer: PyObject, frame: Frame) => Frame;

const MAX_COLUMNS = 200_000;
/** A lane and its closures, in values of a file's allowance. */
export const LANE_COST = 4;

export function checkWidth(width: number): number {
  if (!Number.isInteger(width) || width < 0) throw corrupt('a step has an impossible number of columns');
  if (width > MAX_COLUMNS) throw new InputError(`A step of the model has over ${MAX_COLUMNS} columns.`);
  return width;
}

/** The names, where known, of the columns that an object was fitted on. */
export function fittedColumns(object: PyObject): (string | undefined)[] {
  const width = checkWidth(object.number('n_features_in_'));
  object.allowance.spend(width * LANE_COST);
  const names = object.get('feature_names_in_') ? object.list('feature_names_in_').map(asText) : [];
  return Array.from({ length: width }, (_, column): string | undefined => names[column]);
}

export const rawFrame = (names: readonly (string | undefined)[], isFloat32?: boolean): Frame => ({
  lanes: names.map((name, source) => ({ name, source, isFloat32 })),
  sparse: false,
  depth: 0,
});

export function laneAt(frame: Frame, index: number): Lane {
  const lane = frame.lanes[index] as Lane | undefined;
  if (!lane) throw corrupt(`a step reads column ${index} of ${frame.lanes.length}`);
  return lane;
}

export function mapped(lane: Lane, map: (cell: Cell) => Cell): Lane {
  return { ...lane, map: inTurn(lane.map, map) };
}

/** Notes what a step expects, unless an earlier one has already changed the values. */
export function expecting(lane: Lane, facts: InputFacts): Lane {
  if (lane.expects) return lane;
  const { hints = {} } = lane;
  const categories = hints.categories ? facts.categories?.concat(hints.categories) : facts.categories;
  return { ...lane, expects: { ...facts, categories, trainedOn: facts.trainedOn ?? hints.trainedOn } };
}

/** A step that does arithmetic on the column. */
export const computed = (
  lane: Lane,
  compute: (value: number) => number,
  trainedOn?: InputFacts['trainedOn'],
) => mapped(expecting(lane, { type: 'number', trainedOn }), (cell) => compute(requireNumber(cell)));

export const eachLane = (frame: Frame, step: (lane: Lane, column: number) => Lane): Frame => ({
  ...frame,
  lanes: frame.lanes.map(step),
});

export const keepLanes = (frame: Frame, keep: (column: number) => boolean): Frame => ({
  ...frame,
  lanes: frame.lanes.filter((_, column) => keep(column)),
});

export const describeLane = ({ name }: Pick<Lane, 'name'>): string =>
  name === undefined ? 'A column' : `Column "${name}"`;
