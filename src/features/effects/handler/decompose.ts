import { decompose } from '../../../core/effects/anova/decompose';
import { spreadRows } from '../../../core/model/bind/sample';
import { weightedVariance } from '../../../core/stats/sums';
import type { Handler } from '../../../engine/request';
import { drawRows } from './draw';
import { cellsOf, scoredOf, varying } from './scored';

const MOST_ROWS = { structured: 200_000, blackBox: 20_000 };
const THINNED = { pairs: 12, pairBins: 32, mainBins: 256 };

export const decomposeModel: Handler<'decompose'> = async (
  { audit, weighting, sample, thinned },
  request,
) => {
  const scored = varying(await scoredOf(audit, request, true));
  const drawn = drawRows(
    scored,
    sample ?? MOST_ROWS[scored.opened.model.structure ? 'structured' : 'blackBox'],
  );
  const result = await decompose(
    scored.scorer,
    drawn,
    { weighting, seed: audit.seed },
    request.stage('Decomposing'),
  );
  const { bins, terms, weights, before, flipped, exact, beyondPairs, unexplained } = result;
  const cells = bins.map(({ points }) => cellsOf(points));
  const nameOf = (input: number) => bins[input].points.name;
  const shown = (input: number, most: number) => spreadRows(bins[input].count, thinned ? most : Infinity);

  const main = terms.main.map((values, input) => ({
    feature: nameOf(input),
    strength: Math.sqrt(weightedVariance(values, weights.main[input])),
    flipped: flipped[input],
    points: shown(input, THINNED.mainBins).map((bin) => ({
      x: cells[input][bin],
      y: values[bin],
      before: before[input][bin],
      weight: weights.main[input][bin],
    })),
  }));
  const pairs = terms.pairs
    .map((pair, at) => ({ ...pair, strength: Math.sqrt(weightedVariance(pair.values, weights.pairs[at])) }))
    .sort((a, b) => b.strength - a.strength)
    .slice(0, thinned ? THINNED.pairs : undefined)
    .map(({ first, second, values, strength }) => {
      const [rows, columns] = [shown(first, THINNED.pairBins), shown(second, THINNED.pairBins)];
      return {
        features: [nameOf(first), nameOf(second)] as const,
        strength,
        grids: [rows.map((bin) => cells[first][bin]), columns.map((bin) => cells[second][bin])] as const,
        values: rows.map((row) => columns.map((column) => values[row * bins[second].count + column])),
      };
    });
  return {
    ...drawn.about,
    weighting,
    exact,
    intercept: terms.intercept,
    main,
    pairs,
    beyondPairs,
    unexplained,
  };
};
