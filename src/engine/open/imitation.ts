// A stand-in that is prepared and trained as the script would do it.
import { quoteList } from '../../core/errors';
import { familyOf, imitate, type Imitation } from '../../core/imitate/imitate';
import type { Family, Learner } from '../../core/imitate/learner';
import { LIGHTGBM } from '../../core/imitate/boosters';
import type { Job } from '../../core/job';
import { buildDesign } from '../../core/learn/design';
import { gatherExamples } from '../../core/learn/training';
import type { Binding } from '../../core/model/bind/bind';

import type { ModelInput } from '../../core/model/model';
import { applyDerivations, withPreprocessing, type Derivation } from '../../core/model/preprocess';
import { bindThroughRecipe } from '../../core/prepare/bind';
import { compareCells } from '../../core/prepare/cell-functions';
import { replay, type ReplayedInput } from '../../core/prepare/replay';
import { roughly } from '../../core/prepare/roughly';
import { countTo, pick } from '../../core/stats/indices';
import { mapColumn } from '../../core/table/build';
import { cellAt, columnNames, requireColumn, takeColumnRows, type Table } from '../../core/table/table';
import { listed } from '../../present/format';
import { reasonAssumed } from '../../script/certainty';
import type { OpenAudit } from './audit';
import type { Data } from './data';
import { requireNumbers } from './population';

/** What a stand-in learns, for every row of the file. */
export interface Goal {
  /** A class's number or a quantity; NaN where unknown. */
  readonly target: Float64Array;
  /** 0 for a quantity. */
  readonly classCount: number;
  /** The rows to learn from, ascending. */
  readonly rows: Int32Array;
  readonly weights?: Float64Array;
}

/** What the script's estimator is handed of `features`. Columns whose preparation is lost come as the file has them. */
function inputsOf({ spec }: OpenAudit, data: Data, features: Table) {
  const { recipe: handed, reached = handed } =
    (data.isTrainingFile && !spec.features && spec.training?.features && spec.training) || {};
  const names = columnNames(features);
  // Unseen code is taken to leave numbers alone, but a text it must have encoded somehow.
  const replayable = features.columns.filter(
    ({ name, kind }) => kind === 'numeric' || !reasonAssumed(spec.training ?? {}, name),
  );
  const recipe =
    reached &&
    roughly(
      reached,
      replayable.map(({ name }) => name),
    );
  const replayed =
    recipe && replay(recipe, data.withIndex, data.withIndex, { ...data.proof?.reading, skipsUnseen: true });
  const isRefused = ({ name }: { name: string }) => replayed!.refusals.some((each) => each.name === name);
  const isLost = (name: string) => {
    const own = recipe?.inputs.filter(({ from }) => from.includes(name)) ?? [];
    return own.length === 0 || own.some(isRefused);
  };
  const lost = names.filter(isLost);
  const inputs: ReplayedInput[] = [
    ...(replayed?.available ?? []),
    ...lost.map((name) => ({ name, column: name })),
  ];
  return { replayed, inputs, lost };
}

/** Numbers pass through. Whatever the family cannot take, or is not prepared, is standardised or one-hot encoded. */
async function encodingOf(
  handed: Table,
  hasGaps: readonly boolean[],
  preparedCount: number,
  { takesGaps }: Family,
  job: Job,
) {
  const examples = gatherExamples(handed, { task: 'regression', target: new Float64Array(handed.rowCount) });
  const derivations: Derivation[] = [];
  for (const [input, column] of handed.columns.entries()) {
    const isFit =
      column.kind === 'numeric' && (takesGaps === true || (input < preparedCount && !hasGaps[input]));
    if (isFit) derivations.push({ input });
    else
      for (const { feature, mean, deviation } of (
        await buildDesign({ ...handed, columns: [column] }, examples, job)
      ).terms)
        derivations.push({
          input,
          map: input < preparedCount ? feature.encode : (cell) => (feature.encode!(cell) - mean) / deviation,
        });
  }
  return derivations;
}

