import { MAX_PROTECTED, type AuditSpec } from '../../config/spec';
import { chanceFamilies, chancesAmong, isLikeliestGroup } from '../../core/roles/chances';
import { guessProtected } from '../../core/roles/guess';
import { findColumn, type Table } from '../../core/table/table';
import { amountsIn } from '../../formats/table/amounts';

type Groups = Pick<AuditSpec, 'protected' | 'groupChances'>;

/** Which columns record groups and which hold chances of them, and which of the two answers are guesses. */
export function planGroups(
  {
    protected: stated,
    groupChances: statedChances,
    bands = {},
    label,
  }: Groups & Pick<AuditSpec, 'bands'> & { label?: string },
  written: Table,
): Groups & { guessed: (keyof Groups)[] } {
  const table = { ...written, columns: written.columns.map(amountsIn) };
  const columnsOf = (names: readonly string[] = []) => names.flatMap((name) => findColumn(table, name) ?? []);
  if (stated) {
    // Whoever gives a column its bands means it to be cut.
    const banded = columnsOf(Object.keys(bands));
    const whole = columnsOf(stated).filter((column) => !banded.includes(column));
    const groupChances = statedChances?.length
      ? statedChances
      : (chancesAmong(table, whole) ?? statedChances);
    const moved = columnsOf(groupChances).filter((column) => whole.includes(column));
    const isRecorded = (name: string) => !moved.some((column) => column === findColumn(table, name));
    return { protected: stated.filter(isRecorded), groupChances, guessed: [] };
  }
  const families = chanceFamilies(table);
  const groupChances = statedChances ?? families.at(0);
  const chances = columnsOf(groupChances).filter((column) => column.kind === 'numeric');
  const taken = [...families.flat(), ...chances.map(({ name }) => name)];
  const others = { ...written, columns: written.columns.filter(({ name }) => !taken.includes(name)) };
  const recorded = guessProtected(others, label)
    .filter((name) => !isLikeliestGroup(findColumn(written, name)!, chances))
    .slice(0, MAX_PROTECTED);
  const hasOnlyChances = recorded.length === 0 && !!groupChances?.length;
  return {
    protected: hasOnlyChances ? undefined : recorded,
    groupChances,
    guessed: [
      ...(hasOnlyChances ? [] : (['protected'] as const)),
      ...(groupChances === statedChances ? [] : (['groupChances'] as const)),
    ],
  };
}
