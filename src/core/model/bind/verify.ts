import { InputError } from '../../errors';
import { UNWATCHED, type Job } from '../../job';
import { takeColumnRows, takeRows, type Column, type Table } from '../../table/table';
import type { Model } from '../model';
import { roundingNotes } from './rounding';
import { spreadRows, tellingRows } from './sample';
import { rangeMismatch } from './scale-ranges';
import { scoreMismatch } from './scale-scores';
import { setting } from '../../settings';

export interface VerifyOptions {
  /** The true outcomes of the same rows. They sharpen the scale check for linear models and networks. */
  readonly label?: Column;
  /** The user vouches for the data's scale. */
  readonly anyScale?: boolean;
}

const COMPARED_ROWS = 2048;
const SCALE_CHECK_ROWS = 1000;
/** The runtime sums in float32, and we in float64. */
const TOLERANCE = 2e-5;

/** The model itself where it scores these rows as its reference does, else that reference: a black box. */
async function heldToReference(model: Model, rows: Table, job: Job): Promise<Model> {
  const { reference, ...lifted } = model;
  if (!reference) return model;
  const sample = takeRows(rows, tellingRows(rows, COMPARED_ROWS));
  const expected = await reference.predict(sample, job);
  const actual = await model.predict(sample, job);
  const size =
    model.task === 'regression' ? expected.reduce((most, score) => Math.max(most, Math.abs(score)), 0) : 1;
  if (expected.every((score, i) => Math.abs(score - actual[i]) <= TOLERANCE * size)) return lifted;
  const { description } = reference;
  return {
    ...lifted,
    description,
    structure: undefined,
    predict: (table, watcher) => reference.predict(table, watcher),
  };
}

async function checkScale(model: Model, rows: Table, label: Column | undefined, job: Job): Promise<void> {
  const chosen = spreadRows(rows.rowCount, SCALE_CHECK_ROWS);
  const sample = takeRows(rows, chosen);
  const mismatch =
    rangeMismatch(model, sample) ??
    (await scoreMismatch(model, sample, label && takeColumnRows(label, chosen), job));
  if (mismatch === undefined) return;
  throw new InputError(
    `The data does not seem to be on the scale that the model was trained on. ${mismatch} Use the data as the ` +
      `model saw it, or save the scaler and the model together as one Pipeline. If the data is right, pass ${setting('anyScale')}.`,
  );
}

/**
 * The model to use on these bound rows. It refuses rows on the wrong scale, and gives up a lifted structure
 * that disagrees with its runtime. It notes scores that hang on rounding. See docs/binding.md.
 */
export async function verifiedOn(
  model: Model,
  rows: Table,
  job: Job = UNWATCHED,
  options: VerifyOptions = {},
): Promise<Model> {
  if (rows.rowCount === 0) return model;
  const quiet = { ...job, progress: () => undefined };
  const verified = await heldToReference(model, rows, quiet);
  // A structure that is slightly off still shows the ranges and weights.
  if (!options.anyScale) await checkScale(model, rows, options.label, quiet);
  const { structure } = verified;
  return structure
    ? { ...verified, notesOn: (audited, watcher) => roundingNotes(structure, audited, watcher) }
    : verified;
}
