import type { Question } from '../../../src/features/causal/contract';
import { loading } from '../../ui/loading';
import type { ViewContext } from '../view';
import { render } from '../../ui/document';
import { causalDocument } from '../../../src/features/causal/document/study';

/** `onEstimated` is called once the question has proved to have an answer. */
export const results = (
  question: Question,
  call: ViewContext['call'],
  life: AbortSignal,
  onEstimated?: () => Promise<unknown>,
): HTMLElement =>
  loading(life, async (task) => {
    const method = question.controls?.length === 0 ? 'dml' : 'forest';
    const result = await call('causal', { question, method }, task);
    if ('ate' in result) await onEstimated?.();
    return render(causalDocument(result));
  });
