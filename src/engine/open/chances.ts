import { chancesIn, type GroupChances } from '../../core/fairness/chances/attribute';
import { requireColumn, type NumericColumn, type Table } from '../../core/table/table';
import { amountsIn } from '../../formats/table/amounts';
import type { OpenAudit } from './audit';
import { requireNumbers, type Population } from './population';

const ROLE = "a group's chance";

/** The attribute that the data holds only as chances, if there is one. */
export function chancesOf(table: Table, population: Population, audit: OpenAudit): GroupChances | undefined {
  const columns = new Set(audit.settings.groupChances?.map((name) => requireColumn(table, name, ROLE)));
  if (columns.size === 0) return undefined;
  return chancesIn(
    [...columns].map((column): NumericColumn => ({
      kind: 'numeric',
      name: column.name,
      values: requireNumbers(population.take(amountsIn(column)), ROLE),
    })),
    population.rows,
  );
}
