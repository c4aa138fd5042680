import { likeliest } from '../../core/fairness/outcomes';
import { gapBetween, roundestIn } from '../../core/observe/outputs';
import { areEqual } from '../../core/observe/row-keys';
import { isObserved, observedFileOf } from '../../protocol/audit-files';
import type { OpenAudit } from './audit';
import { ownDecisions } from './judge';
import { observedModel, unlikeRun } from './observed';
import { requireNumbers } from './population';
import type { Rule } from './rule';
import { fixed } from './rule-text';
import { areProbabilities } from './scores';

/** The rule that gives the run's decisions, on the model's own scores. Undefined where the run does not tell. */
export async function observedRule(audit: OpenAudit): Promise<Rule | undefined> {
  const observed = await observedModel(audit);
  if (!observed) return undefined;
  const { spec } = audit;
  if (!isObserved(spec)) return observedRule(audit.onFile(observedFileOf(spec)!));
  const { task, decisions, whyUndecided } = observed;
  const [scored, model] = [await audit.scores(), audit.hasModel ? (await audit.anyModel()).model : undefined];
  // A script's rule is there only where none was seen, or to try an edit.
  if (spec.rules && model) return undefined;
  if (whyUndecided) return { kind: 'unknown', standing: 'unknown', text: whyUndecided };
  if (task === 'quantity')
    return { kind: 'none', standing: 'observed', text: 'none: the predictions are compared as they are' };
  const source = `the decisions that ${decisions?.source}`;
  if (scored.from === 'prediction') {
    const isOfSeveral = task === 'classes' && spec.positive === undefined;
    return { kind: isOfSeveral ? 'none' : 'saved', standing: 'observed', text: source };
  }
  const values = scored.from === 'model' ? scored.values : requireNumbers(scored.column, 'the score');
  const usual = model?.threshold ?? (areProbabilities(values) ? 0.5 : 0);
  if (!decisions) {
    if (spec.rules)
      return {
        kind: 'unknown',
        standing: 'unknown',
        text: 'the script cuts the scores, and no metric shows where',
      };
    return model && model.task !== 'regression'
      ? undefined
      : fixed(usual, 'guessed', ', as is usual; no decisions reach a metric');
  }
  const gap = task === 'binary' ? gapBetween(values, decisions.classes) : undefined;
  if (gap) return fixed(roundestIn(gap, usual), 'observed', `, which gives ${source}`);
  const { rows } = await audit.anyModel();
  const own = model!.decidesApart
    ? await ownDecisions(audit, (await audit.sample()).population.takeAll(rows))
    : values;
  if (!areEqual(task === 'binary' ? own : likeliest(own, model!.outputCount), decisions.classes))
    throw unlikeRun('decisions');
  return { kind: 'predict', standing: 'observed', text: `the model's own predict, which gives ${source}` };
}
