import { groupedBy } from '../maps';
import { countTo } from '../stats/indices';
import { columnOf } from '../table/build';
import type { Column } from '../table/table';
import {
  distinctCells,
  judgingOf,
  labelIn,
  outputsOf,
  taskOf,
  type Judging,
  type Outputs,
  type Task,
} from './outputs';
import { eventsOf, siteKey, type FitEvent, type Frame, type RunEvent, type ScoringEvent } from './recording';
import { haveSameRows } from './row-keys';

/** One set of rows that a model scored, with all that the run made of them. */
export interface View {
  readonly fit: FitEvent;
  readonly inputs: Frame;
  /** The last call that scored them, or else the fit. */
  readonly event: ScoringEvent | FitEvent;
  readonly task: Task;
  readonly classes?: Column;
  readonly outputs: Outputs;
  readonly judgings: readonly Judging[];
  /** The label that was handed over with the inputs, as to `score`. */
  readonly label?: Frame;
}

/** Fewer rows are an example, not an evaluation. */
const FEWEST_ROWS = 10;

/** Where no label was seen: a stand-in for one, with the values that the outputs suggest. */
function likelyLabel(event: View['event']): Column | undefined {
  const [first, ...rest] = (event.kind === 'scoring' && event.outputs?.columns) || [];
  if (!first || (rest.length === 0 && (first.kind === 'category' || !areProbabilities(first.values))))
    return first;
  return columnOf('', [...countTo(Math.max(2, rest.length + 1))]);
}

const areProbabilities = (values: Float64Array) => values.every((value) => value >= 0 && value <= 1);

function viewOf(
  fit: FitEvent,
  scorings: readonly ScoringEvent[],
  events: readonly RunEvent[],
): View | undefined {
  const event = scorings.at(-1) ?? fit;
  const inputs = event.inputs!;
  const label = scorings.findLast((each) => each.label)?.label;
  // A network scores the same rows after each epoch, and only the last counts.
  const isOutdated = ({ method, outputs }: ScoringEvent) =>
    method === 'forward' && !(outputs && haveSameRows(outputs, scorings.at(-1)!.outputs ?? outputs));
  const since = scorings.find((each) => !isOutdated(each)) ?? event;
  const metrics = eventsOf(events, 'metric').filter(
    (metric) => metric.at > since.at && metric.label.rowCount === inputs.rowCount,
  );
  const known =
    labelIn(fit.classes) ?? labelIn(fit.label ?? label ?? metrics.at(-1)?.label) ?? likelyLabel(event);
  if (!known) return undefined;
  const isClassifier = fit.classes !== undefined;
  const byLabel = taskOf(known);
  const task = isClassifier && byLabel === 'quantity' ? 'classes' : byLabel;
  const classes = task === 'quantity' ? undefined : isClassifier ? known : distinctCells(known);
  const outputs = outputsOf(scorings, task, classes);
  // A regression on a few whole numbers, such as grades.
  const isAmount = task === 'classes' && outputs.scores !== undefined;
  const own = isAmount ? { task: 'quantity' as const } : { task, classes };
  const judgings = metrics.flatMap((metric) => judgingOf(metric, inputs, outputs, own.task) ?? []);
  return { fit, inputs, event, ...own, outputs, judgings, label };
}

/**
 * Each model's views, in the order of their first scoring. Of the fits of one class on one line, as in a loop, the one
 * that scored last stands for all. Where no model scored anyone, each has the view of its training rows.
 */
export function viewsByModel(events: readonly RunEvent[]): { views: View[]; fitCount: number }[] {
  const scorings = eventsOf(events, 'scoring').filter(
    ({ inputs }) => inputs && inputs.rowCount >= FEWEST_ROWS,
  );
  const lines = groupedBy(eventsOf(events, 'fit'), (fit) => `${fit.name} ${siteKey(fit)}`);
  return [...lines.values()].flatMap((fits) => {
    const last = scorings.findLast((scoring) => fits.some(({ at }) => at === scoring.fit));
    const fit = fits.find(({ at }) => at === last?.fit) ?? fits.at(-1)!;
    const alike: ScoringEvent[][] = scorings.length === 0 && fit.inputs ? [[]] : [];
    for (const scoring of scorings.filter((each) => each.fit === fit.at))
      if (!alike.find(([first]) => haveSameRows(first.inputs, scoring.inputs))?.push(scoring))
        alike.push([scoring]);
    const views = alike.flatMap((each) => viewOf(fit, each, events) ?? []);
    return views.length > 0 ? { views, fitCount: fits.length } : [];
  });
}
