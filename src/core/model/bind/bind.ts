import type { Column, Table } from '../../table/table';
import type { Model, ModelInput } from '../model';
import { withPreprocessing, type Derivation } from '../preprocess';
import { cellConverter } from './cells';
import { findSources, type ColumnChoice } from './sources';

export interface Binding {
  /** Its inputs are the data's own columns. */
  readonly model: Model;
  /** Those columns, in order. */
  readonly rows: Table;
  /** Guesses and oddities that the user should hear of. */
  readonly notes: string[];
}

/** Connects a table's columns to a model's inputs, or refuses. See docs/binding.md. */
export function bindModel(model: Model, table: Table, options: ColumnChoice): Binding {
  const notes: string[] = [];
  const positionOf = new Map<Column, number>();
  const inputs: ModelInput[] = [];

  const derivations = findSources(model, table, options, notes).map(({ column, map }, i): Derivation => {
    if (!positionOf.has(column)) positionOf.set(column, positionOf.size);
    const input = positionOf.get(column)!;
    if (map) inputs[input] ??= { name: column.name, type: 'category' };
    else inputs[input] = { ...model.inputs[i], name: column.name };
    return { input, map: map ?? cellConverter(column, model.inputs[i], notes) };
  });

  const rows = { rowCount: table.rowCount, columns: [...positionOf.keys()] };
  return { model: withPreprocessing(model, inputs, derivations), rows, notes };
}
