import { compareRuns } from '../../../core/history/runs';
import { sameColumns } from '../../../core/fairness/groups';
import { listed } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import { gapFindings } from '../../fairness/document/findings';
import { pairNames, gapFigure } from '../../fairness/document/sentences';
import { checkChangePhrase } from '../../history/document/changes';
import { changeOf } from './fairness-gap';
import type { Rule, Finding } from './finding';

/** Gaps that are significantly wider than the model before had. Any other change is told with the gap itself. */
export const sinceTraining: Rule = ({ fit, plan, audit, history = [] }) => {
  if (!audit || history.length < 2) return [];
  const overall = compareRuns(history.at(-2)!, history.at(-1)!).filter(({ trend }) => trend === 'worse');
  return gapFindings(audit, plan?.audit.accepted).flatMap((finding): Finding[] => {
    const { attribute, check } = finding;
    const [own, name] = [changeOf(finding, history), attributeName(attribute.columns)];
    const other = overall.find(({ columns }) => sameColumns(columns, attribute.columns));
    const phrase =
      own?.trend === 'worse'
        ? `${name}: the gap between ${listed(pairNames(attribute, check.pair!))} has widened, ${gapFigure(check, own.before)} → ${gapFigure(check, own.after)},`
        : other && checkChangePhrase(other);
    if (phrase === undefined) return [];
    return [
      {
        rule: 'since-training',
        subject: name,
        severity: 'warning',
        title: `${phrase} since the last training`,
        detail: 'The gap has widened by more than chance.',
        span: fit.span,
        place: { view: 'runs' },
        // The line of gaps already shows a change in its own pair.
        rank: own?.trend === 'worse' ? 22 : 10.5,
      },
    ];
  });
};
