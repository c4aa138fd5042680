import { replayLabel } from '../../core/prepare/replay';
import { isHarmfulClass, soundsAdverse } from '../../core/roles/guess';
import { cellAt, findColumn, type Table } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';

/** The value of a two-valued label that the script codes as the higher, or else the one that sorts last. */
function likelyPositive({ label, training }: Audit, table: Table): string | undefined {
  const column = label === undefined ? undefined : findColumn(table, label);
  const classes = column && tidyLevels(column, 2);
  if (classes?.labels.length !== 2) return undefined;
  const coded =
    training?.recipe && training.label === label ? replayLabel(training.recipe, table) : undefined;
  const isReversed =
    coded && cellAt(coded, classes.codes.indexOf(0)) > cellAt(coded, classes.codes.indexOf(1));
  return classes.labels[isReversed ? 0 : 1];
}

/** Whether being predicted positive seems to harm the person, by the names of the label and of that class. */
export function seemsAdverse(audit: Audit, table: Table): boolean {
  const name = audit.label ?? audit.score ?? audit.prediction ?? '';
  const positive = audit.positive ?? likelyPositive(audit, table);
  return positive === undefined ? soundsAdverse(name) : isHarmfulClass(name, String(positive));
}
