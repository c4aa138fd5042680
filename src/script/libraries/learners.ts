// An estimator's class and settings as plain values, from which a stand-in can be trained.
import type { Learner, Search, Setting } from '../../core/imitate/learner';
import type { Term } from '../frames/data';
import type { Call } from '../run/call';
import { allKnown, Dict, entriesOf, itemsOf, literalOf, Text, textOf, type Value } from '../run/values';
import { Estimator } from './estimators';

/** A list's items are keyed by their places. */
function settingOf(value: Value, isNested = false): Setting | undefined {
  if (value instanceof Text) return value.value;
  if (typeof value !== 'object' || value === null)
    return typeof value === 'number' && !Number.isFinite(value) ? undefined : value;
  const entries = isNested
    ? undefined
    : (entriesOf(value) ?? itemsOf(value)?.map((item, at) => [at, item] as const));
  const pairs = entries?.map(([key, item]) => [String(literalOf(key)), settingOf(item, true)] as const);
  return pairs?.every(([, item]) => item !== undefined) ? (Object.fromEntries(pairs) as Setting) : undefined;
}

/** The one setting that scripts often pass by position. */
const FIRST_SETTINGS: readonly [RegExp, string][] = [
  [/^KNeighbors/, 'n_neighbors'],
  [/^(RandomForest|ExtraTrees)/, 'n_estimators'],
  [/^(Ridge|Lasso|ElasticNet)$/, 'alpha'],
];

export function learnerOf(name: string, { args, keywords, incomplete }: Call): Learner {
  const first = FIRST_SETTINGS.find(([names]) => names.test(name))?.[1];
  const given = [...(first && args.length > 0 ? [[first, args[0]] as const] : []), ...keywords];
  const read = given.flatMap(([key, value]) => {
    // AdaBoost's own trees.
    if (value instanceof Estimator && value.name.startsWith('DecisionTree'))
      return Object.entries(learnerOf(value.name, value.parameters).settings).filter(
        ([own]) => own !== 'random_state',
      );
    return [[key, settingOf(value)] as const];
  });
  const unread = [
    ...read.flatMap(([key, value]) => (value === undefined ? key : [])),
    ...(incomplete ? ['**'] : []),
  ];
  const settings = Object.fromEntries(read.filter(([, value]) => value !== undefined)) as Learner['settings'];
  return { name, settings, ...(unread.length > 0 && { unread }) };
}

export const isSampler = (step: Value): step is Estimator =>
  step instanceof Estimator && /Sampler$|^(\w*SMOTE\w*|ADASYN|NearMiss|TomekLinks)$/.test(step.name);

export function samplerOf(
  { name, parameters }: Estimator,
  traits: { isStep?: boolean; isFrame?: boolean },
): Learner {
  return { name, settings: { ...learnerOf(name, parameters).settings, ...traits } };
}

/** The sampler that made some rows. */
export const SAMPLED = new WeakMap<Term, Learner>();

export function samplerBehind(rows: Term | undefined): Learner | undefined {
  while (rows && !SAMPLED.has(rows)) rows = rows.args.at(0);
  return rows && SAMPLED.get(rows);
}

/** With the search that `tuner` makes of the settings of the step at `stepPath`. */
export function withSearch(learner: Learner, tuner: Call, stepPath: readonly string[] = []): Learner {
  const given = tuner.get(1, 'param_grid', 'param_distributions', 'search_spaces');
  const prefix = stepPath.map((step) => `${step}__`).join('');
  const unread = new Set(learner.unread);
  const grids = allKnown((given instanceof Dict ? [given] : itemsOf(given))?.map(entriesOf))?.map((entries) =>
    Object.fromEntries(
      entries.flatMap(([key, options]) => {
        const [name = '', values] = [textOf(key), allKnown(itemsOf(options)?.map((each) => settingOf(each)))];
        const own = name.startsWith(prefix) ? name.slice(prefix.length) : name;
        if (!values?.length) unread.add(own);
        return values?.length ? [[own, values] as const] : [];
      }),
    ),
  );
  if (!grids?.length) return { ...learner, unread: [...unread, '**'] };
  const splitter = tuner.option('cv');
  const count = (value: Value | undefined, usual: number) =>
    typeof value === 'number' && value >= 1 ? value : usual;
  const folds = splitter instanceof Estimator ? splitter.parameters : undefined;
  const seed = folds?.flag('shuffle') ? folds.option('random_state') : undefined;
  const search: Search = {
    grids,
    draws: tuner.name === 'GridSearchCV' ? undefined : count(tuner.option('n_iter'), 10),
    folds: Math.max(2, count(folds ? folds.get(0, 'n_splits') : splitter, 5)),
    seed: typeof seed === 'number' ? seed : undefined,
    scoring: tuner.text(-1, 'refit') ?? tuner.text(-1, 'scoring'),
  };
  return { ...learner, search, ...(unread.size > 0 && { unread: [...unread] }) };
}
