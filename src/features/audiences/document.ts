import type {
  ApplicantExport,
  AudienceExport,
  DeveloperExport,
  GroupFindings,
  NamedValue,
  RegulatorExport,
} from './contract';
import { sectionOf, type Section, type TextDocument } from '../../present/document';
import { gamingSentences, SCALE_NAMES } from '../explain/document/attributions';
import { capitalized, cellText, counted, figure } from '../../present/format';
import { attributeName } from '../../present/groups';
import {
  counterfactualSection,
  limeSection,
  pathSection,
  shapSection,
  trustSection,
} from '../explain/document/sections';
import { mainTable } from '../fairness/document/rates';

/** A regulator sees no figure about fewer people than this. */
export const FEWEST_SHOWN = 10;

/** For a column without a display name: "years_experience" becomes "Years experience". */
export const everydayName = (column: string): string =>
  capitalized(
    column
      .replace(/_+|(?<=\p{L})[-.](?=\p{L})/gu, ' ')
      .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (letter) => ` ${letter.toLowerCase()}`)
      .trim(),
  );

const valueText = ({ value, unit }: NamedValue) =>
  value === null ? 'not given' : `${cellText(value)}${unit === undefined ? '' : ` ${unit}`}`;

const applicantDocument = ({ question, outcome, reasons, valuesUsed }: ApplicantExport): TextDocument => ({
  title: 'The reasons for your result',
  sections: [
    sectionOf(
      undefined,
      `The result of the automated assessment${question === undefined ? '' : ` for “${question}”`} was: ${outcome}.`,
    ),
    reasons.length === 0
      ? sectionOf(
          'Principal reasons',
          'None of your details stood out from those of other people as a reason.',
        )
      : sectionOf('Principal reasons', 'These details did most to bring that result about, in order:', {
          kind: 'list',
          numbered: true,
          items: reasons.map((reason) => `${reason.name}: ${valueText(reason)}`),
        }),
    sectionOf(
      'The information used',
      { head: ['Detail', 'Value'], rows: valuesUsed.map((each) => [each.name, valueText(each)]) },
      'If any of this is wrong, tell us, and ask for the result to be reviewed.',
    ),
  ],
});

const groupSections = ({ headline, context, basis, attributes }: GroupFindings): Section[] => [
  sectionOf('Results by group', headline, context),
  sectionOf('What the audit rests on', { kind: 'list', items: basis }),
  ...attributes.map(({ columns, checks, groups, withheld }) =>
    sectionOf(
      `By ${attributeName(columns)}`,
      checks.map(({ finding }) => finding),
      ...(groups.length > 0 ? [mainTable({ columns, groups, checks: [] })] : []),
      ...(withheld > 0
        ? [
            `Figures for ${counted(withheld, 'group')} are withheld, so that none reveals the outcomes of fewer than ${FEWEST_SHOWN} people.`,
          ]
        : []),
    ),
  ),
];

function totalSections(totals: Omit<RegulatorExport, 'audience'>): Section[] {
  const { model, preview, scale, method, importance, fairness } = totals;
  return [
    sectionOf(
      undefined,
      preview ? `A preview from a stand-in model (${model}), not the one in use.` : `Model: ${model}.`,
    ),
    scale === undefined || method === undefined
      ? sectionOf(
          'What the model relies on',
          'Only its saved outputs were audited, or it reads images or texts, so no columns can be ranked.',
        )
      : sectionOf(
          'What the model relies on',
          {
            head: ['Column', `Mean |SHAP| (${SCALE_NAMES[scale]})`],
            rows: importance.map(({ name, meanAbs }) => [name, figure(meanAbs)]),
          },
          method,
        ),
    ...('reason' in fairness ? [sectionOf('Results by group', fairness.reason)] : groupSections(fairness)),
  ];
}

function developerSections(content: DeveloperExport): Section[] {
  const { row, notes } = content;
  const warnings = [...gamingSentences(content), ...notes];
  const sections = totalSections(content);
  if (warnings.length > 0) sections.splice(1, 0, sectionOf('Warnings', warnings));
  if (!row) return sections;
  const { shap, lime, path, counterfactuals, trust } = row;
  return [
    ...sections,
    shapSection(shap),
    limeSection(lime, 0),
    'reason' in path ? sectionOf('Decision path', path.reason) : pathSection(path),
    'reason' in counterfactuals
      ? sectionOf('Counterfactuals', counterfactuals.reason)
      : counterfactualSection(counterfactuals),
    trustSection(trust),
  ];
}

export function audienceDocument(content: AudienceExport): TextDocument {
  if (content.audience === 'applicant') return applicantDocument(content);
  return content.audience === 'regulator'
    ? { title: 'The model, for a regulator', sections: totalSections(content) }
    : { title: 'The model, for its developers', sections: developerSections(content) };
}
