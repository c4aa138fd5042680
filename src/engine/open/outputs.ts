import { InputError, quoteList } from '../../core/errors';
import type { Decisions } from '../../core/fairness/confusion';
import {
  classesOf,
  decide,
  impliedPositive,
  labelClasses,
  outcomesOf,
  trendOf,
  type Outcomes,
} from '../../core/fairness/outcomes';
import type { OutputContext } from '../../features/fairness/contract';
import type { OpenAudit } from './audit';
import type { Data } from './data';
import { cutScores, judgeOutputs, positiveScores, whyUndecided } from './judge';
import { isKnownFor, wordsFor, type Label } from './label';
import type { OpenModel } from './model';
import { isOfRun, refuseDoubtfulGroups } from './observed';
import { requireNumbers, type Population } from './population';
import type { Positive } from './positive';
import {
  amountsOf,
  predictionsOfModel,
  predictionsOfSaved,
  quantities,
  type Predictions,
} from './predictions';
import type { Rule } from './rule';
import { setBy, setting } from '../../core/settings';
import { estimatedName } from '../../core/roles/chances';
import { needsRecordedGroups } from '../../present/groups';

interface Source {
  readonly data: Data;
  readonly opened?: OpenModel;
  readonly population: Population;
  readonly context: OutputContext;
}

interface YesOrNo extends Decisions {
  readonly kind?: undefined;
  /** Higher means more positive. Saved decisions have none. */
  readonly scores?: Float64Array;
}

/** The audited rows and what was decided for each. Arrays run parallel to the population. */
export interface Decided extends Source, YesOrNo, Pick<Positive, 'output'> {
  readonly positive?: string;
  readonly threshold?: number;
}

/** The same for a regression or multiclass model, and for scores whose rule is unknown. */
export type Predicted = Source & Predictions;

/** Which rows have the positive class, by the label for some rows. Undefined where the label cannot say. */
export async function truthOf(audit: OpenAudit, label: Label | undefined): Promise<Outcomes | undefined> {
  if (!label || !isKnownFor(label)) return undefined;
  const { name, isOfLabel } = await audit.positive();
  if (isOfLabel) {
    const classes = labelClasses(label.column);
    return outcomesOf(classes, name ?? impliedPositive(label.name, classes));
  }
  const hasOutputs = audit.hasModel || (audit.spec.score ?? audit.spec.prediction) !== undefined;
  const threshold = hasOutputs && name !== undefined ? (await audit.rule()).threshold : undefined;
  return threshold === undefined
    ? undefined
    : decide(requireNumbers(await amountsOf(audit, label), 'the label'), threshold);
}

export async function decideRows(audit: OpenAudit): Promise<YesOrNo | Predictions> {
  const [scored, rule, { population }] = [await audit.scores(), await audit.rule(), await audit.sample()];
  const audited = (await audit.label())?.among(population);
  const label = audited && isKnownFor(audited) ? audited : undefined;
  const rowAt = (at: number) => population.rows?.[at] ?? at;
  if (scored.from !== 'model') {
    const isAmount = rule.kind === 'none' && scored.from === 'score' && isOfRun(audit.spec);
    if (isAmount || rule.kind === 'unknown')
      return quantities(requireNumbers(scored.column, 'the score'), isAmount ? label?.column : undefined);
    if (rule.kind === 'none') return predictionsOfSaved(scored.column, scored.from === 'score', label)!;
    const [{ decision }, truth] = [await audit.positive(), await truthOf(audit, label)];
    if (rule.kind === 'saved')
      return { decided: outcomesOf(classesOf(scored.column, 'The prediction'), decision!), truth };
    const scores = requireNumbers(scored.column, 'the score');
    return { scores, decided: cutScores(scores, rule, rowAt), truth };
  }
  const [{ model, rows }, { output, name }] = [await audit.anyModel(), await audit.positive()];
  const { values } = scored;
  if (rule.kind === 'unknown')
    return { kind: 'quantity', scores: output ? positiveScores(model, values, output) : values };
  if (rule.kind === 'none' || (rule.kind === 'predict' && !output))
    return predictionsOfModel(audit, values, label);
  const truth = await truthOf(audit, label);
  if (truth && (await audit.classes()).isTakenOnTrust && trendOf(values, truth) < 0)
    throw new InputError(
      `The model's scores are lower for "${name}" than for the rest, so that is not the value it predicts. Give ${setting('positive')} the other value, and ${setting('adverse')} if "${name}" is the favourable one.`,
    );
  return { ...(await judgeOutputs(audit, { inputs: () => population.takeAll(rows), values }, rowAt)), truth };
}

