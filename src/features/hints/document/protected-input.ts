import { protectedKindOfName } from '../../../core/roles/protected';
import { listed } from '../../../present/format';
import { reasonAssumed } from '../../../script/certainty';
import { spanOfFeature, type Evidence, type Finding, type Rule } from './finding';

/**
 * The protected columns that reach the model; null where that is unknown. Once a person has said which
 * columns are protected, only other forms of those (an age beside an age group) are added by guess.
 */
export function protectedInputs({ fit, plan }: Evidence): string[] | null {
  const stated = plan?.audit.protected ?? [];
  const statedKinds = new Set(stated.map(protectedKindOfName));
  const isProtected = (column: string) => {
    if (plan?.audit.groupChances?.includes(column)) return true;
    const kind = protectedKindOfName(column);
    if (!plan || plan.audit.guessed?.includes('protected'))
      return kind !== undefined || plan?.suspected.includes(column);
    return stated.includes(column) || (kind !== undefined && statedKinds.has(kind));
  };
  const reaching = fit.features?.filter(isProtected) ?? [];
  // That none reaches the model can be said only when every column is certain, and has a name to tell by.
  const isNameless = fit.source?.options.header === false && !fit.source.options.names && stated.length === 0;
  return reaching.length > 0 || (fit.features && fit.unknown === undefined && !isNameless) ? reaching : null;
}

export const protectedInput: Rule = (evidence) =>
  (protectedInputs(evidence) ?? []).map((column): Finding => {
    const { fit } = evidence;
    // A ColumnTransformer puts the name of its step in front.
    const carriers = (fit.inputs ?? [])
      .filter(({ from }) => from.includes(column))
      .map(({ name }) => (name.startsWith(column) ? name : name.replace(/^\w+?__/, '')));
    const isDisguised =
      carriers.length > 0 && !carriers.some((name) => name === column || name.startsWith(`${column}_`));
    const reason = reasonAssumed(fit, column);
    return {
      rule: 'protected-input',
      subject: column,
      severity: 'warning',
      title: `${column}: protected, and ${reason ? 'is assumed to reach' : 'reaches'} the model${isDisguised ? ` as ${listed(carriers.slice(0, 2))}` : ''}`,
      brief: reason ? `${column} (assumed)` : column,
      detail: `${reason ? `It is not certain: ${reason}. ` : ''}The model can treat people differently for this reason alone. Keep the column in the data for the audit, and out of the features.`,
      span: spanOfFeature(fit, column),
      feature: column,
      place: { view: 'proxies', attribute: [column] },
      rank: 15,
    };
  });
