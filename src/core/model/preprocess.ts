import { UNWATCHED } from '../job';
import { sliceRows, type Cell, type Table } from '../table/table';
import { columnMapper, inTurn } from './cell-maps';
import { requireNumber } from './features';
import type { Feature, Model, ModelInput } from './model';
import { structuredModel } from './structured';
import { behindStep } from './witness';

/** A value computed from one input alone: a scaled number, one column of a one-hot encoding. */
export interface Derivation {
  readonly input: number;
  /** Absent when the value passes through. */
  readonly map?: (cell: Cell) => Cell;
}

const MOST_BLOCK_ROWS = 65_536;
const MOST_BLOCK_CELLS = 2 ** 22;

export function applyDerivations(derivations: readonly Derivation[], rows: Table): Table {
  const mapped = columnMapper();
  const columns = derivations.map(({ input, map }) =>
    map ? mapped(rows.columns[input], map) : rows.columns[input],
  );
  return { rowCount: rows.rowCount, columns };
}

/**
 * Puts column-wise preparation in front of a model: `derivations[i]` feeds its input `i` from the new
 * `inputs`. Structure is kept, so explanations stay exact and speak of the new inputs.
 */
export function withPreprocessing(
  model: Model,
  inputs: readonly ModelInput[],
  derivations: readonly Derivation[],
): Model {
  const reference = model.reference && withPreprocessing(model.reference, inputs, derivations);
  const witnesses = behindStep(
    model.witnesses,
    (columns) => (at, then) => columns(derivations[at].input, inTurn(derivations[at].map, then)),
  );
  const fed = <Insides extends { features: readonly Feature[] }>(insides: Insides): Insides => ({
    ...insides,
    features: insides.features.map(({ input, encode }): Feature => {
      const { map, input: source } = derivations[input];
      return {
        input: source,
        encode: map ? (inTurn(map, encode ?? requireNumber) as Feature['encode']) : encode,
      };
    }),
  });
  if (model.structure)
    return structuredModel({ ...model, inputs, reference, witnesses, structure: fed(model.structure) });
  const blockRows = Math.min(MOST_BLOCK_ROWS, Math.ceil(MOST_BLOCK_CELLS / derivations.length));
  return {
    ...model,
    inputs,
    witnesses,
    network: model.network && fed(model.network),
    combining: model.combining && fed(model.combining),
    notesOn: model.notesOn && ((rows, job) => model.notesOn!(applyDerivations(derivations, rows), job)),
    async predict(rows, job = UNWATCHED) {
      const scores = new Float64Array(rows.rowCount * model.outputCount);
      for (let start = 0; start < rows.rowCount; start += blockRows) {
        const block = applyDerivations(derivations, sliceRows(rows, start, start + blockRows));
        const progress = (share: number) => job.progress((start + share * block.rowCount) / rows.rowCount);
        scores.set(await model.predict(block, { ...job, progress }), start * model.outputCount);
      }
      return scores;
    },
  };
}