/** Whether each audited row lacks an output, and a label. */
export function gapsIn(outputs: YesOrNo | Predictions) {
  const [own, label] =
    outputs.kind === 'quantity'
      ? [outputs.scores, outputs.actual]
      : outputs.kind
        ? [outputs.predicted, outputs.actual]
        : [outputs.decided, outputs.truth];
  const lacks = (value: number) => (outputs.kind === 'quantity' ? Number.isNaN(value) : value < 0);
  return {
    isUndecided: (at: number) => lacks(own[at]),
    isUnlabelled: (at: number) => label !== undefined && !lacks(own[at]) && lacks(label[at]),
  };
}

async function notesOn(audit: OpenAudit, label: Label | undefined): Promise<string[]> {
  const [{ name, backwards }, direction, scored] = [
    await audit.positive(),
    await audit.direction(),
    await audit.scores(),
  ];
  const saved = audit.spec.score ?? audit.spec.prediction;
  return [
    ...((await audit.rule()).notes ?? []),
    !!audit.spec.groupChances?.length && needsRecordedGroups(estimatedName(audit.spec.groupChances)),
    ...(scored.from === 'model' ? scored.notes : []),
    backwards === 'turned' &&
      `"${saved}" ranks the label backwards: it is higher where ${label?.name} is ${name}, so that is taken as the positive class.`,
    backwards === 'stated' &&
      `"${saved}" ranks the label backwards: it is lower where ${label?.name} is ${name}. Is the other value the one that it predicts${setBy('positive')}?`,
    direction.isContradicted &&
      `You have said that a positive decision ${direction.adverse ? 'harms' : 'helps'} the person, but ${direction.evidence} sounds like a ${direction.adverse ? 'benefit' : 'harm'}. If it is one, say so (${direction.adverse ? `${setting('favourable')}` : `${setting('adverse')}`}).`,
  ].filter((note) => note !== false && note !== undefined);
}

export async function describeOutputs(
  audit: OpenAudit,
  outputs: YesOrNo | Predictions,
): Promise<Decided | Predicted> {
  const [data, sample, label] = [await audit.data(), await audit.sample(), await audit.label()];
  const [rule, { name: positive, output }, direction] = [
    await audit.rule(),
    await audit.positive(),
    await audit.direction(),
  ];
  const opened = audit.hasModel ? await audit.anyModel() : undefined;
  const { population } = sample;
  const { isUndecided, isUnlabelled } = gapsIn(outputs);
  let [dropped, unlabelled] = [0, 0];
  for (let at = 0; at < population.rowCount; at++) {
    if (isUndecided(at)) dropped++;
    else if (isUnlabelled(at)) unlabelled++;
  }
  if (dropped === population.rowCount)
    throw new InputError('No row has a score or a decision, so there is nothing to audit.');
  if (data.observed) refuseDoubtfulGroups(data.observed, audit.spec);
  const { score, prediction } = audit.spec;
  const context: OutputContext = {
    subject:
      opened?.model.description ??
      (isOfRun(audit.spec) ? data.observed!.name : undefined) ??
      (score === undefined
        ? `${outputs.kind ? 'Predictions' : 'Decisions'} in "${prediction}"`
        : `Scores in "${score}"`),
    preview: opened?.standIn !== undefined,
    sample: sample.kind,
    stale: sample.stale,
    dropped,
    unlabelled,
    label: label?.name,
    positiveWords:
      label &&
      positive &&
      wordsFor(label, positive)
        ?.map((word) => `"${word}"`)
        .join(' or '),
    adverse: direction.adverse,
    direction: direction.standing,
    rule: { kind: rule.kind, standing: rule.standing, text: rule.text },
    ...(outputs.kind ? { kind: outputs.kind } : { positive, threshold: rule.threshold }),
    notes: [...data.notes, ...(opened?.notes ?? []), ...sample.notes, ...(await notesOn(audit, label))],
  };
  const { people, weights } = population;
  const source = { people, weights, data, opened, population, context };
  return outputs.kind
    ? { ...outputs, ...source }
    : { ...outputs, ...source, positive, output, threshold: rule.threshold };
}

/** Where the rule gives everyone one decision: whether that is because none of the scores reach it, or all. */
export async function sameForAll(audit: OpenAudit): Promise<'none' | 'all' | undefined> {
  const outputs = await audit.outputs();
  if (outputs.kind || !outputs.scores) return undefined;
  return !outputs.decided.includes(1) ? 'none' : !outputs.decided.includes(0) ? 'all' : undefined;
}

export function requireDecisions(outputs: Decided | Predicted, rule: Rule): Decided {
  if (!outputs.kind) return outputs;
  throw new InputError(
    outputs.kind === 'quantity'
      ? whyUndecided(rule)
      : `This needs yes-or-no decisions, and there are ${outputs.classes.length} classes: ${quoteList(outputs.classes)}. Name the one to set against the rest${setBy('positive')}.`,
  );
}
