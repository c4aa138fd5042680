import { isAlarm } from '../../../core/fairness/check';
import { type RecordedRun, comparePair, type PairChange } from '../../../core/history/runs';
import { withCaveats, contextSentence } from '../../../present/context';
import { VERDICT_MARKS } from '../../../present/document';
import { whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import {
  type GapFinding,
  figureOfPair,
  gapFindings,
  acceptableOf,
  findingDetail,
} from '../../fairness/document/findings';
import { gapFigure, checkSentence } from '../../fairness/document/sentences';
import { dataSentences } from './data-findings';
import type { Rule, Finding } from './finding';

const ROUNDING = 1e-9;

/** How the gap between a finding's own two groups has changed since the model before. */
export function changeOf({ attribute, check }: GapFinding, history: readonly RecordedRun[] = []) {
  const { criterion, pair } = check;
  if (!pair || attribute.columns.length > 1 || history.length < 2) return undefined;
  const [lower, higher] = [pair.lower, pair.higher].map(({ group }) => attribute.groups[group].values[0]);
  const named = {
    column: attribute.columns[0],
    criterion,
    metric: pair.metric,
    class: pair.class,
    lower,
    higher,
  };
  const change = comparePair(history.at(-2)!, history.at(-1)!, named);
  // A stale audit is not recorded, so the last record may be of something else.
  return change && Math.abs(change.after - figureOfPair(check)!) < ROUNDING ? change : undefined;
}

/** "0.71×", or "2.1 points the other way". Undefined where it reads as it does now. */
function earlierFigure({ check }: GapFinding, change: PairChange | undefined): string | undefined {
  if (!change) return undefined;
  const before = `${gapFigure(check, change.before)}${change.before < 0 ? ' the other way' : ''}`;
  return before === gapFigure(check, change.after) ? undefined : before;
}

function briefOf(finding: GapFinding, before: string | undefined): string {
  const { attribute, check } = finding;
  const now = figureOfPair(check);
  const figures = [before, now === undefined ? undefined : gapFigure(check, now)].filter(Boolean).join(' → ');
  const mark = check.verdict === 'fail' ? '' : VERDICT_MARKS[check.verdict];
  return [attributeName(attribute.columns), figures, mark].filter(Boolean).join(' ');
}

export const fairnessGap: Rule = ({ fit, plan, audit, profile, history }) =>
  (audit ? gapFindings(audit, plan?.audit.accepted) : []).map((finding, at): Finding => {
    const { attribute, check } = finding;
    const { context, rows } = audit!;
    const change = changeOf(finding, history);
    const before = earlierFigure(finding, change);
    const hasData = profile && check.verdict === 'fail' && attribute.columns.length === 1;
    const title = `${checkSentence(attribute, check, audit!)}${before ? ` · was ${before}` : ''}`;
    return {
      ...acceptableOf(finding),
      rule: 'fairness-gap',
      severity: check.verdict !== 'fail' ? 'note' : context.preview ? 'information' : 'warning',
      title: withCaveats(title, context),
      brief: briefOf(finding, before),
      isNews: (isAlarm(check) && finding.accepted === undefined) || (change && change.trend !== 'unclear'),
      detail: [
        findingDetail(finding, audit!),
        ...(hasData ? dataSentences(profile, attribute.columns[0]) : []),
        contextSentence(context, whole(rows)),
      ]
        .filter(Boolean)
        .join(' '),
      span: fit.span,
      place: { view: 'overview', attribute: attribute.columns },
      rank: 10 + at / 100,
    };
  });
