import { isAlarm } from '../../../src/core/fairness/check';
import { gapFindings, type GapFinding, acceptableOf } from '../../../src/features/fairness/document/findings';
import {
  findingLinks,
  overviewDocument,
  findingCard,
} from '../../../src/features/fairness/document/overview';
import { acceptedName } from '../../../src/features/hints/document/acceptance';
import { causesSentence } from '../../../src/features/proxies/document/gaps';
import { link } from '../../ui/controls';
import { render, control } from '../../ui/document';
import { h, setContent } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { type View, showing } from '../view';

export const overview: View = (view) =>
  showing(view, async (task) => {
    const result = await view.call('audit', {}, task);
    const { medium, accepted } = view.subject;
    const findings = gapFindings(result, accepted);
    const canTrace = !medium && result.context.kind !== 'classes';
    const causes = new Map(
      findings
        .filter(({ attribute, check }) => isAlarm(check) && !attribute.estimatedFrom)
        .map((each) => [each, h('div')]),
    );
    // One search serves every card, and the cards do not wait for it.
    const tracing = () =>
      loading(view.life, async (own) => {
        const traced = await view.call('proxies', {}, own);
        for (const [finding, element] of causes) setContent(element, render(causesSentence(traced, finding)));
        return null;
      });

    const actionsOf = (finding: GapFinding) => [
      findingLinks(finding, result, !medium).map(({ text, to, description }) =>
        link(text, () => view.go(to), description),
      ),
      medium && result.context.label && link('See the mistakes', () => view.go({ view: 'mistakes' })),
      finding.check.verdict === 'fail' &&
        finding.accepted === undefined &&
        link(
          'Accept…',
          () => view.call('acceptFinding', acceptableOf(finding)),
          `Accept ${acceptedName(acceptableOf(finding))}, with a reason`,
        ),
    ];
    return [
      overviewDocument(result, findings, (finding) => ({
        ...findingCard(finding, result, control(causes.get(finding))),
        actions: control(actionsOf(finding)),
      })),
      canTrace && causes.size > 0 && control(tracing()),
    ];
  });
