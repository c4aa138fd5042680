import { InputError, quoteList } from '../errors';
import type { Binding } from '../model/bind/bind';
import { cellConverter, countCells } from '../model/bind/cells';
import { matchNames } from '../model/bind/names';
import type { Model, ModelInput } from '../model/model';
import { withPreprocessing, type Derivation } from '../model/preprocess';
import { mapColumn } from '../table/build';
import { isMissing, isMissingMark } from '../table/cells';
import { requireColumn, takeColumnRows, type Column, type Table } from '../table/table';
import type { Replayed, ReplayedInput } from './replay';
import { levelName, namesLevel } from './values';
import { setBy } from '../settings';

const WAY_OUT =
  'To go on, have the script save its table after that step and read it back, then run it again: ' +
  'df.to_csv("prepared.csv", index=False); df = pd.read_csv("prepared.csv")';
const STALE = 'If the script has changed, run it again to retrain.';

/** As much of a replay as feeding a model needs. */
type Feeding = Pick<Replayed, 'table' | 'inputs' | 'available' | 'refusals' | 'notes' | 'inexact'> & {
  readonly rows?: Int32Array;
};

const isPrepared = ({ name, column, map, derive }: ReplayedInput) =>
  name !== column || map !== undefined || derive !== undefined;

function byPosition(model: Model, { inputs, refusals }: Feeding): readonly ReplayedInput[] {
  if (!inputs) {
    throw new InputError(
      refusals.length > 0
        ? `${refusals[0].message} ${WAY_OUT}`
        : `The model does not name its inputs, and we can't tell which columns the script hands it, or in what order. List them by name in the script, or name them here${setBy('features')}.`,
    );
  }
  if (inputs.length === model.inputs.length) return inputs;
  throw new InputError(
    `The script hands ${inputs.length} values to the model, but the model file takes ${model.inputs.length}. ${STALE}`,
  );
}

function byName(model: Model, replayed: Feeding): readonly ReplayedInput[] | undefined {
  const { available, refusals } = replayed;
  const names = model.inputs.map(({ name }) => name!);
  // Only its place tells apart a name that is there twice, as when a level "nan" meets `dummy_na`.
  if (replayed.inputs?.length === names.length && replayed.inputs.every(({ name }, at) => name === names[at]))
    return replayed.inputs;
  const all = new Map<string, ReplayedInput | Replayed['refusals'][number]>(
    [...refusals, ...available].map((input) => [input.name, input]),
  );
  const dummyNamed = (name: string) =>
    available.find(({ name: own, level }) => {
      const prefix = level === undefined ? undefined : own.slice(0, own.length - levelName(level).length);
      return prefix !== undefined && name.startsWith(prefix) && namesLevel(name.slice(prefix.length), level);
    });
  const found = matchNames(names, [...all.keys()]).map(({ name, column }) =>
    column === undefined
      ? (dummyNamed(name) ?? refusals.find((refusal) => name.startsWith(refusal.name)))
      : all.get(column),
  );
  const refusal = found.find((input) => input && 'message' in input) as
    Replayed['refusals'][number] | undefined;
  if (refusal) throw new InputError(`${refusal.message} ${WAY_OUT}`);
  const inputs = found as (ReplayedInput | undefined)[];
  if (inputs.every((input) => input !== undefined)) return inputs;
  // With nothing prepared, the raw columns of the same names are the right ones.
  if (refusals.length === 0 && !available.some(isPrepared)) return undefined;
  throw new InputError(
    `The model needs ${quoteList(names.filter((_, i) => !inputs[i]))}, which the script does not hand to it. ${STALE}`,
  );
}

/** A value map or encoder turns a text that it does not know into a gap. */
function noteLostLevels(column: Column, map: NonNullable<ReplayedInput['map']>, notes: string[]): void {
  if (column.kind === 'numeric') return;
  const lost = [...countCells(column).keys()].filter(
    (cell) => !isMissingMark(String(cell)) && isMissing(map(cell)),
  );
  if (lost.length > 0)
    notes.push(
      `The script's preparation turns ${quoteList(lost, 5)} in column "${column.name}" into a missing value.`,
    );
}

/**
 * Connects a model that was trained on prepared columns to the raw ones of `table`, which need not be the
 * table that was replayed. Undefined when the script prepares nothing and says nothing that the model's names do not.
 */
export function bindThroughRecipe(model: Model, table: Table, replayed: Feeding): Binding | undefined {
  // Libraries number the columns of a bare array: `f0`, `Column_0`.
  const handed = new Set([...replayed.available, ...replayed.refusals].map(({ name }) => name));
  const unnamed = model.inputs.every(
    ({ name }, i) => name === undefined || (name.endsWith(String(i)) && !handed.has(name)),
  );
  const sources = unnamed ? byPosition(model, replayed) : byName(model, replayed);
  if (!sources) return undefined;

  const notes = [...replayed.notes];
  const players = new Map<string, { input: number; column: Column }>();
  const inputs: ModelInput[] = [];
  const survivors = table === replayed.table ? replayed.rows : undefined;
  const derivations = sources.map(({ column: name, derive, map, level }, i): Derivation => {
    if (!players.has(name))
      players.set(name, {
        input: players.size,
        column: derive?.(table) ?? requireColumn(table, name, 'a model input'),
      });
    const { input, column } = players.get(name)!;
    if (map)
      inputs[input] ??= {
        name: column.name,
        type: column.kind === 'numeric' && level === undefined ? 'number' : 'category',
      };
    else inputs[input] = { ...model.inputs[i], name: column.name };
    if (level !== undefined) return { input, map };
    // Rows that the script filters out may hold values that the model cannot take.
    const used = survivors ? takeColumnRows(column, survivors) : column;
    if (map) noteLostLevels(used, map, notes);
    const convert = cellConverter(map ? mapColumn(used, map) : used, model.inputs[i], notes);
    return { input, map: map && convert ? (cell) => convert(map(cell)) : (map ?? convert) };
  });

  const rows = { rowCount: table.rowCount, columns: [...players.values()].map(({ column }) => column) };
  const structure = model.structure && { ...model.structure, inexact: replayed.inexact };
  return {
    model: withPreprocessing({ ...model, structure }, inputs, derivations),
    rows,
    notes: [...new Set(notes)],
  };
}
