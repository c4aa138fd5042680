import { toolbar } from '../../ui/dom';
import { MOST_SWEPT_GROUPS } from '../../../src/core/fairness/sweep';
import { criteriaDocument } from '../../../src/features/fairness/document/criteria';
import { impactDocument } from '../../../src/features/fairness/document/impact';
import { overviewDocument } from '../../../src/features/fairness/document/overview';
import { performanceDocument } from '../../../src/features/fairness/document/performance';
import { causesDocument } from '../../../src/features/proxies/document/gaps';
import { byAttribute } from '../../../src/present/groups';
import { dropdown } from '../../ui/controls';
import { control, render } from '../../ui/document';
import { slot } from '../../ui/loading';
import { showing, type View } from '../view';

export const fairness: View = (view) =>
  showing(view, async (task) => criteriaDocument(await view.call('audit', {}, task)));

export const overview: View = (view) =>
  showing(view, async (task) => {
    const result = await view.call('audit', {}, task);
    const { medium } = view.subject;
    const causes = () => showing(view, async (own) => causesDocument(await view.call('proxies', {}, own)));
    return overviewDocument(result, {
      hasMistakes: Boolean(medium && result.context.label),
      causes: !result.context.kind && !medium && control(causes()),
    });
  });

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

export const impact: View = (view) => {
  const { element, fill } = slot(view.life);
  const show = (excludeSmall: boolean) =>
    fill(async (task) => render(impactDocument(await view.call('impact', { excludeSmall }, task)), view));
  show(false);
  const choices = ['Marked, and compared', 'Left out of the ratios'];
  return [toolbar(dropdown('Categories under 2%', choices, 0, (at) => show(at === 1))), element];
};
