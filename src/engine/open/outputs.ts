import { InputError, quoteList } from '../../core/errors';
import {
  classesOf,
  classKey,
  decide,
  impliedPositive,
  labelClasses,
  likeliest,
  outcomesOf,
  requireClass,
  sameClass,
  type Outcomes,
} from '../../core/fairness/outcomes';
import { meansBy } from '../../core/fairness/means';
import type { Model } from '../../core/model/model';
import type { Column } from '../../core/table/table';
import type { Levels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import { classesOfOutputs, outputNames, positiveByName, truthOf, type Label } from './label';
import { requireNumbers } from './population';

/** Whatever is audited, reduced to one yes-or-no decision per row. */
export interface Outputs {
  /** Higher means more positive. Saved decisions have none. */
  readonly scores?: Float64Array;
  readonly decided: Outcomes;
  readonly truth?: Outcomes;
  readonly positive?: string;
  readonly threshold?: number;
  /** The model output that the scores come from, and whether they run against it. */
  readonly output?: { readonly index: number; readonly reversed: boolean };
}

export const areProbabilities = (scores: Float64Array): boolean =>
  !scores.some((score) => score < 0 || score > 1);
const givenPositive = ({ positive }: Audit) => (positive === undefined ? undefined : String(positive));

export function fromScores(audit: Audit, column: Column, label?: Label): Outputs {
  const scores = requireNumbers(column, 'the score');
  if (audit.threshold === undefined && !areProbabilities(scores)) {
    throw new InputError(
      `The scores in "${column.name}" are not probabilities. Say where decisions turn positive (--threshold).`,
    );
  }
  const threshold = audit.threshold ?? 0.5;
  const truth = label && truthOf(audit, label, scores);
  const positive = truth?.positive ?? givenPositive(audit);
  return { scores, threshold, decided: decide(scores, threshold), truth: truth?.outcomes, positive };
}

export const isYesOrNo = (value: string): boolean => classKey(value) === 0 || classKey(value) === 1;

export function fromPredictions(audit: Audit, column: Column, label?: Label): Outputs {
  const predicted = classesOf(column, 'The prediction');
  const classes = label && labelClasses(label.column);
  const isInLabelsWords = predicted.labels.every((value) =>
    classes?.labels.some((name) => sameClass(name, value)),
  );
  const isFlag = predicted.labels.every(isYesOrNo);
  if (!label) {
    const given = givenPositive(audit);
    const positive =
      given !== undefined
        ? requireClass(column.name, predicted, given)
        : isFlag
          ? '1'
          : (positiveByName(audit, predicted) ?? namedPositive(column.name, predicted));
    return {
      decided: outcomesOf(predicted, positive),
      positive: predicted.labels.find((value) => sameClass(value, positive)),
    };
  }
  const flag = isFlag ? '1' : positiveByName(audit, predicted);
  if (!isInLabelsWords && flag === undefined) {
    throw new InputError(
      `The predictions in "${column.name}" (${quoteList(predicted.labels)}) are not values of the label "${label.name}" (${quoteList(classes!.labels)}). If they are scores, use --score.`,
    );
  }
  const flags = isInLabelsWords ? undefined : outcomesOf(predicted, flag!);
  const { positive, outcomes } = truthOf(
    audit,
    label,
    flags && Float64Array.from(flags, (each) => (each < 0 ? NaN : each)),
  );
  return { decided: flags ?? outcomesOf(predicted, positive), truth: outcomes, positive };
}

function namedPositive(name: string, predicted: Levels): string {
  if (predicted.labels.length >= 2) return impliedPositive(name, predicted);
  throw new InputError(
    `"${name}" has only the value ${quoteList(predicted.labels)}. Say which value is positive (--positive).`,
  );
}

export function fromModel(audit: Audit, model: Model, scores: Float64Array, label?: Label): Outputs {
  if (model.task === 'regression') return fromRegression(audit, scores, label);
  const classes = label && labelClasses(label.column);
  const named = label && classes ? classesOfOutputs(model, label, classes) : model.classes;
  const given = givenPositive(audit);
  const wanted = given !== undefined && label && classes ? requireClass(label.name, classes, given) : given;
  if (model.task === 'binary' && !named && classes && wanted !== undefined)
    refuseContraryScores(scores, classes, wanted);
  const outputs =
    model.task === 'binary'
      ? fromBinary(
          audit,
          model,
          scores,
          wanted ?? named?.[1] ?? (label && impliedPositive(label.name, classes!, scores)),
          named,
        )
      : fromMulticlass(audit, scores, outputNames(model, label), wanted);
  return { ...outputs, truth: classes && outcomesOf(classes, outputs.positive!) };
}

/** Standard errors by which scores must run the wrong way; no merely weak model does that. */
const CLEARLY_CONTRARY = 4;

/** A model that keeps no class names is taken at the user's word, unless its scores plainly say otherwise. */
function refuseContraryScores(scores: Float64Array, classes: Levels, positive: string): void {
  const [others, own] = meansBy(Int32Array.from(outcomesOf(classes, positive)), 2, scores, {});
  if (!own || !others) return;
  if (
    others.value - own.value <=
    CLEARLY_CONTRARY * Math.sqrt(own.variance / own.size + others.variance / others.size)
  )
    return;
  throw new InputError(
    `The model's scores are lower for "${positive}" than for the rest, so that is not the value it predicts. Give --positive the other value, and --adverse if "${positive}" is the favourable one.`,
  );
}

function fromBinary(
  audit: Audit,
  model: Model,
  scores: Float64Array,
  positive?: string,
  classes?: readonly string[],
): Outputs {
  const reversed = positive !== undefined && classes !== undefined && sameClass(classes[0], positive);
  const own = model.threshold ?? 0.5;
  const output = { index: 0, reversed };
  if (!reversed) {
    const threshold = audit.threshold ?? own;
    return { scores, threshold, decided: decide(scores, threshold), positive, output };
  }
  const top = areProbabilities(scores) ? 1 : 0;
  const turned = scores.map((score) => top - score);
  const decided =
    audit.threshold === undefined
      ? decide(scores, own).map((second) => 1 - second)
      : decide(turned, audit.threshold);
  return { scores: turned, threshold: audit.threshold ?? top - own, decided, positive, output };
}

/** One class against the rest. */
function fromMulticlass(
  audit: Audit,
  all: Float64Array,
  names: readonly string[],
  positive?: string,
): Outputs {
  const width = names.length;
  const index = positive === undefined ? -1 : names.findIndex((name) => sameClass(name, positive));
  if (index < 0)
    throw new InputError(
      `The model has ${width} classes: ${quoteList(names)}. Name the one to audit against the rest (--positive).`,
    );
  const scores = new Float64Array(all.length / width).map((_, row) => all[row * width + index]);
  const { threshold } = audit;
  const decided =
    threshold === undefined
      ? Int8Array.from(likeliest(all, width), (chosen) => +(chosen === index))
      : decide(scores, threshold);
  return { scores, threshold, decided, positive, output: { index, reversed: false } };
}

function fromRegression({ threshold }: Audit, scores: Float64Array, label?: Label): Outputs {
  if (threshold === undefined)
    throw new InputError(
      'This model predicts a quantity. Say from which value a prediction counts as positive (--threshold).',
    );
  const truth = label && decide(requireNumbers(label.asTrained ?? label.column, 'the label'), threshold);
  return {
    scores,
    threshold,
    decided: decide(scores, threshold),
    truth,
    positive: `${threshold} or more`,
    output: { index: 0, reversed: false },
  };
}
