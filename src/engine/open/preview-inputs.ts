import { isIdentifier } from '../../core/roles/identifiers';
import { soundsLikePrediction } from '../../core/roles/guess';
import { columnNames, findColumn, requireColumn, type Column, type Table } from '../../core/table/table';
import { abridged, counted } from '../../present/format';
import type { Audit, Training } from '../../protocol/audit';
import type { Standing } from '../../protocol/basis';
import { reasonAssumed } from '../../script/certainty';
import type { OpenAudit } from './audit';
import type { Data } from './data';

const MOST_NAMED = 3;

/** A label that only helps to mend another column would, given whole to a stand-in, tell it the answer. */
const isLabelHandedOver = (training: Training, label: string) =>
  !reasonAssumed(training, label) &&
  (training.recipe?.inputs.some(({ from }) => from.length === 1 && from[0] === label) ?? true);

/** The columns that the script feeds its model, certain or assumed, or else all that have no other role. */
function offered(audit: Audit, { table, withIndex, joined }: Data): Table {
  const { label, score, prediction, count, weight, join, training, medium } = audit;
  // The features of a model of images or texts are no columns to learn from.
  const names = medium
    ? undefined
    : (audit.features ??
      training?.features?.filter((name) => name !== label || isLabelHandedOver(training, name)));
  if (names) return { ...table, columns: names.map((name) => requireColumn(withIndex, name, 'a feature')) };
  // A script that we cannot follow may well hand over the protected columns.
  const groups = training && !medium ? [] : [...(audit.protected ?? []), ...(audit.groupChances ?? [])];
  const roles = [label, score, prediction, count, weight, join?.on, ...joined, ...groups];
  // An export often holds the decision beside the score, and no model could be given that.
  if (score !== undefined) roles.push(...columnNames(table).filter(soundsLikePrediction));
  const taken = new Set(roles.map((name) => name && findColumn(table, name)));
  return { ...table, columns: table.columns.filter((column) => !taken.has(column)) };
}

/** What a stand-in may learn from. Identifiers are left out unless the user lists them. */
export function candidateFeatures({ settings: audit }: OpenAudit, data: Data): Table {
  const all = offered(audit, data);
  return audit.features ? all : { ...all, columns: all.columns.filter((column) => !isIdentifier(column)) };
}

/** What a preview's inputs rest on, where they are not just the script's certain columns. */
export function previewCaveat(
  audit: OpenAudit,
  data: Data,
): { standing: Standing; text: string } | undefined {
  const { training, features } = audit.settings;
  const named = (names: readonly string[]) => abridged(names, MOST_NAMED).join(', ');
  const unique = features ? [] : offered(audit.settings, data).columns.filter(isIdentifier);
  // A date of birth, say, from which the script makes an age.
  const isSource = ({ name }: Column) =>
    training?.recipe?.inputs.some((input) => input.from.includes(name) && !input.name.startsWith(name));
  const [sources, ids] = [unique.filter(isSource), unique.filter((column) => !isSource(column))];
  const used = columnNames(candidateFeatures(audit, data));
  const assumed = training ? used.filter((name) => reasonAssumed(training, name)) : [];
  const doubt =
    features || training?.unknown === undefined
      ? undefined
      : !training.features || assumed.length === used.length
        ? 'all assumed'
        : assumed.length > 0
          ? `with ${named(assumed)} assumed`
          : 'and perhaps more';
  const clauses = [
    doubt && `${doubt}: ${training!.unknown}`,
    sources.length > 0 && `without what your model is given of ${named(sources.map(({ name }) => name))}`,
    ids.length > 0 &&
      `left out as ${ids.length > 1 ? 'identifiers' : 'an identifier'}: ${named(ids.map(({ name }) => name))}`,
  ].filter(Boolean);
  return clauses.length > 0
    ? {
        standing: doubt || sources.length > 0 ? 'guessed' : 'read',
        text: `${counted(used.length, 'column')}${doubt ? ',' : ';'} ${clauses.join('; ')}`,
      }
    : undefined;
}
