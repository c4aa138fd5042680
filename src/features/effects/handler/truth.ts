import { InputError, quoteList } from '../../../core/errors';
import { labelClasses, sameClass } from '../../../core/fairness/outcomes';
import { isKnownFor, type Label } from '../../../engine/open/label';
import { truthOf } from '../../../engine/open/outputs';
import { requireNumbers } from '../../../engine/open/population';
import { amountsOf } from '../../../engine/open/predictions';
import type { Scored } from './scored';

/** The score from which a binary model decides for its second class, where the audit's rule has one for everyone; else the model's own. */
export async function ownThreshold({ audit, opened, about }: Scored): Promise<number> {
  const [{ threshold }, { output }] = [await audit.rule(), await audit.positive()];
  if (threshold === undefined) return opened.model.threshold ?? 0.5;
  return output!.reversed ? (about.scale === 'probability' ? 1 : 0) - threshold : threshold;
}

async function outputsOfClasses({ audit, opened: { model } }: Scored, label: Label): Promise<Float64Array> {
  const classes = labelClasses(label.column);
  const names = (await audit.classes()).classes as string[];
  const outputs = classes.labels.map((value) => names.findIndex((name) => sameClass(name, value)));
  if (outputs.includes(-1))
    throw new InputError(
      `The classes of "${label.name}" (${quoteList(classes.labels)}) do not match the model's ${model.outputCount}.`,
    );
  return Float64Array.from(classes.codes, (code) => outputs[code] ?? NaN);
}

async function truthOfRows(scored: Scored, label: Label): Promise<Float64Array> {
  const { task } = scored.opened.model;
  if (task === 'regression') return requireNumbers(await amountsOf(scored.audit, label), 'the label');
  if (task === 'multiclass') return outputsOfClasses(scored, label);
  const [truth, { output }] = [await truthOf(scored.audit, label), await scored.audit.positive()];
  return Float64Array.from(truth!, (isPositive) =>
    isPositive < 0 ? NaN : +(Boolean(isPositive) !== output!.reversed),
  );
}

/** The audited rows, and for each row of the file its true output or quantity: NaN where it has none. */
export async function truthByRow(scored: Scored) {
  const { audit, data, opened, kept } = scored;
  const sample = await audit.sample();
  const label = (await audit.label())?.among(sample.population);
  const rows = sample.population.rows ?? kept;
  if (!label || !isKnownFor(label) || opened.isOnUnknownScale) return { sample, rows };
  const truth = new Float64Array(data.table.rowCount).fill(NaN);
  (await truthOfRows(scored, label)).forEach((value, at) => (truth[rows[at]] = value));
  return { sample, rows, truth };
}
