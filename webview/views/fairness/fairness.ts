import { toolbar } from '../../ui/dom';
import { MOST_SWEPT_GROUPS } from '../../../src/core/fairness/sweep';
import { criteriaDocument } from '../../../src/features/fairness/document/criteria';
import { impactDocument } from '../../../src/features/fairness/document/impact';
import { performanceDocument } from '../../../src/features/fairness/document/performance';
import { byAttribute } from '../../../src/present/groups';
import { dropdown } from '../../ui/controls';
import { control, render } from '../../ui/document';
import { slot } from '../../ui/loading';
import { showing, type View } from '../view';
import { onRequest } from '../../../src/present/document';

export const fairness: View = (view) =>
  showing(view, async (task) => [
    criteriaDocument(await view.call('audit', {}, task)),
    onRequest('Impact ratios, as US employment rules have them', () => control(impact(view))),
  ]);

export const performance: View = (view) =>
  showing(view, async (task) => {
    const { attributes } = await view.call('audit', {}, task);
    const offered = attributes.filter(
      ({ columns, groups }) => columns.length === 1 || groups.length <= MOST_SWEPT_GROUPS,
    );
    return byAttribute(offered, ({ columns }) =>
      control(
        showing(view, async (own) =>
          performanceDocument(await view.call('performance', { attribute: columns }, own)),
        ),
      ),
    );
  });

const impact: View = (view) => {
  const { element, fill } = slot(view.life);
  const show = (excludeSmall: boolean) =>
    fill(async (task) => render(impactDocument(await view.call('impact', { excludeSmall }, task)), view));
  show(false);
  const choices = ['Marked, and compared', 'Left out of the ratios'];
  return [toolbar(dropdown('Categories under 2%', choices, 0, (at) => show(at === 1))), element];
};
