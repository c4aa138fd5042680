import { compareRuns } from '../../../core/history/runs';
import { attributeName } from '../../../present/groups';
import { checkChangePhrase } from '../../history/document/changes';
import type { Finding, Rule } from './finding';

const DETAILS = {
  better: 'The gap has narrowed by more than chance.',
  worse: 'The gap has widened by more than chance.',
  unclear: 'A change of this size may be chance.',
};

/** Each attribute's leading figure, against that of the model before. */
export const sinceTraining: Rule = ({ fit, history = [] }) => {
  const changes =
    history.length < 2 ? [] : compareRuns(history[history.length - 2], history[history.length - 1]);
  return changes
    .filter(({ columns }, at) => columns.length === 1 && changes[at - 1]?.columns !== columns)
    .map((change, at): Finding => ({
      rule: 'since-training',
      subject: attributeName(change.columns),
      severity: change.trend === 'worse' ? 'warning' : 'note',
      title: `${checkChangePhrase(change)} since the last training`,
      detail: DETAILS[change.trend],
      span: fit.span,
      place: { view: 'runs' },
      rank: change.trend !== 'unclear' ? 10.5 : at === 0 ? 12 : 57,
    }));
};
