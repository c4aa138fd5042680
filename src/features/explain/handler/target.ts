import { takeRows } from '../../../core/table/table';
import { figure } from '../../../present/format';
import type { OpenAudit } from '../../../engine/open/audit';
import { className } from '../../../engine/open/classes';
import { asExplained } from './explained-rows';

/** What a no and a yes are called. `index` is the class that is set against the rest, of many. */
export async function decisionNames(audit: OpenAudit, index = 0): Promise<[no: string, yes: string]> {
  const [{ model }, names, { threshold }] = [await audit.model(), await audit.classes(), await audit.rule()];
  if (model.task === 'regression')
    return threshold === undefined
      ? ['below the cut-off', 'at or above the cut-off']
      : [`below ${figure(threshold)}`, `${figure(threshold)} or more`];
  const { output } = await audit.positive();
  const yes = model.task === 'binary' ? +!output?.reversed : (output?.index ?? index);
  if (names.classes[yes] === undefined) {
    const { adverse, standing } = await audit.direction();
    return standing === 'unknown'
      ? ['no', 'yes']
      : adverse
        ? ['cleared', 'flagged']
        : ['rejected', 'selected'];
  }
  const hasOpposite = model.task === 'binary' && names.classes[1 - yes] !== undefined;
  const opposite = `${names.label ?? 'class'} ≠ ${names.classes[yes]}`;
  return [hasOpposite ? className(names, 1 - yes) : opposite, className(names, yes)];
}

/** The model output to explain, and its name. For many classes: the positive one, or else `row`'s likeliest. */
export async function explainedOutput(audit: OpenAudit, row: number) {
  const { model, rows, target, inverse } = await audit.model();
  if (model.task === 'regression')
    return { index: 0, target: (inverse ? undefined : target) ?? audit.settings.label ?? 'the prediction' };
  const names = await audit.classes();
  if (model.task === 'binary') return { index: 0, target: className(names, 1) };
  const likeliest = async () => {
    const scores = await model.predict(takeRows(await asExplained(audit, rows), [row]), audit.request.job);
    return scores.indexOf(Math.max(...scores));
  };
  const index = (await audit.positive()).output?.index ?? (await likeliest());
  return { index, target: className(names, index) };
}
