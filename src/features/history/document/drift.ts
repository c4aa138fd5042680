import type { ColumnDrift, GroupDrift } from '../../../core/history/drift';
import type { Values } from '../../../core/history/shift';
import type { Drift } from '../contract';
import { abridged, counted, figure, listed, percent, signed, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import {
  aside,
  bullets,
  choice,
  folded,
  lead,
  onPage,
  pageNotes,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { barChart, type Bar } from '../../../present/charts';
import type { Result } from '../../../protocol/methods';

type Bin = ColumnDrift['bins'][number];

const MOST_NAMED = 3;

const psiText = (psi: number): string => psi.toFixed(3);

/** The usual reading of the index in credit scoring. */
const [MODERATE, LARGE] = [0.1, 0.25];
const sizeOf = (psi: number) => (psi >= LARGE ? 'large' : psi >= MODERATE ? 'moderate' : 'small');

/** The score and the columns, the largest shift first. */
const byShift = ({ columns, score }: Drift): ColumnDrift[] =>
  [...columns, ...(score && !columns.some(({ name }) => name === score.name) ? [score] : [])].sort(
    (a, b) => +b.shifted - +a.shifted || b.psi - a.psi,
  );

const binName = ({ from, to }: Bin): string => {
  const short = (text: string) =>
    /^-?\d*\.\d{5,}/.test(text) ? String(Number(Number(text).toPrecision(3))) : text;
  return from === null || to === null
    ? '(missing)'
    : from === to
      ? short(from)
      : `${short(from)} to ${short(to)}`;
};

const quoted = ({ values }: Values<string>) =>
  listed(
    abridged(
      values.map((value) => `"${value}"`),
      MOST_NAMED,
    ),
  );

/** Which way a column has gone, in its own units. */
function movement({ mean, bins, unseen, gone, recoded }: ColumnDrift): string {
  if (recoded) return `it looks recoded, with ${quoted(unseen!)} in place of ${quoted(gone!)}`;
  const riseOf = ({ reference, current }: Bin) => current - reference;
  // Of two shares that move alike, the one that grows.
  const [most] = bins.toSorted((a, b) => Math.abs(riseOf(b) + 1e-9) - Math.abs(riseOf(a) + 1e-9));
  const gaps = bins.find(({ from }) => from === null);
  const bin = gaps && Math.abs(riseOf(gaps)) >= Math.abs(riseOf(most)) ? gaps : most;
  if (unseen && bin !== gaps && unseen.share >= Math.abs(riseOf(bin)) / 2)
    return `${percent(unseen.share, 1)} of rows have the new ${quoted(unseen)}`;
  const [from, to] = [mean?.reference, mean?.current].map((value) =>
    typeof value === 'number' ? figure(value) : undefined,
  );
  if (bin !== gaps && from && to && from !== to) return `its mean goes from ${from} to ${to}`;
  const share =
    bin === gaps ? 'the share that is missing' : `the share of ${mean ? binName(bin) : `"${binName(bin)}"`}`;
  return `${share} goes from ${percent(bin.reference, 1)} to ${percent(bin.current, 1)}`;
}

/** The largest shift of a column or, failing one, of the score or within a group. */
function driftSentence({ files, columns, score, groups, rows }: Drift): string {
  const opening = `From ${files.reference} to ${files.current},`;
  const shifted = columns.filter((column) => column.shifted).sort((a, b) => b.psi - a.psi);
  const worst = shifted.at(0) ?? (score?.shifted ? score : undefined);
  if (worst) {
    const name = shifted.length > 0 ? worst.name : 'the score';
    return `${opening} ${name} has shifted${shifted.length > 1 ? ' most' : ''}: ${movement(worst)}.`;
  }
  const within = groups
    .flatMap(({ column, value, shifted: own }) =>
      own.map((each) => ({ ...each, group: groupName([column], [value]) })),
    )
    .sort((a, b) => b.psi - a.psi)
    .at(0);
  if (within) return `${opening} ${within.name} has shifted among ${within.group}, though not overall.`;
  return columns.some(({ compared }) => compared)
    ? `${opening} none of ${counted(columns.length, 'column')} has shifted.`
    : `${opening} ${counted(Math.min(rows.reference, rows.current), 'row is', 'rows are')} too few to tell whether anything has shifted.`;
}

/** What the first sentence leaves out: other columns, the score, and values that only one file has. */
function furtherSentences(drift: Drift): string[] {
  const { columns, score } = drift;
  const [first, ...others] = columns.filter((column) => column.shifted).sort((a, b) => b.psi - a.psi);
  const named = others.slice(0, MOST_NAMED);
  const ofValues = columns.filter((column) => column.unseen && column !== first && !named.includes(column));
  const rest = others.filter((column) => !named.includes(column) && !ofValues.includes(column));
  const isScoreTold = !first || [first, ...named].some(({ name }) => name === score?.name);
  return [
    ...named.map((column) => `${column.name}: ${movement(column)}.`),
    ...ofValues.map(
      (column) =>
        `${column.name}: ${column.recoded ? movement(column) : `${percent(column.unseen!.share, 1)} of rows have the new ${quoted(column.unseen!)}`}.`,
    ),
    ...(rest.length > 0
      ? [
          `Also shifted: ${listed(
            abridged(
              rest.map(({ name }) => name),
              MOST_NAMED,
            ),
          )}.`,
        ]
      : []),
    ...(score?.compared && !isScoreTold
      ? [
          score.shifted
            ? `The score shows a ${sizeOf(score.psi)} shift: ${movement(score)}.`
            : 'The score has not shifted.',
        ]
      : []),
  ];
}

function driftContext({ files, rows, unmatched, lost }: Drift): string {
  const onlyIn = (file: string, names: readonly string[]) =>
    names.length > 0 ? ` Only in ${file}, so not compared: ${listed(names)}.` : '';
  const added = unmatched.filter((name) => !lost.includes(name));
  return `Earlier: ${files.reference}, ${counted(rows.reference, 'row')}. Newer: ${files.current}, ${counted(rows.current, 'row')}.${onlyIn(files.reference, lost)}${onlyIn(files.current, added)}`;
}

const driftTable = (drift: Drift): TextTable => ({
  head: ['Column', 'PSI', 'Test', 'p', 'Shift'],
  rows: byShift(drift).map(({ name, psi, test, p, shifted, compared }) => [
    name,
    psiText(psi),
    test === 'ks' ? 'KS' : test,
    p < 0.001 ? '< 0.001' : p.toFixed(3),
    shifted ? sizeOf(psi) : compared ? 'none found' : 'too few rows to tell',
  ]),
});

function groupFinding({ people, compared, shifted }: GroupDrift, files: Drift['files']): string {
  if (people.reference === 0 || people.current === 0)
    return `only in ${people.current === 0 ? files.reference : files.current}`;
  if (!compared) return 'too few people to tell';
  const largest = shifted
    .toSorted((a, b) => b.psi - a.psi)
    .map(({ name, psi }) => `${name} (${psiText(psi)})`);
  return abridged(largest, MOST_NAMED).join(', ') || 'none found';
}

/** Values are as the files spell them, since a recoded group would otherwise have one name twice. */
const groupDriftTable = ({ groups, files }: Drift): TextTable => ({
  head: ['Group', 'People', 'Shifted within it (PSI)'],
  rows: groups.map((group) => [
    `${group.column}: ${group.value}`,
    `${whole(group.people.reference)} → ${whole(group.people.current)}`,
    groupFinding(group, files),
  ]),
});

const binsTable = ({ name, bins }: ColumnDrift, files: Drift['files']): TextTable => ({
  head: [name, files.reference, files.current],
  rows: bins.map((bin) => [binName(bin), percent(bin.reference, 1), percent(bin.current, 1)]),
});

const MOST_BARS = 20;

function columnDetails(column: ColumnDrift, files: Drift['files']) {
  const rows = column.bins.map((bin): Bar => ({
    name: binName(bin),
    value: 100 * (bin.current - bin.reference),
    tone: bin.current > bin.reference ? 'warm' : 'cool',
    text: `${percent(bin.reference, 1)} → ${percent(bin.current, 1)}`,
  }));
  return [
    barChart(`Change in share from ${files.reference} to ${files.current}, in points`, rows, signed),
    folded(binsTable(column, files)),
  ];
}

export function driftDocument(result: Result<'drift'>): Document {
  const ranked = byShift(result);
  const rows = ranked.slice(0, MOST_BARS).map(({ name, psi, shifted }): Bar => ({
    name,
    value: psi,
    tone: shifted ? 'warm' : 'muted',
    text: `PSI ${psiText(psi)}${shifted ? ', shifted' : ''}`,
  }));
  // A recoded column's index says only that no value is shared, and would flatten every other bar.
  const max = Math.max(LARGE, ...ranked.filter(({ recoded }) => !recoded).map(({ psi }) => 1.1 * psi));
  return [
    lead(driftSentence(result)),
    bullets(furtherSentences(result)),
    aside(driftContext(result)),
    pageNotes(result.notes),
    barChart('Size of the shift: population stability index (PSI)', rows, (psi) => psi.toFixed(2), {
      min: 0,
      max: Math.ceil(10 * max) / 10,
    }),
    folded(driftTable(result)),
    onPage(
      section(
        'One column',
        choice(
          'Column',
          ranked.map(({ name }) => name),
          (at) => columnDetails(ranked[at], result.files),
        ),
      ),
    ),
    result.groups.length > 0 && section('Within groups', groupDriftTable(result)),
  ];
}
