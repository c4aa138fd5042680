import { InputError } from '../../../core/errors';
import { correlationRemover } from '../../../core/mitigate/decorrelate';
import { coarsened } from '../../../core/mitigate/alternatives';
import { changeText, cutoffSentence } from '../document/changes';
import type { Change, Remedy } from '../../../core/mitigate/methods';
import { resampledPeople, reweighing } from '../../../core/mitigate/rebalance';
import { seededRandom } from '../../../core/stats/random';
import { findColumn, takeRows, type Column, type Table } from '../../../core/table/table';
import { partAt, placesWhere, type Setting } from './setting';
import { trainingPlaces } from './split';

export interface RemediedData {
  readonly table: Table;
  /** How often to write each row. */
  readonly copies?: Float64Array;
  readonly notes: readonly string[];
}

const numbers = (name: string, values: Float64Array): Column => ({ kind: 'numeric', name, values });

/** The table with a new column, under a name that it does not have yet. */
function added(table: Table, wanted: string, values: Float64Array) {
  let name = wanted;
  for (let nth = 2; findColumn(table, name); nth++) name = `${wanted}_${nth}`;
  return { name, table: { ...table, columns: [...table.columns, numbers(name, values)] } };
}

const replaced = (table: Table, columns: readonly Column[]): Table => ({
  ...table,
  columns: table.columns.map((old) => columns.find(({ name }) => name === old.name) ?? old),
});

/** The data as a remedy leaves it, worked out on all the training rows, or on all rows where those are unknown. */
export function remediedData(
  setting: Setting,
  { changes, cutoff }: Remedy & { kind: 'retrain' },
  whole: Table,
): RemediedData {
  const isOfColumns = ({ kind }: Change) => kind === 'drop' || kind === 'coarsen' || kind === 'settings';
  const { table, copies, notes } = withRowsChanged(
    setting,
    changes.find((change) => !isOfColumns(change)),
    changes.reduce((sofar, change) => withColumnsChanged(setting, sofar, change), whole),
  );
  const toDo = changes.flatMap((change) =>
    change.kind === 'settings' || change.kind === 'coarsen'
      ? `For the model and new rows: ${changeText(change)}.`
      : [],
  );
  return {
    table,
    copies,
    notes: [
      ...notes,
      ...toDo,
      ...(cutoff === undefined ? [] : [cutoffSentence(setting.decided.context, cutoff)]),
    ],
  };
}

function withColumnsChanged({ decided }: Setting, table: Table, change: Change): Table {
  if (change.kind === 'drop')
    return { ...table, columns: table.columns.filter(({ name }) => !change.columns.includes(name)) };
  return change.kind === 'coarsen'
    ? replaced(table, [coarsened(findColumn(decided.data.table, change.column)!, change.step)])
    : table;
}

function withRowsChanged(setting: Setting, remedy: Change | undefined, whole: Table): RemediedData {
  const { audit, kept, truth, grouping, decided } = setting;
  // A preview's own split is not the user's, who will train on every row.
  const training = decided.data.replayed?.heldOut ? trainingPlaces(setting) : new Int32Array();
  const basis = partAt(setting, training.length > 0 ? training : placesWhere(setting, () => true));

  const table = kept.takeAll(whole);
  const ofCell = (cells: ArrayLike<number>) =>
    Float64Array.from(truth, (label, place) => (label < 0 ? NaN : cells[2 * grouping.codes[place] + label]));
  const weighted = (to: Table, factors: Float64Array) =>
    added(
      to,
      'sample_weight',
      factors.map((factor, place) => factor * (kept.mass?.[place] ?? 1)),
    );

  switch (remedy?.kind) {
    case 'reweigh': {
      const result = weighted(table, ofCell(reweighing(basis)));
      return {
        ...result,
        notes: [`Train with "${result.name}" as the sample weight, and not as a feature.`],
      };
    }
    case 'costs': {
      if (remedy.models.length > 1)
        throw new InputError(
          'A randomised mixture of models is not one training set. Choose a deterministic option.',
        );
      const gains = ofCell(remedy.models[0].gains);
      const target = added(
        table,
        'training_target',
        gains.map((gain) => (Number.isNaN(gain) ? NaN : +(gain > 0))),
      );
      const result = weighted(target.table, gains.map(Math.abs));
      const how = `Train on "${target.name}" (1 is ${decided.positive}) with "${result.name}" as the sample weight, and test on the real label. Neither is a feature.`;
      return { ...result, notes: [how] };
    }

    case 'decorrelate': {
      const remove = correlationRemover(takeRows(setting.features, basis.rows), basis);
      const { columns } = remove(kept.takeAll(setting.features), grouping.codes);
      return {
        table: replaced(
          table,
          columns.filter(({ kind }) => kind === 'numeric'),
        ),
        notes: ["New rows need the same shifts, so deciding needs each person's group."],
      };
    }
    default:
      return { table, notes: [] };
    case 'oversample':
    case 'undersample': {
      const people = resampledPeople(basis, remedy.kind, seededRandom(audit.seed));
      const rows = takeRows(whole, basis.rows);
      const notes = [
        `The file holds ${training.length > 0 ? 'the training rows alone' : 'all labelled rows'}, resampled. Test on other rows, never on a split of it.`,
      ];
      if (audit.settings.count === undefined) return { table: rows, copies: people, notes };
      return {
        table: replaced(rows, [numbers(findColumn(rows, audit.settings.count)!.name, people)]),
        notes,
      };
    }
  }
}
