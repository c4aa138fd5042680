import type { RunsByAudit } from '../../../config/runs-file';
import { compareRuns } from '../../../core/compare/runs';
import { InputError, quoteList } from '../../../core/errors';
import { heldChecks } from '../../../core/fairness/check';
import type { Verdict } from '../../../core/fairness/gap';
import { withCaveats } from '../../../present/context';
import { checkSentence } from '../../../present/fairness';
import { attributeName } from '../../../present/groups';
import { checkChangePhrase } from '../../../present/history/changes';
import type { RuleCode } from '../../../present/rules/finding';
import type { Plan } from '../../../protocol/workspace';
import { auditKey } from '../../../runtime/ledger';
import type { Invocation } from '../../command';

export interface Outcome {
  readonly rule: RuleCode;
  readonly columns: readonly string[];
  readonly criterion: string;
  readonly verdict: Verdict;
  readonly sentence: string;
  readonly accepted?: string;
}

export const isBlocking = ({ verdict, accepted }: Outcome): boolean =>
  verdict === 'fail' && accepted === undefined;

/** The checks that the model is held to, exactly as the editor judges them. */
export async function verdictsOf({ audit }: Plan, { call }: Invocation<object>): Promise<Outcome[]> {
  const result = await call('audit', { audit });
  return result.attributes.flatMap((attribute) =>
    heldChecks(attribute).map((check) => ({
      rule: 'fairness-gap',
      columns: attribute.columns,
      criterion: check.criterion,
      verdict: check.verdict,
      sentence: withCaveats(checkSentence(attribute, check, result), result.context),
      accepted: audit.accepted?.find(
        ({ rule, subject }) => rule === 'fairness-gap' && subject === attributeName(attribute.columns),
      )?.reason,
    })),
  );
}

/** Accepting a gap does not accept its widening. A baseline that says nothing of this audit is an error, never a pass. */
export async function worseningsOf(
  plan: Plan,
  held: readonly Outcome[],
  baseline: RunsByAudit,
  isOnlyAudit: boolean,
  { call, warn }: Invocation<object>,
): Promise<Outcome[]> {
  const runs =
    baseline.get(auditKey(plan)) ??
    (isOnlyAudit && baseline.size === 1 ? [...baseline.values()][0] : undefined);
  if (!runs)
    throw new InputError(
      `The baseline has no "${auditKey(plan)}", only ${quoteList([...baseline.keys()])}. Write it again (--write-baseline).`,
    );
  const changes = compareRuns(runs[runs.length - 1], await call('describeRun', { audit: plan.audit })).filter(
    (change) => held.some(({ criterion }) => criterion === change.criterion),
  );
  if (changes.length === 0)
    throw new InputError(
      'The baseline has other attributes, criteria or another favourable outcome. Write it again (--write-baseline).',
    );
  const compared = new Set(changes.map(({ columns }) => attributeName(columns)));
  warn(
    held
      .map(({ columns }) => attributeName(columns))
      .filter((name) => !compared.has(name))
      .map((name) => `The baseline has nothing on ${name}.`),
  );
  return changes
    .filter(({ trend }) => trend === 'worse')
    .map((change) => ({
      rule: 'since-training',
      columns: change.columns,
      criterion: change.criterion,
      verdict: 'fail',
      sentence: `${checkChangePhrase(change)} · significantly worse than the baseline`,
    }));
}
