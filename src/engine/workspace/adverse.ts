import { impliedPositive } from '../../core/fairness/outcomes';
import { replayLabel } from '../../core/prepare/replay';
import { isHarmfulClass, soundsAdverse, soundsFavourable } from '../../core/roles/guess';
import { cellAt, findColumn, type Table } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';

/** The value of a two-valued label that saved scores run with, or that the script codes as the higher, or else the one that sorts last. */
function likelyPositive({ label, training, score }: Audit, table: Table): string | undefined {
  const column = label === undefined ? undefined : findColumn(table, label);
  const classes = column && tidyLevels(column, 2);
  if (classes?.labels.length !== 2) return undefined;
  const scores = score === undefined ? undefined : findColumn(table, score);
  if (scores?.kind === 'numeric') return impliedPositive(label!, classes, scores.values);
  const coded =
    training?.recipe && training.label === label ? replayLabel(training.recipe, table) : undefined;
  const isReversed =
    coded && cellAt(coded, classes.codes.indexOf(0)) > cellAt(coded, classes.codes.indexOf(1));
  return classes.labels[isReversed ? 0 : 1];
}

function isReducedToTwo({ training }: Audit, table: Table): boolean {
  const coded = training?.recipe && replayLabel(training.recipe, table);
  return coded !== undefined && tidyLevels(coded, 2) !== undefined;
}

/**
 * Whether being predicted positive seems to harm the person, by the names of the label and of that class.
 * False is a guess too, for two classes whose names tell nothing. Undefined leaves nothing to confirm.
 */
export function guessAdverse(audit: Audit, table: Table): boolean | undefined {
  const name = audit.label ?? audit.score ?? audit.prediction ?? '';
  const positive = audit.positive ?? likelyPositive(audit, table);
  if (positive === undefined ? soundsAdverse(name) : isHarmfulClass(name, String(positive))) return true;
  const isYesOrNo = positive !== undefined || isReducedToTwo(audit, table);
  return isYesOrNo && !audit.medium && ![name, String(positive)].some(soundsFavourable) ? false : undefined;
}
