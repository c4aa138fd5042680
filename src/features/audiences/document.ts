import type {
  ApplicantExport,
  AudienceExport,
  DeveloperExport,
  GroupFindings,
  NamedValue,
  Reason,
  RegulatorExport,
  SavedReasons,
} from './contract';
import type { Side } from '../../core/explain/reasons';
import { bullets, numberedList, section, type Document, type TitledDocument } from '../../present/document';
import { gamingSentences, SCALE_NAMES } from '../explain/document/attributions';
import { capitalized, cellText, counted, figure, listed, whole } from '../../present/format';
import { attributeName } from '../../present/groups';
import { mainTable } from '../fairness/document/rates';
import { counterfactualsDocument } from '../explain/document/changes';
import { limeDocument } from '../explain/document/lime';
import { pathDocument } from '../explain/document/path';
import { shapDocument } from '../explain/document/shap';
import { trustDocument } from '../explain/document/trust';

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

/** "Credit score too low". Only what counts against a person is too much or too little. */
export const sidePhrase = (name: string, side: Side | undefined, isAgainst: boolean): string =>
  side === 'low' || side === 'high' ? `${name} ${isAgainst ? 'too ' : ''}${side}` : name;

export const valueText = ({ value, unit }: NamedValue) =>
  value === null ? 'not given' : `${cellText(value)}${unit === undefined ? '' : ` ${unit}`}`;

/** The user's wording may not say which detail the value is. */
function reasonLine(reason: Reason): string {
  const { text, name, code, from } = reason;
  const value = `${valueText(reason)}${from ? `, worked out from ${listed(from)}` : ''}`;
  const line = text.startsWith(name) ? `${text}: ${value}` : `${text} (${name}: ${value})`;
  return code === undefined ? line : `${line} · code ${code}`;
}

function reasonsIntroduction({ isFavourable, comparedWith }: ApplicantExport): string {
  if (comparedWith === 'everyone')
    return 'Compared with other people, these details did most to bring that result about, in order:';
  if (isFavourable === undefined)
    return 'Compared with people who had a different result, these details did most to bring yours about, in order:';
  return isFavourable
    ? 'Compared with people who were not accepted, these details counted most for you, in order:'
    : 'Compared with people who were accepted, these details counted most against you, in order:';
}

const outcomeSentence = ({ statement, question, outcome, isFavourable }: ApplicantExport) =>
  statement
    ? [statement, 'That decision rests on an automated assessment.']
    : `The result of the automated assessment${question === undefined ? '' : ` for “${question}”`} was${isFavourable === undefined ? ':' : ''} ${outcome}.`;

const applicantDocument = (content: ApplicantExport): TitledDocument => ({
  title: 'The reasons for your result',
  content: [
    section(undefined, outcomeSentence(content)),
    content.reasons.length === 0
      ? section('Principal reasons', 'None of your details stood out from those of other people as a reason.')
      : section(
          'Principal reasons',
          reasonsIntroduction(content),
          numberedList(content.reasons.map(reasonLine)),
        ),
    section(
      'The information used',
      { head: ['Detail', 'Value'], rows: content.valuesUsed.map((each) => [each.name, valueText(each)]) },
      'If any of this is wrong, tell us, and ask for the result to be reviewed.',
    ),
  ],
});

export const savedReasonsSentence = ({ declined, rows }: SavedReasons, path: string): string =>
  `Wrote the reasons for ${counted(declined, 'declined row')} of ${whole(rows)} to ${path}.`;

const groupSections = ({ headline, words, context, basis, attributes }: GroupFindings): Document[] => [
  section('Results by group', headline, context),
  section('What the audit rests on', bullets(basis)),
  ...attributes.map(({ columns, checks, groups, withheld }) =>
    section(
      `By ${attributeName(columns)}`,
      bullets(checks.map(({ finding }) => finding)),
      ...(groups.length > 0 ? [mainTable({ columns, groups, checks: [] }, words)] : []),
      ...(withheld > 0
        ? [
            `Figures for ${counted(withheld, 'group')} are withheld, so that none reveals the outcomes of fewer than ${FEWEST_SHOWN} people.`,
          ]
        : []),
    ),
  ),
];

function totalSections(totals: Omit<RegulatorExport, 'audience'>): Document[] {
  const { model, preview, scale, method, importance, fairness } = totals;
  return [
    section(
      undefined,
      preview ? `A preview from a stand-in model (${model}), not the one in use.` : `Model: ${model}.`,
    ),
    scale === undefined || method === undefined
      ? section(
          'What the model relies on',
          'Only its saved outputs were audited, or it reads images or texts, so no columns can be ranked.',
        )
      : section(
          'What the model relies on',
          {
            head: ['Column', `Mean |SHAP| (${SCALE_NAMES[scale]})`],
            rows: importance.map(({ name, meanAbs }) => [name, figure(meanAbs)]),
          },
          method,
        ),
    ...('reason' in fairness ? [section('Results by group', fairness.reason)] : groupSections(fairness)),
  ];
}

export const warningsOf = (content: DeveloperExport): string[] => [
  ...gamingSentences(content),
  ...content.notes,
];

function developerSections(content: DeveloperExport): Document[] {
  const warnings = warningsOf(content);
  const sections = totalSections(content);
  if (warnings.length > 0) sections.splice(1, 0, section('Warnings', bullets(warnings)));
  return content.row ? [...sections, ...rowSections(content.row)] : sections;
}

export function rowSections({
  shap,
  lime,
  path,
  counterfactuals,
  trust,
}: NonNullable<DeveloperExport['row']>): Document[] {
  return [
    section('SHAP', shapDocument(shap)),
    section('LIME', limeDocument(lime)),
    section('Decision path', 'reason' in path ? path.reason : pathDocument(path)),
    section(
      'Counterfactuals',
      'reason' in counterfactuals ? counterfactuals.reason : counterfactualsDocument(counterfactuals),
    ),
    section('Trust', trustDocument(trust)),
  ];
}

export function audienceDocument(content: AudienceExport): TitledDocument {
  if (content.audience === 'applicant') return applicantDocument(content);
  return content.audience === 'regulator'
    ? { title: 'The model, for a regulator', content: totalSections(content) }
    : { title: 'The model, for its developers', content: developerSections(content) };
}
