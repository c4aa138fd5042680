// Trains what a script would train, without Python. See docs/previews.md.
import { sameClass } from '../fairness/outcomes';
import type { Job } from '../job';
import type { Model } from '../model/model';
import { sumOf } from '../stats/sums';
import { CATBOOST, LIGHTGBM, XGBOOST } from './boosters';
import { GAUSSIAN_BAYES, NEIGHBOURS, SUPPORT_VECTORS } from './instances';
import {
  classTotals,
  Settings,
  weightsOf,
  type Family,
  type Learner,
  type Outline,
  type Sample,
} from './learner';
import {
  elasticNet,
  LEAST_SQUARES,
  LINEAR_SVC,
  LOGISTIC,
  RIDGE,
  UNPENALISED_LOGISTIC,
  WIDEST_MARGIN,
} from './linear';
import { resampled } from './resample';
import { searched } from './search';
import { ADABOOST, DECISION_TREE, FOREST, GRADIENT_BOOSTING } from './trees';

type Kind = 'classes' | 'two classes' | 'quantity';

const FAMILIES: readonly [names: RegExp, Family, only?: Kind][] = [
  [/^LogisticRegression(CV)?$/, LOGISTIC, 'classes'],
  [/^((MN)?Logit|Probit|LinearDiscriminantAnalysis)$/i, UNPENALISED_LOGISTIC, 'classes'],
  [/^LinearSVC$/, LINEAR_SVC, 'classes'],
  [/^(SGDClassifier|RidgeClassifier(CV)?|Perceptron)$/, WIDEST_MARGIN, 'classes'],
  [/^(LinearRegression|OLS|SGDRegressor)$/i, LEAST_SQUARES, 'quantity'],
  [/^(Ridge(CV)?|BayesianRidge)$/, RIDGE, 'quantity'],
  [/^Lasso$/, elasticNet(1), 'quantity'],
  [/^ElasticNet$/, elasticNet(0.5), 'quantity'],
  [/^DecisionTree/, DECISION_TREE],
  [/^(RandomForest|ExtraTrees)/, FOREST],
  [/^GradientBoosting/, GRADIENT_BOOSTING],
  [/^AdaBoostClassifier$/, ADABOOST, 'classes'],
  [/^XGB(Classifier|Regressor|oost)$/, XGBOOST],
  [/^(LGBM(Classifier|Regressor)|LightGBM|HistGradientBoosting\w+)$/, LIGHTGBM],
  [/^CatBoost/, CATBOOST],
  [/^KNeighbors(Classifier|Regressor)$/, NEIGHBOURS],
  [/^GaussianNB$/, GAUSSIAN_BAYES, 'classes'],
  [/^SVC$/, SUPPORT_VECTORS, 'two classes'],
];

export function familyOf({ name }: Learner, classCount: number): Family | undefined {
  const kinds = classCount === 0 ? ['quantity'] : classCount === 2 ? ['classes', 'two classes'] : ['classes'];
  return FAMILIES.find(([names, , only]) => names.test(name) && (!only || kinds.includes(only)))?.[1];
}

/** The script's names for the classes, by their numbers in the sample. */
export interface Coding {
  readonly classes: readonly string[];
  /** Of two, the one that the script sorts last. */
  readonly second: number;
  readonly isFlag: readonly boolean[];
}

const WEIGHING = ['class_weight', 'class_weights', 'auto_class_weights', 'is_unbalance', 'scale_pos_weight'];

/** Weights that the script works out are taken to balance the classes, as they nearly always do. */
function weighted(
  sample: Sample,
  settings: Settings,
  unread: readonly string[],
  { classes, second }: Coding,
): Sample {
  const given = settings.get(...WEIGHING);
  const isUnread = WEIGHING.some((name) => unread.includes(name));
  if (sample.classCount === 0 || !(given || isUnread) || given === 'balanced_subsample') return sample;
  const totals = classTotals(sample);
  const isRelative = unread.includes('scale_pos_weight') || given === true;
  const factors = totals.map((total, label) => {
    if (typeof given === 'number') return label === second ? given : 1;
    if (given && typeof given === 'object')
      return Number(Object.entries(given).find(([name]) => sameClass(name, classes[label]))?.[1] ?? 1);
    return isRelative ? totals[1 - second] / total : sumOf(totals) / (totals.length * total);
  });
  return { ...sample, weights: weightsOf(sample).map((weight, row) => weight * factors[sample.target[row]]) };
}

/** Settings that change nothing, or only the way to the same model. */
const IDLE =
  /^(n_jobs|nthread|num_threads|device_type|force_(row|col)_wise|thread_count|verbos\w+|silent|(random_)?seed|random_state|eval_metric|metric|objective|loss_function|num_class|use_label_encoder|tree_method|device|algorithm|leaf_size|solver|max_iter|tol|dual|multi_class|oob_score|cache_size|allow_writing_files|enable_categorical|cat_features|warm_start)$/;

/** Scores that tie at a half go to the class that the script sorts first. */
const TIE = 1e-10;

function outlineOf(name: string, { columns, classCount }: Sample, { second }: Coding): Outline {
  const shared = { description: name, inputs: columns.map(() => ({ type: 'number' as const })) };
  if (classCount === 2)
    return { ...shared, task: 'binary', outputCount: 1, threshold: 0.5 + (second ? TIE : -TIE) };
  return { ...shared, task: classCount ? 'multiclass' : 'regression', outputCount: classCount || 1 };
}

export interface Imitation {
  readonly model: Model;
  /** The learner with the settings that its search chose, for training it again. */
  readonly settled: Learner;
  /** The settings that the model does not follow. */
  readonly ignored: readonly string[];
  readonly isSearchCut: boolean;
}

export async function imitate(
  learner: Learner,
  family: Family,
  whole: Sample,
  coding: Coding,
  job: Job,
): Promise<Imitation> {
  const { name, sampler, search, unread = [] } = learner;
  const outline = outlineOf(name, whole, coding);
  const resample = (sample: Sample, own: Job) =>
    sampler && sample.classCount > 0 ? resampled(sample, sampler, coding.isFlag, own) : sample;
  // A sampler in a pipeline sees only each fold's training rows.
  const isInside = sampler?.settings.isStep === true;
  const sample = isInside ? whole : await resample(whole, job);
  let asked = new Settings({});
  const fit = async (rows: Sample, given: Learner['settings'], own: Job) => {
    asked = new Settings(given);
    const weighing = family.weighsClasses ? new Settings({}) : asked;
    return family.fit(
      weighted(isInside ? await resample(rows, own) : rows, weighing, unread, coding),
      asked,
      outline,
      own,
    );
  };
  const { settings, isWhole } = search
    ? await searched({ ...learner, search }, { sample, family, positive: coding.second, fit }, job)
    : { settings: learner.settings, isWhole: true };
  const model = await fit(sample, settings, job);
  return {
    model,
    settled: { ...learner, settings, search: undefined },
    ignored: [...asked.ignored, ...unread.filter((each) => !WEIGHING.includes(each))].filter(
      (each) => !IDLE.test(each),
    ),
    isSearchCut: !isWhole,
  };
}
