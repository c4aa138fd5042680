import { InputError, quoteList } from '../../core/errors';
import { cross } from '../../core/fairness/groups';
import { tidyText } from '../../core/table/cells';
import type { Audit } from '../../protocol/audit';
import { openDecisions } from '../open/decisions';
import { attributesOf } from '../open/population';
import type { Request } from '../request';
import { audit as auditGroups, auditOptions } from './audit';

const keyOf = (columns: readonly string[]) => JSON.stringify(columns.map(tidyText).sort());

/** One attribute or intersection of the audit, for a closer look that judges as the whole audit does. */
export async function openAttribute(audit: Audit, columns: readonly string[] | undefined, request: Request) {
  const decided = await openDecisions(audit, request);
  const { attributes, levels, rows, context } = await auditGroups({ audit }, request);
  const attribute = attributes.find((each) => !columns || keyOf(each.columns) === keyOf(columns));
  if (!attribute) {
    throw new InputError(
      `"${columns!.join()}" is not audited. These are: ${quoteList(attributes.map((each) => each.columns.join()))}.`,
    );
  }
  const only = { ...audit, protected: [...attribute.columns] };
  const grouping = attributesOf(decided.data.table, decided.population, only).reduce((a, b) => cross(a, b));
  return { decided, attribute, grouping, options: { ...auditOptions(audit), levels }, rows, context };
}
