import { InputError, quoteList } from '../../core/errors';
import {
  classesOf,
  impliedPositive,
  isYesOrNo,
  labelClasses,
  outcomesOf,
  requireClass,
  sameClass,
  trendOf,
  usualPositive,
} from '../../core/fairness/outcomes';
import { favouredOf, leaningOf } from '../../core/roles/direction';
import { isOfRun } from './observed';
import { cellAt, columnLength, type Column } from '../../core/table/table';
import type { Levels } from '../../core/table/tidy';
import type { OpenAudit } from './audit';
import { classesIn, classesOfOutputs } from './classes';
import { outputOf } from './judge';
import { isKnownFor, type Label } from './label';
import { requireNumbers } from './population';
import { holdsAmounts } from './predictions';
import { setBy, setting } from '../../core/settings';

/** The class that a positive decision stands for. */
export interface Positive {
  /** Absent for a quantity that nothing cuts, for several classes of which none is named, and where nothing names it. */
  readonly name?: string;
  /** Whether `name` is one of the label's values. */
  readonly isOfLabel?: boolean;
  /** The model output that the scores come from, and whether they run against it. */
  readonly output?: { readonly index: number; readonly reversed: boolean };
  /** The value of a column of saved decisions that counts as positive. */
  readonly decision?: string;
  /** Saved outputs run against the label's usual positive class, so the other is taken, unless the user named one. */
  readonly backwards?: 'turned' | 'stated';
}

/** Of two classes such as Accept and Reject, the one that the audit counts as positive, if their names tell. */
function positiveByName({ spec: { adverse = false } }: OpenAudit, { labels }: Levels): string | undefined {
  const favoured = favouredOf(labels);
  return favoured && labels.find((name) => (name === favoured) !== adverse);
}

/** The label's positive class, when there is no model to say which it is. */
export function positiveOfLabel(audit: OpenAudit, label: Label, scores?: ArrayLike<number>): string {
  const classes = labelClasses(label.column);
  const { positive } = audit.spec;
  if (positive !== undefined) return requireClass(label.name, classes, String(positive));
  return (
    classesOfOutputs(undefined, label, classes)?.filter((_, __, all) => all.length === 2)[1] ??
    (scores ? undefined : positiveByName(audit, classes)) ??
    impliedPositive(label.name, classes, scores)
  );
}

/** For saved outputs, where `column` holds `scores`, which are higher for a positive decision. */
function alongScores(audit: OpenAudit, label: Label, column: Column, scores: Float64Array): Positive {
  const name = positiveOfLabel(audit, label, scores);
  const classes = labelClasses(label.column);
  const trend = trendOf(scores, outcomesOf(classes, name));
  // Where only the approved have a label, nothing but the names tells that "approved" runs against "defaulted".
  const isNamedAgainst =
    usualPositive(classes) === name && leaningOf(column.name) * leaningOf(label.name) < 0;
  if (classes.labels.length > 2 || !(trend < 0 || (trend === 0 && isNamedAgainst)))
    return { name, isOfLabel: true };
  if (audit.spec.positive !== undefined)
    return { name, isOfLabel: true, backwards: trend < 0 ? 'stated' : undefined };
  return { name: classes.labels.find((other) => other !== name), isOfLabel: true, backwards: 'turned' };
}

function ofSavedDecisions(audit: OpenAudit, column: Column, label: Label | undefined): Positive {
  const predicted = classesOf(column, 'The prediction');
  const stated = audit.spec.positive?.toString();
  const isFlag = predicted.labels.every(isYesOrNo);
  const flag = isFlag ? '1' : positiveByName(audit, predicted);
  if (!label) {
    if (stated === undefined && flag === undefined && predicted.labels.length < 2)
      throw new InputError(
        `"${column.name}" has only the value ${quoteList(predicted.labels)}. Say which value is positive${setBy('positive')}.`,
      );
    const decision =
      stated === undefined
        ? (flag ?? impliedPositive(column.name, predicted))
        : requireClass(column.name, predicted, stated);
    return { decision, name: predicted.labels.find((value) => sameClass(value, decision)) };
  }
  const { labels } = labelClasses(label.column);
  const isInLabelsWords = predicted.labels.every((value) => labels.some((name) => sameClass(name, value)));
  if (!isInLabelsWords && flag === undefined)
    throw new InputError(
      `The predictions in "${column.name}" (${quoteList(predicted.labels)}) are not values of the label "${label.name}" (${quoteList(labels)}). If they are scores, use ${setting('score')}.`,
    );
  const along = (decision: string) => {
    const flags = Float64Array.from(outcomesOf(predicted, decision), (each) => (each < 0 ? NaN : each));
    return { ...alongScores(audit, label, column, flags), decision };
  };
  if (!isInLabelsWords) {
    const first = along(flag!);
    // Decisions in words name their own direction, so the label can keep its usual positive class.
    const canTurn = !isFlag && audit.spec.adverse === undefined && first.backwards !== undefined;
    return canTurn ? along(predicted.labels.find((value) => value !== flag)!) : first;
  }
  // A 1 need not mean the same in both columns.
  const flagged = isFlag ? along('1') : undefined;
  if (
    flagged?.backwards === 'turned' ||
    (flagged && stated !== undefined && !flagged.backwards && !sameClass(stated, '1'))
  )
    return flagged;
  const name = positiveOfLabel(audit, label);
  return {
    name,
    isOfLabel: true,
    decision: name,
    backwards: sameClass(name, '1') ? flagged?.backwards : undefined,
  };
}

