import { takeRows } from '../../core/table/table';
import type { OpenAudit } from '../open/audit';
import { className } from '../open/classes';

/** The model output to explain, and its name. For many classes: the positive one, or else `row`'s likeliest. */
export async function explainedOutput(audit: OpenAudit, row: number) {
  const { model, rows, target, inverse } = await audit.model();
  if (model.task === 'regression')
    return { index: 0, target: (inverse ? undefined : target) ?? audit.settings.label ?? 'the prediction' };
  const names = await audit.classes();
  if (model.task === 'binary') return { index: 0, target: className(names, 1) };
  const likeliest = async () => {
    const scores = await model.predict(takeRows(rows, [row]), audit.request.job);
    return scores.indexOf(Math.max(...scores));
  };
  const index = (await audit.positive()).output?.index ?? (await likeliest());
  return { index, target: className(names, index) };
}
