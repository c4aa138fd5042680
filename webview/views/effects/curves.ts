import {
  effectsMethodSentence,
  effectsSentence,
  effectsTable,
  heightName,
  isRelative,
  surfaceMethodSentence,
  surfaceSentence,
  surfaceTable,
} from '../../../src/features/effects/document/curves';
import {
  dependenceMethodSentence,
  dependenceSentence,
  dependenceTable,
} from '../../../src/features/effects/document/dependence';
import { scoreText } from '../../../src/features/effects/document/scores';
import { SCALE_NAMES } from '../../../src/features/explain/document/attributions';
import { groupName } from '../../../src/present/groups';
import type { Dependence, Described, Effects, Surface } from '../../../src/features/effects/contract';
import { aside, lead } from '../../ui/dom';
import { foldedTable } from '../../ui/table';
import { curvesChart, MOST_SERIES, scoreAxis, surfaceChart, type Plotted } from './plots';

export function curveDetails(effects: Effects) {
  const { grid, values, by, groups = [], individuals = [] } = effects;
  const curves: Plotted[] = [
    ...(by === undefined ? [{ name: 'Mean', grid, values }] : []),
    ...groups.slice(0, MOST_SERIES).map((curve) => ({ ...curve, name: groupName([by!], [curve.group]) })),
    ...individuals.map(({ row, values }) => ({ name: `row ${row}`, grid, values, style: 'faint' as const })),
  ];
  return [
    lead(effectsSentence(effects)),
    curvesChart(effects.feature, curves, scoreAxis(effects, heightName(effects), isRelative(effects))),
    groups.length > MOST_SERIES && aside(`The ${MOST_SERIES} largest groups are drawn; the table has all.`),
    foldedTable(effectsTable(effects)),
    aside(effectsMethodSentence(effects)),
    effects.notes.map(aside),
  ];
}

export function surfaceDetails(surface: Described & Surface) {
  const all = surface.values.flat();
  const middle = (Math.min(...all) + Math.max(...all)) / 2;
  return [
    lead(surfaceSentence(surface)),
    surfaceChart(surface, surface, middle, false),
    aside(`Orange is above ${scoreText(surface, middle)}, and blue, or a dash, below.`),
    foldedTable(surfaceTable(surface, (value) => scoreText(surface, value))),
    aside(surfaceMethodSentence(surface)),
    surface.notes.map(aside),
  ];
}

/** A colour for each group of the partner. Where colours run out, the smaller groups share the last. */
function clouds({ feature, grid, values, partner }: Dependence): Plotted[] {
  if (!partner) return [{ name: feature, grid, values, style: 'dots' }];
  const all = partner.groups.map((group, code) => ({
    name: `${partner.feature}: ${group}`,
    rows: [...grid.keys()].filter((row) => partner.groupOfRow[row] === code),
  }));
  const small =
    all.length > MOST_SERIES
      ? all.toSorted((a, b) => b.rows.length - a.rows.length).slice(MOST_SERIES - 1)
      : [];
  return [
    ...all.filter((group) => !small.includes(group)),
    { name: 'others', rows: small.flatMap(({ rows }) => rows) },
  ]
    .filter(({ rows }) => rows.length > 0)
    .map(({ name, rows }) => ({
      name,
      grid: rows.map((row) => grid[row]),
      values: rows.map((row) => values[row]),
      style: 'dots',
    }));
}

export function dependenceDetails(dependence: Dependence) {
  const axis = scoreAxis(dependence, `SHAP value, in ${SCALE_NAMES[dependence.scale]}`, true);
  return [
    lead(dependenceSentence(dependence)),
    curvesChart(dependence.feature, clouds(dependence), axis),
    foldedTable(dependenceTable(dependence), 'Some of the rows'),
    aside(dependenceMethodSentence(dependence)),
  ];
}
