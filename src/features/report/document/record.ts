import type { AuditSpec } from '../../../config/spec';
import { acceptedName } from '../../hints/document/acceptance';
import { CRITERION_MEANINGS, criterionName } from '../../fairness/document/sentences';
import { section, type TitledDocument, type Document } from '../../../present/document';
import { attributeName } from '../../../present/groups';
import { notTried, optionsTable } from '../../mitigate/document/options';
import { searchMethod, searchVerdict, triedTable } from '../../mitigate/document/search';
import type { DeveloperResults } from '../contract';

export interface ReportFacts {
  readonly version: string;
  readonly at: string;
  readonly inputs: readonly { readonly role: string; readonly name: string; readonly sha256: string }[];
  readonly settings: AuditSpec;
  readonly alternatives: DeveloperResults['alternatives'];
}

const criterionSentence = ({ criterion }: AuditSpec) =>
  criterion === undefined
    ? 'No criterion has been chosen, so the model is held to all of the standard ones.'
    : `The model is held to ${criterionName(criterion)}. ${CRITERION_MEANINGS[criterion]}`;

function alternativesTried(alternatives: ReportFacts['alternatives']): Document {
  if (!alternatives?.length) return 'None were tried for this report.';
  return alternatives.map(({ columns, found }) =>
    typeof found === 'string'
      ? `None could be tried for ${attributeName(columns)}. ${found}`
      : section(
          `Options for ${attributeName(columns)}, on ${criterionName(found.criterion)}`,
          optionsTable(found),
          notTried(found),
          found.search && [
            searchVerdict(found, found.search),
            searchMethod(found.search),
            triedTable(found, found.search),
          ],
        ),
  );
}

export function recordDocument({ version, at, inputs, settings, alternatives }: ReportFacts): TitledDocument {
  const { accepted = [], ...rest } = settings;
  const stated = Object.entries(rest).filter(([, value]) => value !== undefined);
  return {
    title: 'Record',
    content: [
      section(
        undefined,
        `Made by Evenhand ${version} on ${at.slice(0, 10)}. It reports what rules compute, and is no finding of legal compliance.`,
      ),
      section('Criterion', criterionSentence(settings)),
      section('Alternatives tried', alternativesTried(alternatives)),
      section(
        'Accepted findings',
        accepted.length === 0
          ? 'None.'
          : {
              head: ['Finding', 'Reason'],
              rows: accepted.map((each) => [acceptedName(each), each.reason]),
            },
      ),
      section('Inputs', {
        head: ['Role', 'File', 'SHA-256'],
        rows: inputs.map(({ role, name, sha256 }) => [role, name, sha256]),
      }),
      section('Settings', {
        head: ['Key', 'Value'],
        rows: stated.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
      }),
    ],
  };
}
