import type { Learner } from './learner';

/** Whether it learns a quantity; undefined where only the label can tell. */
export function learnsQuantity({ name, settings }: Learner): boolean | undefined {
  const objective = settings.objective ?? settings.loss_function;
  if (/Classifier|Logi|Probit|SVC$|NB$/i.test(name)) return false;
  if (/Regress|SVR$|Ridge|Lasso|ElasticNet|^[OWG]LS$/i.test(name)) return true;
  return typeof objective === 'string' ? !/binary|multi|logi|logloss|entropy/i.test(objective) : undefined;
}
