import type { UtilityMetric } from '../../../core/mitigate/utility';
import type { OpenAudit } from '../../../engine/open/audit';
import { cellsOf } from '../../../engine/workspace/project-files';

/** Scripts print accuracy beside what they care about, so it comes last. */
const NAMES: readonly [UtilityMetric, RegExp][] = [
  ['auc', /^(roc_auc|average_precision)/],
  ['f1', /^(f1|fbeta)/],
  ['balanced-accuracy', /^balanced_accuracy/],
  ['recall', /^recall/],
  ['precision', /^precision(_score)?$/],
  ['accuracy', /^(accuracy|score(_fairly)?$)/],
];

const firstOf = (names: readonly string[]) =>
  NAMES.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];

/** The metric that the script tunes for or, failing that, the most telling one that it works out. */
export async function scriptMetric({
  settings: { script, training },
  request,
}: OpenAudit): Promise<UtilityMetric | undefined> {
  const tuned = firstOf([training?.learner?.search?.scoring ?? '']);
  if (tuned !== undefined || script === undefined) return tuned;
  const { Outline } = await import('../../../script/mitigation/outline');
  const names = new Outline(await cellsOf(script, request)).nodes.flatMap(({ node }) =>
    node.type === 'call' && 'name' in node.callee && /score(_fairly)?$/.test(node.callee.name)
      ? node.callee.name
      : [],
  );
  return firstOf(names);
}
