import { biasViews } from './bias/all';
import { effectsViews } from './effects/all';
import { explainViews } from './explain/all';
import { fairnessViews } from './fairness/all';
import { mitigateViews } from './mitigate/all';
import { historyViews } from './history/all';
import { causalViews } from './causal/all';
import { mediaViews } from './media/all';
import { textViews } from './text/all';
import type { ListedView, Views } from './view';

/** Marks the views named, or all, as needing a model that reads a table's columns. */
const onColumns = (views: Views, names = Object.keys(views)): Views => ({
  ...views,
  ...Object.fromEntries(
    names.map((name): [string, ListedView] => [name, { ...views[name], reads: ['columns'] }]),
  ),
});

/** In the order of their tabs. */
export const VIEWS: Views = {
  ...fairnessViews,
  ...onColumns(biasViews, ['individuals', 'proxies', 'gap-waterfall', 'retraining']),
  ...mediaViews,
  ...textViews,
  ...onColumns(explainViews),
  ...onColumns(effectsViews),
  ...onColumns(mitigateViews),
  ...onColumns(historyViews, ['drift']),
  ...causalViews,
};