function notesOn({ name }: Learner, { ignored, isSearchCut }: Imitation, lost: readonly string[]): string[] {
  const settings = ignored.map((each) =>
    each === '**' ? 'settings that are only known when it runs' : each,
  );
  return [
    settings.length > 0 && `The stand-in does not follow ${listed(settings)} of ${name}.`,
    isSearchCut && "The stand-in repeats only part of the script's search for settings.",
    lost.length > 0 &&
      `The stand-in prepares ${quoteList(lost, 5)} in its own way, since the script's cannot be replayed.`,
  ].filter((note) => note !== false);
}

export const isImitable = ({ spec: { training } }: OpenAudit, classCount: number): boolean =>
  training?.learner !== undefined && familyOf(training.learner, classCount) !== undefined;

const BOOSTING: Learner = { name: 'Gradient boosting', settings: {} };

export async function trainImitation(
  audit: OpenAudit,
  features: Table,
  goal: Goal,
  job: Job,
): Promise<Binding> {
  const [data, { training }, { classCount }] = [await audit.data(), audit.spec, goal];
  const learner = isImitable(audit, classCount) ? training!.learner! : BOOSTING;
  const family = familyOf(learner, classCount) ?? LIGHTGBM;
  const { replayed, inputs, lost } = inputsOf(audit, data, features);
  const isWanted = new Uint8Array(goal.target.length);
  for (const row of goal.rows) isWanted[row] = +!Number.isNaN(goal.target[row]);
  // Seeded draws pick rows by their places, so the script's order counts.
  const ordered = replayed?.trainedOn?.filter((row) => isWanted[row]);
  const rows = ordered?.length ? ordered : goal.rows.filter((row) => isWanted[row]);

  const columnsOn = (chosen: Int32Array) =>
    inputs.map(({ column, derive, map }) => {
      const own = takeColumnRows(
        derive?.(data.withIndex) ?? requireColumn(data.withIndex, column, 'a feature'),
        chosen,
      );
      return map ? mapColumn(own, map) : own;
    });
  const columns = columnsOn(rows);
  // An encoder may leave gaps only in the rows that it was not fitted on.
  const hasGaps = columnsOn(data.kept ?? countTo(data.withIndex.rowCount)).map(
    (column) => column.kind === 'numeric' && !column.values.every(Number.isFinite),
  );
  const handed = { rowCount: rows.length, columns };
  const encoding = await encodingOf(handed, hasGaps, inputs.length - lost.length, family, job);
  const own = replayed?.training(false).weights;
  const weights = goal.weights ?? (own === 'unknown' ? undefined : own);
  const sample = {
    columns: applyDerivations(encoding, handed).columns.map((column) => requireNumbers(column, 'a feature')),
    target: pick(goal.target, rows),
    weights: weights && pick(weights, rows),
    classCount,
  };
  const label = data.replayed?.label ?? requireColumn(data.table, audit.spec.label!, 'the label');
  const cells = Array.from({ length: classCount }, (_, code) => cellAt(label, goal.target.indexOf(code)));
  const coding = {
    classes: cells.map(String),
    second: +(classCount === 2 && compareCells(cells[0], cells[1]) < 0),
    isFlag: encoding.map(({ input }) => inputs[input].level !== undefined),
  };
  const imitation = await imitate(learner, family, sample, coding, job);

  const types = columns.map((column): ModelInput =>
    column.kind === 'numeric' ? { type: 'number' } : { type: 'category', categories: column.levels },
  );
  const fed = { table: data.withIndex, rows: data.kept, notes: [], refusals: [], available: inputs, inputs };
  const bound = bindThroughRecipe(withPreprocessing(imitation.model, types, encoding), data.withIndex, fed)!;
  return { ...bound, notes: [...bound.notes, ...notesOn(learner, imitation, replayed ? lost : [])] };
}
