import { isAlarm } from '../../../core/fairness/check';
import { sameColumns } from '../../../core/fairness/groups';
import { narrows } from '../../../core/mitigate/gap-change';
import { FACT_NAMES, openFacts } from '../../../present/basis';
import { guessesOf, guessSentence } from '../../../present/context';
import { type Document, section, notice, aside, lead, bullets } from '../../../present/document';
import { capitalized, listed } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { Fact } from '../../../protocol/basis';
import type { DeveloperExport } from '../../audiences/contract';
import { warningsOf } from '../../audiences/document';
import type { AuditResult } from '../../fairness/contract';
import { type GapFinding, gapFindings } from '../../fairness/document/findings';
import { auditHeadline } from '../../fairness/document/headline';
import { findingCard, missingLines } from '../../fairness/document/overview';
import { gapFigure } from '../../fairness/document/sentences';
import type { Mitigations, Option } from '../../mitigate/contract';
import {
  isOnStandIn,
  leadingOption,
  METHOD_TITLES,
  metricName,
  gapText,
  shareText,
} from '../../mitigate/document/options';
import { causesSentence } from '../../proxies/document/gaps';
import type { DeveloperResults } from '../contract';

/** More would not fit on one page. */
const MOST_FINDINGS = 4;

/** Less than this is no narrowing to report. */
const LEAST_GAIN = 0.02;

/** Where the one word would puzzle a reader who has not used Evenhand. */
const STANDINGS: Partial<Record<Fact['standing'], string>> = {
  proved: 'proved against the saved model',
  stated: 'stated in the set-up',
  read: 'read from the files',
};

/** What an option does to the gap: to the finding's own ratio, where it is one, and else to the widest difference. */
function effectOn(
  { attribute, check }: GapFinding,
  { groups, criterion }: Mitigations,
  { before, after }: Option,
) {
  const { pair } = check;
  if (criterion !== check.criterion || pair?.metric !== 'selectionRate') {
    const gain = (before.difference ?? NaN) - (after.difference ?? NaN);
    return { gain, text: `widest gap ${gapText(before.difference)} → ${gapText(after.difference)} points` };
  }
  const [lower, higher] = [pair.lower, pair.higher].map(({ group }) =>
    groups.findIndex(({ values }) =>
      values.every((value, at) => value === attribute.groups[group].values[at]),
    ),
  );
  const [was, is] = [before, after].map(
    (measured) => (measured.groups[lower]?.favourable ?? NaN) / (measured.groups[higher]?.favourable ?? NaN),
  );
  return { gain: Math.min(is, 1 / is) - was, text: `${gapFigure(check, was)} → ${gapFigure(check, is)}` };
}

/** The option to lead with for a finding: one that needs nobody's group at decision time, where there is any. */
export function bestOption({ alternatives }: DeveloperResults, finding: GapFinding) {
  const tried = alternatives?.find(({ columns }) => sameColumns(columns, finding.attribute.columns))?.found;
  if (typeof tried !== 'object') return undefined;
  const narrowing = tried.options.filter(
    (each) => !each.allAlike && narrows(each.change) && effectOn(finding, tried, each).gain >= LEAST_GAIN,
  );
  const option = leadingOption({ ...tried, options: narrowing });
  return option && { tried, option };
}

function optionLine(results: DeveloperResults, finding: GapFinding): string {
  const best = bestOption(results, finding);
  if (!best) return results.alternatives ? 'No option that was tried narrows it.' : 'No option was tried.';
  const { tried, option } = best;
  const { method, before, after } = option;
  return [
    `Option: ${METHOD_TITLES[method].toLowerCase()}${isOnStandIn(tried, option) ? ', on a stand-in' : ''}.`,
    `${capitalized(effectOn(finding, tried, option).text)}; ${metricName(tried.metric)} ${shareText(before.utility)} → ${shareText(after.utility)}.`,
    option.levelledDown.length > 0 && 'No group clearly gains by it.',
    option.needsGroup && "It needs each person's group, which can be unlawful.",
  ]
    .filter(Boolean)
    .join(' ');
}

function findingsSection(audit: AuditResult, results: DeveloperResults): Document {
  const { proxies, accepted } = results;
  const findings = gapFindings(audit, accepted);
  const cards = findings.slice(0, MOST_FINDINGS).map((finding) => {
    const causes = typeof proxies === 'object' && causesSentence(proxies, finding);
    const option = isAlarm(finding.check) && !audit.context.kind && optionLine(results, finding);
    return { ...findingCard(finding, audit, causes, option), glance: undefined };
  });
  const rest = findings.slice(MOST_FINDINGS);
  const restNames = rest.map(
    ({ attribute, check }) => `${attributeName(attribute.columns)} (${check.verdict})`,
  );
  return section(
    'Findings, causes and options',
    missingLines(audit),
    cards,
    rest.length > 0 && `The evidence also covers ${listed(restNames)}.`,
  );
}

function basisSection(audit: AuditResult, { guessed }: DeveloperResults): Document {
  const guesses = guessesOf(guessed, audit.basis);
  const doubts = [
    ...(guesses.length > 0 ? [guessSentence(guesses)] : []),
    ...openFacts(audit).map(({ question }) => `Still open: ${question!.text}`),
  ];
  return section(
    'What was audited',
    {
      head: ['Fact', 'As audited', 'How it is known'],
      rows: audit.basis.map(({ fact, text, standing }) => [
        FACT_NAMES[fact],
        text,
        STANDINGS[standing] ?? standing,
      ]),
    },
    doubts.length > 0 && notice(doubts.join(' ')),
  );
}

function limitsOf({ context, criterion }: AuditResult, { alternatives = [] }: DeveloperResults): string[] {
  const hasStandIn = alternatives.some(
    ({ found }) => typeof found === 'object' && found.options.some((option) => isOnStandIn(found, option)),
  );
  return [
    context.preview && 'These figures are of a stand-in model, not the one in use.',
    context.stale && 'The script or data may have changed since the model was saved.',
    context.sample === 'may-include-training' &&
      'The model may have learnt from these rows, which flatters it.',
    criterion === undefined &&
      'Nobody has chosen a criterion, so the model is held to all the standard ones.',
    'Causes describe the model, not the world. A gap may have a justification that an audit cannot see.',
    hasStandIn && 'Options on a stand-in are indications. Retrain the real model, and audit it again.',
    'This is no finding of legal compliance.',
  ].filter((limit) => typeof limit === 'string');
}

/** One page that can be acted on without the rest. */
export function summaryPage(results: DeveloperResults, content: DeveloperExport): Document {
  const { audit, at } = results;
  const date = aside(`Fairness audit of ${at.slice(0, 10)}.`);
  if (typeof audit === 'string') return [date, notice(`No groups could be compared. ${audit}`)];
  return [
    date,
    lead(auditHeadline(audit)),
    findingsSection(audit, results),
    basisSection(audit, results),
    section('Limits', bullets([...limitsOf(audit, results), ...warningsOf(content)])),
  ];
}
