import type { RunsByAudit } from '../../../config/runs-file';
import { compareRuns } from '../../../core/history/runs';
import { InputError, quoteList } from '../../../core/errors';
import type { Check } from '../../../core/fairness/check';
import type { Verdict } from '../../../core/fairness/gap';
import { reasonAccepted } from '../../hints/document/acceptance';
import { FACT_NAMES, missingDecisions } from '../../../present/basis';
import { withCaveats } from '../../../present/context';
import { checkSentence } from '../../fairness/document/sentences';
import { attributeName } from '../../../present/groups';
import { checkChangePhrase } from '../../history/document/changes';
import type { RuleCode } from '../../hints/document/finding';
import type { AuditResult } from '../../fairness/contract';
import type { Plan } from '../../../protocol/workspace';
import { auditKey } from '../../../runtime/ledger';
import { questionLine } from '../../../cli/basis';
import type { Invocation } from '../../../cli/command';
import { answerableChecks, gapFindings } from '../../fairness/document/findings';

export interface Outcome {
  readonly rule: RuleCode;
  readonly columns: readonly string[];
  readonly criterion: string;
  readonly verdict: Verdict;
  /** Where it is unknown which outcome is favourable. */
  readonly verdicts?: Check['verdicts'];
  /** An intersection that fails only as its parts do. It is theirs to answer for. */
  readonly explained?: boolean;
  readonly sentence: string;
  readonly accepted?: string;
}

/** The checks that the model is held to, exactly as the editor judges them. */
export function verdictsOf({ audit }: Plan, result: AuditResult): Outcome[] {
  const acceptance = (rule: RuleCode, columns: readonly string[], criterion?: Check['criterion']) => ({
    rule,
    columns,
    accepted: reasonAccepted(audit.accepted, { rule, subject: attributeName(columns), criterion }),
  });
  const gaps = result.attributes.flatMap((attribute) =>
    answerableChecks(attribute, result, audit.accepted).map((check) => ({
      ...acceptance('fairness-gap', attribute.columns, check.criterion),
      criterion: check.criterion,
      verdict: check.verdict,
      verdicts: check.verdicts,
      explained: check.explained,
      sentence: withCaveats(checkSentence(attribute, check, result), result.context),
    })),
  );
  const missing = missingDecisions(result).map(({ column, isFailure, sentence }): Outcome => ({
    ...acceptance('missing-decisions', [column]),
    criterion: 'missing-decisions',
    verdict: isFailure ? 'fail' : 'inconclusive',
    sentence,
  }));
  return [...missing, ...gaps];
}

/** What a log should show: whatever blocks or was accepted, and one line for each other attribute. */
export function tellingOutcomes(
  plan: Plan,
  result: AuditResult,
  checks: readonly Outcome[],
  failsInconclusive: boolean,
) {
  const findings = gapFindings(result, plan.audit.accepted);
  const placeOf = ({ columns }: Outcome) =>
    findings.findIndex(({ attribute }) => attribute.columns === columns);
  const speaks = (outcome: Outcome) =>
    outcome.rule !== 'fairness-gap' ||
    (!outcome.explained && outcome.verdict === 'fail') ||
    (failsInconclusive && outcome.verdict === 'inconclusive') ||
    findings[placeOf(outcome)]?.check.criterion === outcome.criterion;
  return checks.filter(speaks).sort((a, b) => placeOf(a) - placeOf(b));
}

/** How many of an audit's checks fail whichever outcome is favourable, and the questions that keep it from passing. */
export function judgeAudit(result: AuditResult, checks: readonly Outcome[], failsInconclusive: boolean) {
  const isRuleOpen = result.basis.some(({ fact, question }) => fact === 'rule' && question);
  const blocks = (verdict: Verdict) =>
    verdict === 'fail' || (verdict === 'inconclusive' && failsInconclusive && !isRuleOpen);
  const counts = (['favourable', 'adverse'] as const).map(
    (way) =>
      checks.filter(
        ({ verdict, verdicts, accepted, explained }) =>
          accepted === undefined && !explained && blocks(verdicts?.[way] ?? verdict),
      ).length,
  );
  const hangsOnDirection = counts.includes(0) && counts.some(Boolean);
  const open = result.basis
    .filter(({ fact, question }) => question && (fact !== 'favourable' || hangsOnDirection))
    .map((fact) => `${FACT_NAMES[fact.fact]}: ${fact.text}. ${questionLine(fact)}`);
  return { failures: Math.min(...counts), open };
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
