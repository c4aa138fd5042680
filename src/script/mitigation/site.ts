import { literal } from './draft';
import { InputError } from '../../core/errors';
import { takesWeights } from '../../core/mitigate/methods';
import type { Fit } from '../analysis';
import type { Expression, Syntax } from '../syntax/ast';
import type { MethodCall, Outline } from './outline';

/** A call of the form `model.fit(X, y)`. */
export interface FitSite extends MethodCall {
  readonly features: Expression;
  readonly label: Expression;
  /** The variable that holds the model afterwards, if any does. */
  readonly model?: string;
  /** Later calls that hand rows to the model. */
  readonly uses: readonly (MethodCall & { readonly rows: Expression })[];
}

const PREDICTING = /^(predict|predict_proba|predict_log_proba|decision_function|score)$/;

export const argument = ({ args }: Syntax<'call'>, position: number, keyword: RegExp) =>
  (args.find(({ name }) => keyword.test(name ?? '')) ?? (args[position]?.name ? undefined : args[position]))
    ?.value;

/** `model.set_params(…)` is the model itself. */
const withoutSettings = (receiver: Expression): Expression =>
  receiver.type === 'call' && receiver.callee.type === 'attribute' && receiver.callee.name === 'set_params'
    ? withoutSettings(receiver.callee.owner)
    : receiver;

export function fitSiteOf(outline: Outline, { span }: Fit, isWeighed = true): FitSite {
  const at = outline.calls.findIndex(({ line, call, method }) => {
    const { cell, end } = outline.span(line, call);
    return method === 'fit' && cell === span.cell && end === span.end;
  });
  const found = outline.calls.at(at < 0 ? Infinity : at);
  const features = found && argument(found.call, 0, /^[Xx]$/);
  const label = found && argument(found.call, 1, /^[Yy]$/);
  if (!found || !features || !label)
    throw new InputError(
      'Only training of the form model.fit(X, y) can be edited. Save the option as a file instead.',
    );
  if (isWeighed && found.call.args.some(({ name = '' }) => /sample_weight$|^\*/.test(name)))
    throw new InputError('The fit may already be given sample weights, so there is no safe edit.');
  const { statement } = found.line;
  const holder =
    statement.type === 'assign' && statement.value === found.call
      ? statement.targets[0]
      : withoutSettings(found.receiver);
  const model = holder.type === 'name' ? holder.name : undefined;
  const later = outline.calls
    .slice(at + 1)
    .filter(({ receiver }) => receiver.type === 'name' && receiver.name === model);
  const refit = later.findIndex(({ method }) => method === 'fit');
  const uses = later.slice(0, refit < 0 ? undefined : refit).flatMap((use) => {
    const rows = PREDICTING.test(use.method) && argument(use.call, 0, /^[Xx]$/);
    return rows ? [{ ...use, rows }] : [];
  });
  return { ...found, features, label, model, uses };
}

/** A keyword argument for the final estimator. A pipeline wants its step's name in front. */
export function estimatorArgument({ stepPath }: Fit, name: string, value: string): string {
  if (stepPath === undefined)
    throw new InputError(
      `It is not clear which estimator should get ${name}. Save the option as a file instead.`,
    );
  const keyword = [...stepPath, name].join('__');
  return /^[a-z_]\w*$/i.test(keyword) ? `${keyword}=${value}` : `**{${literal(keyword)}: ${value}}`;
}

export function weightsArgument(fit: Fit, weights: string): string {
  const { estimator = '' } = fit;
  if (!takesWeights(estimator))
    throw new InputError(
      `${estimator} takes no sample weights. Over- or under-sampling works with any model.`,
    );
  return estimatorArgument(fit, 'sample_weight', weights);
}
