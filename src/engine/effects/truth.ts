import { InputError, quoteList } from '../../core/errors';
import { labelClasses, sameClass } from '../../core/fairness/outcomes';
import { openDecisions } from '../open/decisions';
import { openLabel, outputNames, type Label } from '../open/label';
import { populationOf, requireNumbers } from '../open/population';
import { auditedSample } from '../open/sample';
import type { Request } from '../request';
import type { Scored } from './open-scored';

/** The score from which a binary model decides for its second class, as the audit has it. */
export async function ownThreshold({ audit, about }: Scored, request: Request): Promise<number> {
  const { threshold, output } = await openDecisions(audit, request);
  return output!.reversed ? (about.scale === 'probability' ? 1 : 0) - threshold! : threshold!;
}

function outputsOfClasses({ opened: { model } }: Scored, label: Label): Float64Array {
  const classes = labelClasses(label.column);
  const names = outputNames(model, label);
  const outputs = classes.labels.map((value) => names.findIndex((name) => sameClass(name, value)));
  if (outputs.includes(-1))
    throw new InputError(
      `The classes of "${label.name}" (${quoteList(classes.labels)}) do not match the model's ${model.outputCount}.`,
    );
  return Float64Array.from(classes.codes, (code) => outputs[code] ?? NaN);
}

async function truthOfRows(scored: Scored, label: Label, request: Request): Promise<Float64Array> {
  const { task } = scored.opened.model;
  if (task === 'regression') return requireNumbers(label.asTrained ?? label.column, 'the label');
  if (task === 'multiclass') return outputsOfClasses(scored, label);
  const { truth, output } = await openDecisions(scored.audit, request);
  return Float64Array.from(truth!, (isPositive) =>
    isPositive < 0 ? NaN : +(Boolean(isPositive) !== output!.reversed),
  );
}

/** The audited rows, and for each row of the file its true output or quantity: NaN where it has none. */
export async function openTruth(scored: Scored, request: Request) {
  const { audit, data, opened, kept } = scored;
  const sample = await auditedSample(audit, data, opened);
  const label = openLabel(audit, data, populationOf(data.table, sample.rows, audit));
  const rows = sample.rows ?? kept;
  if (!label) return { sample, rows };
  const truth = new Float64Array(data.table.rowCount).fill(NaN);
  (await truthOfRows(scored, label, request)).forEach((value, at) => (truth[rows[at]] = value));
  return { sample, rows, truth };
}