/** The run has shown which class its scores rise with. */
function ofRun({ spec: { positive } }: OpenAudit, second: string, label: Label | undefined): Positive {
  const known = label && labelClasses(label.column).labels.find((name) => sameClass(name, second));
  if (label && known === undefined)
    throw new InputError(`The run predicts "${second}", which is no value of the label "${label.name}".`);
  if (positive !== undefined && !sameClass(String(positive), second))
    throw new InputError(
      `The run's scores predict "${second}", not "${positive}"${setBy('positive')}. To say that this is a harm, use ${setting('adverse')}.`,
    );
  return { name: known ?? second, decision: second, isOfLabel: label !== undefined };
}

async function ofModel(audit: OpenAudit, label: Label | undefined): Promise<Positive> {
  const { model } = await audit.anyModel();
  const stated = audit.spec.positive?.toString();
  const values = classesIn(label);
  if (model.task === 'regression') {
    const { threshold, kind } = await audit.rule();
    if (kind !== 'cutoff') return {};
    const output = { index: 0, reversed: false };
    // A cut-off on a network's logits is no cut-off on a label of two classes.
    if (!label || values?.labels.length !== 2)
      return {
        output,
        name: threshold === undefined ? undefined : `${Number(threshold.toPrecision(12))} or more`,
      };
    const [scores, { population }] = [await audit.scores(), await audit.sample()];
    return {
      output,
      isOfLabel: true,
      name: positiveOfLabel(
        audit,
        label.among(population),
        scores.from === 'model' ? scores.values : undefined,
      ),
    };
  }
  const names = await audit.classes();
  const isOfLabel = label !== undefined;
  if (stated === undefined)
    return model.task === 'binary'
      ? { name: names.classes[1], isOfLabel, output: outputOf(model, names) }
      : {};
  const wanted = label && values?.labels.length ? requireClass(label.name, values, stated) : stated;
  return { name: wanted, isOfLabel, output: outputOf(model, names, wanted) };
}

export async function findPositive(audit: OpenAudit): Promise<Positive> {
  const kept = await audit.label();
  if (audit.hasModel) return ofModel(audit, kept);
  if ((audit.spec.score ?? audit.spec.prediction) === undefined) {
    const count = classesIn(kept)?.labels.length;
    return kept && (count === 2 || audit.spec.positive !== undefined)
      ? { name: positiveOfLabel(audit, kept), isOfLabel: true }
      : {};
  }
  const [saved, { population }, rule] = [await audit.scores(), await audit.sample(), await audit.rule()];
  if (saved.from === 'model' || rule.kind === 'none') return {};
  const audited = kept?.among(population);
  const label = audited && isKnownFor(audited) ? audited : undefined;
  const { classes } = (isOfRun(audit.spec) && (await audit.data()).observed) || {};
  if (classes && columnLength(classes) === 2 && (saved.from === 'score' || audit.spec.positive === undefined))
    return ofRun(audit, String(cellAt(classes, 1)), label);
  if (saved.from === 'prediction') return ofSavedDecisions(audit, saved.column, label);
  if (!label) return { name: audit.spec.positive?.toString() };
  if (audit.spec.positive === undefined && holdsAmounts(label.column))
    return { name: rule.threshold === undefined ? undefined : `${rule.threshold} or more` };
  return alongScores(audit, label, saved.column, requireNumbers(saved.column, 'the score'));
}
