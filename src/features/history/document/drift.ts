import type { ColumnDrift } from '../../../core/history/drift';
import type { Drift } from '../contract';
import { counted, listed, percent, signed, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import {
  aside,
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

const MOST_NAMED = 4;

const psiText = (psi: number): string => psi.toFixed(3);

/** The usual reading of the index in credit scoring. */
const sizeOf = (psi: number) => (psi >= 0.25 ? 'large' : psi >= 0.1 ? 'moderate' : 'small');

/** The score and the columns, the largest shift first. */
const byShift = ({ columns, score }: Drift): ColumnDrift[] =>
  [...columns, ...(score && !columns.some(({ name }) => name === score.name) ? [score] : [])].sort(
    (a, b) => +b.shifted - +a.shifted || b.psi - a.psi,
  );

function driftSentence({ columns, score, groups }: Drift): string {
  const shifted = columns.filter((column) => column.shifted).sort((a, b) => b.psi - a.psi);
  const names = [
    ...shifted.slice(0, MOST_NAMED).map(({ name }) => name),
    ...(shifted.length > MOST_NAMED ? [`${shifted.length - MOST_NAMED} more`] : []),
  ];
  const ofColumns =
    shifted.length === 0
      ? `None of ${counted(columns.length, 'column')} has shifted`
      : `${listed(names)} ${shifted.length === 1 ? 'has' : 'have'} shifted`;
  const ofScore = !score
    ? ''
    : `; the score ${score.shifted ? `shows a ${sizeOf(score.psi)} shift` : 'has not'}`;
  const hidden =
    shifted.length === 0 && groups.some((group) => group.shifted.length > 0)
      ? ' There are shifts within groups, though.'
      : '';
  return `${ofColumns}${ofScore}.${hidden}`;
}

const driftContext = ({ rows, unmatched }: Drift): string =>
  `${whole(rows.current)} rows against ${whole(rows.reference)} reference rows.${unmatched.length > 0 ? ` In only one of the files: ${listed(unmatched)}.` : ''}`;

const driftTable = (drift: Drift): TextTable => ({
  head: ['Column', 'PSI', 'Test', 'p', 'Shift'],
  rows: byShift(drift).map(({ name, psi, test, p, shifted }) => [
    name,
    psiText(psi),
    test === 'ks' ? 'KS' : test,
    p < 0.001 ? '< 0.001' : p.toFixed(3),
    shifted ? sizeOf(psi) : 'none found',
  ]),
});

const groupDriftTable = ({ groups }: Drift): TextTable => ({
  head: ['Group', 'Shifted within it (PSI)'],
  rows: groups.map(({ column, value, compared, shifted }) => [
    groupName([column], [value]),
    !compared
      ? 'too few people to tell'
      : shifted.map(({ name, psi }) => `${name} (${psiText(psi)})`).join(', ') || 'none found',
  ]),
});

const binName = ({ from, to }: ColumnDrift['bins'][number]): string => {
  const short = (text: string) =>
    /^-?\d*\.\d{5,}/.test(text) ? String(Number(Number(text).toPrecision(3))) : text;
  return from === null || to === null
    ? '(missing)'
    : from === to
      ? short(from)
      : `${short(from)} to ${short(to)}`;
};

const binsTable = ({ name, bins }: ColumnDrift): TextTable => ({
  head: [name, 'Reference', 'Now'],
  rows: bins.map((bin) => [binName(bin), percent(bin.reference, 1), percent(bin.current, 1)]),
});

const MOST_BARS = 20;

function columnDetails(column: ColumnDrift) {
  const rows = column.bins.map((bin): Bar => ({
    name: binName(bin),
    value: 100 * (bin.current - bin.reference),
    tone: bin.current > bin.reference ? 'warm' : 'cool',
    text: `${percent(bin.reference, 1)} → ${percent(bin.current, 1)}`,
  }));
  return [barChart('Change in share, in points', rows, signed), folded(binsTable(column))];
}

export function driftDocument(result: Result<'drift'>): Document {
  const ranked = byShift(result);
  const rows = ranked.slice(0, MOST_BARS).map(({ name, psi, shifted }): Bar => ({
    name,
    value: psi,
    tone: shifted ? 'warm' : 'muted',
    text: `PSI ${psiText(psi)}${shifted ? ', shifted' : ''}`,
  }));
  return [
    lead(driftSentence(result)),
    aside(driftContext(result)),
    pageNotes(result.notes),
    barChart('Population stability index', rows, (psi) => psi.toFixed(2)),
    folded(driftTable(result)),
    onPage(
      section(
        'One column',
        choice(
          'Column',
          ranked.map(({ name }) => name),
          (at) => columnDetails(ranked[at]),
        ),
      ),
    ),
    result.groups.length > 0 && section('Within groups', groupDriftTable(result)),
  ];
}
