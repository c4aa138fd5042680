import { InputError, quoteList } from '../../core/errors';
import { likeliest, sameClass, type Outcomes } from '../../core/fairness/outcomes';
import type { Job } from '../../core/job';
import type { Model } from '../../core/model/model';
import type { Table } from '../../core/table/table';
import type { OpenAudit } from './audit';
import type { ClassNames } from './classes';
import type { Positive } from './positive';
import type { Rule } from './rule';
import { givesMargins } from './script-rule';
import { setBy } from '../../core/settings';
import { modelInputs } from './inputs';
import { modelFile, bindToData } from './model-file';

type Output = NonNullable<Positive['output']>;

/** Scores of the positive class, and what is decided. */
export interface Judgement {
  readonly scores: Float64Array;
  readonly decided: Outcomes;
}

/** Decides on rows of a model's inputs. `rowAt` says whose each is, since a rule may have a cut-off for each group. */
export type Judge = (inputs: Table, rowAt: (at: number) => number, job?: Job) => Promise<Judgement>;

/** The output that scores a class: the second of two unless another is named. Undefined for many, of which none is. */
export function outputOf(
  model: Model,
  { classes }: ClassNames,
  positive?: string | number | boolean,
): Output | undefined {
  const index = classes.findIndex(
    (name) => name !== undefined && positive !== undefined && sameClass(name, String(positive)),
  );
  if (model.task !== 'multiclass') return { index: 0, reversed: index === 0 };
  if (positive === undefined) return undefined;
  if (index < 0)
    throw new InputError(
      `The model has no class "${positive}". Its classes are ${quoteList(classes as string[])}.`,
    );
  return { index, reversed: false };
}

export function positiveScores(model: Model, values: Float64Array, output: Output | undefined): Float64Array {
  const width = model.outputCount;
  if (!output)
    throw new InputError(
      `The model has ${width} classes. Name the one to audit against the rest${setBy('positive')}.`,
    );
  if (width > 1)
    return new Float64Array(values.length / width).map((_, row) => values[row * width + output.index]);
  return output.reversed ? values.map((score) => (givesMargins(model) ? 0 : 1) - score) : values;
}

/** A row without a score, or in a group without a cut-off, gets no decision. */
export function cutScores(scores: Float64Array, { cutoffAt }: Rule, rowAt: (at: number) => number): Outcomes {
  const decided = new Int8Array(scores.length);
  for (let at = 0; at < scores.length; at++) {
    const cutoff = cutoffAt!(rowAt(at));
    decided[at] = scores[at] >= cutoff ? 1 : scores[at] < cutoff ? 0 : -1;
  }
  return decided;
}

export function whyUndecided({ kind, text }: Rule): string {
  return kind === 'unknown'
    ? `This needs decisions, and ${text}. Say from which score a decision is positive${setBy('threshold')}, or how many are selected${setBy('top')}.`
    : `This needs yes-or-no decisions, and the prediction is a quantity. Say from which value it counts as positive${setBy('threshold')}.`;
}

/** What the audit's rule makes of the model's outputs for some inputs. `index` sets one of many classes against the rest. */
export async function judgeOutputs(
  audit: OpenAudit,
  { inputs, values }: { inputs: () => Table; values: Float64Array },
  rowAt: (at: number) => number,
  index?: number,
): Promise<Judgement> {
  const [{ model }, rule, positive] = [await audit.anyModel(), await audit.rule(), await audit.positive()];
  if (rule.kind === 'none' || rule.kind === 'unknown') throw new InputError(whyUndecided(rule));
  const output = positive.output ?? (index === undefined ? undefined : { index, reversed: false });
  const scores = positiveScores(model, values, output);
  if (rule.kind === 'cutoff' && !rule.isOnModel) return { scores, decided: cutScores(scores, rule, rowAt) };
  if (model.task === 'multiclass') {
    const classes = likeliest(
      model.decidesApart ? await ownDecisions(audit, inputs()) : values,
      model.outputCount,
    );
    return { scores, decided: Int8Array.from(classes, (chosen) => +(chosen === output!.index)) };
  }
  const second =
    rule.kind === 'cutoff'
      ? cutScores(values, rule, rowAt)
      : Int8Array.from(await ownDecisions(audit, inputs()));
  return { scores, decided: output!.reversed ? second.map((each) => (each < 0 ? each : 1 - each)) : second };
}

/** Decides as the audit does, on rows that may be made up. `model` is another way to run the audit's own. */
export const judgeOf =
  (audit: OpenAudit, index?: number, model?: Model): Judge =>
  async (inputs, rowAt, job) => {
    const values = await (model ?? (await audit.anyModel()).model).predict(inputs, job);
    return judgeOutputs(audit, { inputs: () => inputs, values }, rowAt, index);
  };

/** What the model's own `predict` gives for some bound inputs: 1 for the class that it chooses, and otherwise 0. */
export async function ownDecisions(audit: OpenAudit, inputs: Table): Promise<Float64Array> {
  const loaded = await modelFile(audit, { decisions: true });
  const bound = await audit.cached(
    'deciding',
    modelInputs(audit.spec),
    async (own) => bindToData(loaded, own.spec, await own.data()).model,
  );
  return bound.predict(inputs, audit.request.job);
}
