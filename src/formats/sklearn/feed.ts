import { blackBoxModel, trustworthy } from '../../core/model/black-box';
import { columnMapper, inTurn } from '../../core/model/cell-maps';
import { encodeFeatures } from '../../core/model/features';
import type { Model } from '../../core/model/model';
import { withPreprocessing } from '../../core/model/preprocess';
import {
  behindStep,
  columnsFrom,
  confirmingOnly,
  type InputColumns,
  type Witness,
} from '../../core/model/witness';
import { mapColumn } from '../../core/table/build';
import type { Column, Table } from '../../core/table/table';
import { corrupt } from '../pickle/limits';
import { expecting, type Lane, type Mix } from './frame';
import { isUnused, mergeInputs, type Input } from './inputs';

const CELLS_PER_BLOCK = 1 << 18;

/** The raw inputs, with what the lanes that read them expect. */
export function describeInputs(names: readonly (string | undefined)[], lanes: readonly Lane[]): Input[] {
  const views = names.map((): Input[] => []);
  const seen = new Set<Mix['parts']>();
  const visit = ({ source, expects }: Lane): void => {
    if (typeof source === 'number') views[source].push(expects ?? { type: 'number' });
    else if (!seen.has(source.parts)) {
      seen.add(source.parts);
      source.parts.forEach(visit);
    }
  };
  lanes.forEach(visit);
  return names.map((name, input) => mergeInputs(name, views[input]));
}

/** Works out each lane when it is asked for. */
function laneColumns(lanes: readonly Lane[], inputs: InputColumns, rowCount: number): InputColumns {
  const known = new Map<Lane, Float64Array>();
  const numbersOf = (lane: Lane): Float64Array => {
    if (!known.has(lane))
      known.set(lane, encodeFeatures([{ input: 0 }], { rowCount, columns: [columnOf(lane)] })[0]);
    return known.get(lane)!;
  };
  const columnOf = ({ source, map, name = '' }: Lane, then?: Lane['map']): Column => {
    const whole = inTurn(map, then);
    if (typeof source === 'number') return inputs(source, whole);
    const column: Column = {
      kind: 'numeric',
      name,
      values: source.combine(source.parts.map(numbersOf), rowCount),
    };
    return whole ? mapColumn(column, whole) : column;
  };
  return (lane, then) => columnOf(lanes[lane], then);
}

function evaluate(lanes: readonly Lane[], { rowCount, columns }: Table): Table {
  const columnAt = laneColumns(
    lanes,
    columnsFrom((input) => columns[input], columnMapper()),
    rowCount,
  );
  return { rowCount, columns: lanes.map((_, lane) => columnAt(lane)) };
}

/** Witnesses of what is handed these lanes, as witnesses of the raw inputs. */
export function behindLanes(witnesses: readonly Witness[] | undefined, lanes: readonly Lane[]): Witness[] {
  const fed = behindStep(witnesses, (inputs, rowCount) => laneColumns(lanes, inputs, rowCount));
  // A randomised projection gives its training rows slightly other values than it gives them later.
  return (lanes.every(({ source }) => typeof source === 'number') ? fed : confirmingOnly(fed)) ?? [];
}

const UNREAD: Lane = { source: 0 };

/**
 * Feeds `lanes`, which derive from the raw inputs `names`, to a model's inputs. The model keeps its
 * structure unless a lane mixes inputs.
 */
export function feed(names: readonly (string | undefined)[], lanes: readonly Lane[], model: Model): Model {
  if (lanes.length !== model.inputs.length || names.length === 0) {
    throw corrupt(`a step gives ${lanes.length} columns to one that takes ${model.inputs.length}`);
  }
  const fed = model.inputs.map((input, at) => (isUnused(input) ? UNREAD : expecting(lanes[at], input)));
  const inputs = describeInputs(
    names,
    fed.filter((lane) => lane !== UNREAD),
  );
  if (fed.every((lane): lane is Lane & { source: number } => typeof lane.source === 'number')) {
    return withPreprocessing(
      model,
      inputs,
      fed.map(({ source, map }) => ({ input: source, map })),
    );
  }
  const blockRows = Math.ceil(CELLS_PER_BLOCK / fed.length);
  return blackBoxModel(
    { ...model, inputs, witnesses: behindLanes(model.witnesses, fed) },
    blockRows,
    (block) => trustworthy(model).predict(evaluate(fed, block)),
  );
}
