import type { AttributeResult } from '../../../src/core/fairness/audit';
import {
  IDENTITY,
  identityTable,
  opposedChecks,
  tradeoffSentence,
} from '../../../src/features/fairness/document/choice';
import { adverseOf } from '../../../src/present/context';
import { capitalized } from '../../../src/present/format';
import { groupName } from '../../../src/present/groups';
import { MEASURES, rateText } from '../../../src/features/fairness/document/rates';
import type { TradeoffResult } from '../../../src/features/fairness/contract';
import { percentTick } from '../../charts/axes';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { dropdown } from '../../ui/controls';
import { aside, h, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { ViewContext } from '../view';
import { checkList } from './parts';

function bothSides(result: TradeoffResult): Child {
  const { pair, context } = result;
  const rows = (['baseRate', 'fpr', 'fnr', 'ppv'] as const).flatMap((metric) =>
    pair.groups.map(({ values, [metric]: rate }, at): Bar => ({
      name: `${MEASURES[metric].head ?? MEASURES[metric].title}: ${groupName(pair.columns, values)}`,
      ...rate,
      tone: at === 0 ? 'cool' : 'warm',
      text: rateText(rate),
    })),
  );
  return [
    h('p', {}, capitalized(tradeoffSentence(result))),
    checkList(pair, opposedChecks(pair), adverseOf(context)),
    chart(bars('Rate, with 95% interval', rows, percentTick)),
    aside(`Every confusion matrix obeys ${IDENTITY}.`),
    table(identityTable(result)),
  ];
}

/** Two groups side by side: equal errors against equal meaning. */
export function tradeoff({ columns, groups }: AttributeResult, { call, life }: ViewContext): Child {
  const names = groups.toSorted((a, b) => b.n - a.n).map(({ values }) => values.join(', '));
  const chosen = names.slice(0, 2);
  const { element, fill } = slot(life);
  const show = () =>
    fill(async (task) => bothSides(await call('tradeoff', { attribute: columns, groups: chosen }, task)));
  show();
  const pickers = ['Compare', 'with'].map((label, side) =>
    dropdown(label, names, side, (at) => {
      chosen[side] = names[at];
      show();
    }),
  );
  return [names.length > 2 && toolbar(pickers), element];
}
