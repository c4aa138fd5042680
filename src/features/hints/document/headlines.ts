import { groupedBy } from '../../../core/maps';
import { withCaveats } from '../../../present/context';
import { abridged } from '../../../present/format';
import type { AuditContext } from '../../../protocol/audit';
import type { Span } from '../../../script/analysis';
import type { Finding } from './finding';

/** Several findings of one rule, as the one hint that stands for them. */
export interface Headline extends Finding {
  readonly covers: readonly Finding[];
}

const MOST_NAMED = 4;

function headlineOf(covers: readonly Finding[], title: string): Headline[] {
  if (covers.length < 2) return covers.map((only) => ({ ...only, covers }));
  const detail = covers.map((each) => each.title).join('\n');
  return [{ ...covers[0], title, detail, accepted: undefined, covers }];
}

/** What is always in sight: a model's gaps at a glance, and the protected columns that reach it, line by line. */
export function headlinesOf(
  findings: readonly Finding[],
  lineOf: (span: Span) => unknown,
  context?: AuditContext,
): Headline[] {
  const gaps = findings.filter(({ rule }) => rule === 'fairness-gap');
  const news = gaps.filter(({ isNews }) => isNews);
  // Where there is no room for all, the single attributes keep their places.
  const width = ({ place }: Finding) => place?.attribute?.length ?? 1;
  const told = (news.length > 0 ? news : gaps).toSorted((a, b) => width(a) - width(b));
  const briefs = told.map(({ brief, accepted }) => `${brief}${accepted === undefined ? '' : ' (accepted)'}`);
  const inputs = findings.filter(
    ({ rule, accepted }) => rule === 'protected-input' && accepted === undefined,
  );
  return [
    ...(context
      ? headlineOf(told, withCaveats(`Gaps: ${abridged(briefs, MOST_NAMED).join(' · ')}`, context))
      : []),
    ...[...groupedBy(inputs, ({ span }) => lineOf(span)).values()].flatMap((own) =>
      headlineOf(
        own,
        `Protected inputs: ${abridged(
          own.map(({ subject, brief }) => brief ?? subject),
          MOST_NAMED,
        ).join(', ')}`,
      ),
    ),
  ];
}
