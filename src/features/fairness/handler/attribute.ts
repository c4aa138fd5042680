import { InputError, quoteList } from '../../../core/errors';
import { cross } from '../../../core/fairness/groups';
import { tidyText } from '../../../core/table/cells';
import type { OpenAudit } from '../../../engine/open/audit';
import { attributesOf } from '../../../engine/open/population';
import type { Request } from '../../../engine/request';
import { audit as auditGroups, auditOptions } from './audit';

const keyOf = (columns: readonly string[]) => JSON.stringify(columns.map(tidyText).sort());

/** One attribute or intersection of the audit, for a closer look that judges as the whole audit does. */
export async function attributeOf(
  audit: OpenAudit,
  columns: readonly string[] | undefined,
  request: Request,
) {
  const decided = await audit.decisions();
  const { attributes, rows, context } = await auditGroups({ audit }, request);
  const attribute = attributes.find((each) => !columns || keyOf(each.columns) === keyOf(columns));
  if (!attribute) {
    throw new InputError(
      `"${columns!.join()}" is not audited. These are: ${quoteList(attributes.map((each) => each.columns.join()))}.`,
    );
  }

  const grouping = attributesOf(decided.data.table, decided.population, audit, [...attribute.columns]).reduce(
    (a, b) => cross(a, b),
  );
  return { decided, attribute, grouping, options: await auditOptions(audit), rows, context };
}
