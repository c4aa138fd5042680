import { choice, type Document } from './document';
import { MISSING_GROUP } from '../core/fairness/groups';
import { protectedKindOfName, sexNamed } from '../core/roles/protected';
import { cellNumber } from '../core/table/cells';
import { THIN_GROUP } from '../core/fairness/contrasts';
import { counted } from './format';

export const attributeName = (columns: readonly string[]): string => columns.join(' × ');

export const needsRecordedGroups = (estimated: string): string =>
  `Anything but the audit and its checks needs each person's recorded group, and ${estimated} is known only by chances.`;

function valueName(column: string, value: string): string {
  if (value === MISSING_GROUP) return `${column} missing`;
  const kind = protectedKindOfName(column);
  const [, quarter] = /\((\w+ quarter)\)$/.exec(value) ?? [];
  if (quarter) return `the ${quarter} by ${column}`;
  // A 0 or a 1 is a flag, as for a senior citizen, and no number of years.
  if (kind === 'age' && /^(under )?\d/.test(value) && !/^[01]$/.test(value)) return `age ${value}`;
  // A bare code or a yes says nothing without its column.
  if (cellNumber(value) !== undefined || /^(yes|no|y|n)$/i.test(value)) return `${column} = ${value}`;
  return (kind === 'sex' || value.length > 1 ? sexNamed(value) : undefined) ?? value;
}

/** A group as a sentence names it: "women", "women (Black)", "age under 25". Given its size, a thin one says so. */
export function groupName(columns: readonly string[], values: readonly string[], size = Infinity): string {
  const [first, ...rest] = values.map((value, at) => valueName(columns[at], value));
  if (size < THIN_GROUP) rest.push(counted(Math.round(size), 'person', 'people'));
  return rest.length === 0 ? first : `${first} (${rest.join(', ')})`;
}

/** A choice among attributes, which the panel keeps from one view to the next. */
export const byAttribute = <Attribute extends { readonly columns: readonly string[] }>(
  attributes: readonly Attribute[],
  content: (attribute: Attribute, at: number) => Document,
): Document =>
  choice(
    'Attribute',
    attributes.map(({ columns }) => attributeName(columns)),
    (at) => content(attributes[at], at),
    { places: attributes.map(({ columns }) => ({ attribute: columns })) },
  );
