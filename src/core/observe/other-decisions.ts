import { groupedBy } from '../maps';
import { sumOf } from '../stats/sums';
import { ranksOf } from './dependence';
import { classCodes, distinctCells, judgingOf, labelIn, taskOf } from './outputs';
import { copiedRows, eventsOf, siteKey, type FitEvent, type MetricEvent, type RunEvent } from './recording';
import { areEqual } from './row-keys';
import type { View } from './views';

/** Its rows are those of the last scoring that was measured against the same labels, or else known by the labels alone. */
function viewOfMetric(metric: MetricEvent, views: readonly View[]): View | undefined {
  const [truth, made] = [labelIn(metric.label), labelIn(metric.outputs)];
  if (!truth || !made || metric.label.rows || taskOf(truth) === 'quantity' || ranksOf(made).count < 2)
    return undefined;
  const classes = distinctCells(truth);
  const predicted = classCodes(made, classes);
  if (!predicted) return undefined;
  const [task, outputs] = [taskOf(truth), { predicted }];
  const earlier = views.filter(
    ({ inputs, event }) => event.at < metric.at && copiedRows(inputs) === metric.label.rowCount,
  );
  const isSameTruth = (view: View) =>
    view.judgings.every((each) => !each.truth || areEqual(ranksOf(each.truth).ranks, ranksOf(truth).ranks));
  const scored = earlier.findLast(isSameTruth);
  const inputs = scored?.inputs ?? metric.label;
  const fit: FitEvent = {
    ...scored?.fit,
    kind: 'fit',
    at: metric.at,
    sites: metric.sites,
    name: 'Decisions',
  };
  const event = scored ? { ...scored.event, sites: metric.sites } : fit;
  return {
    fit,
    event,
    inputs,
    task,
    classes,
    outputs,
    judgings: [judgingOf(metric, inputs, outputs, task)!],
  };
}

/** The last of a loop's models that each scored a part of just as many rows, as in cross-validation written by hand. */
function lastFoldOf(metric: MetricEvent, events: readonly RunEvent[]): FitEvent | undefined {
  const scorings = eventsOf(events, 'scoring').filter(({ at }) => at < metric.at);
  const loop = [...groupedBy(scorings, siteKey).values()].findLast(
    (folds) =>
      folds.length > 1 &&
      new Set(folds.map(({ fit }) => fit)).size === folds.length &&
      sumOf(folds.map(({ inputs }) => inputs.rowCount)) === metric.label.rowCount,
  );
  return eventsOf(events, 'fit').find(({ at }) => at === loop?.at(-1)!.fit);
}

/** Decisions that reach a metric and are no cut of one model's scores: a blend's, a rule's, an unknown library's. */
export function otherDecisions(
  events: readonly RunEvent[],
  views: readonly View[],
  isAnySeen: boolean,
): View[] {
  const judged = new Set(views.flatMap(({ judgings }) => judgings.map(({ metric }) => siteKey(metric))));
  const found: View[] = [];
  for (const [line, calls] of groupedBy(eventsOf(events, 'metric'), siteKey)) {
    const view =
      judged.has(line) || (isAnySeen && calls.length > 1) ? undefined : viewOfMetric(calls.at(-1)!, views);
    if (!view) continue;
    const isUnscored = view.inputs === calls.at(-1)!.label;
    const fold = isUnscored ? lastFoldOf(calls.at(-1)!, events) : undefined;
    if (isAnySeen && isUnscored && !fold) continue;
    if (!found.some(({ outputs }) => areEqual(outputs.predicted!, view.outputs.predicted!)))
      found.push(
        fold
          ? { ...view, fit: { ...view.fit, name: fold.name, sites: fold.sites, isOutOfFold: true } }
          : view,
      );
  }
  return found;
}
