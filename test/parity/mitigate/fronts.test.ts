import { describe, expect, test } from 'vitest';
import { decide } from '../../../src/core/fairness/outcomes';
import { UNWATCHED } from '../../../src/core/job';
import { fitLinear } from '../../../src/core/learn/linear';
import { byCell } from '../../../src/core/mitigate/cohort';
import { bestMixture, draw } from '../../../src/core/mitigate/mixture';
import { Parity } from '../../../src/core/mitigate/parity';
import { exponentiatedGradient, gridSearch, plainGains } from '../../../src/core/mitigate/reductions';
import { decideByGroup, groupThresholds, TOLERANCES } from '../../../src/core/mitigate/thresholds';
import { seededRandom } from '../../../src/core/stats/random';
import { cellAt, findColumn, takeRows } from '../../../src/core/table/table';
import { loadTable } from '../../../src/runtime/load-table';
import { hasPublicData, publicData } from '../../support/public-data';
import studies from './fixtures/fronts.json';

async function split(file: string, study: (typeof studies)['adult.csv']) {
  const { table } = await loadTable(publicData(file));
  const cell = (name: string, row: number) => String(cellAt(findColumn(table, name)!, row));
  const groupOf = (row: number) => study.groups.indexOf(cell(study.protected, row));
  const kept = [...Array(table.rowCount).keys()].filter((row) => groupOf(row) >= 0);
  const features = { ...table, columns: study.features.split(' ').map((name) => findColumn(table, name)!) };
  return [kept.filter((_, at) => at % 3 > 0), kept.filter((_, at) => at % 3 === 0)].map((rows) => ({
    table: takeRows(features, rows),
    groups: Int32Array.from(rows, groupOf),
    groupCount: study.groups.length,
    truth: Int8Array.from(rows, (row) => +(cell(study.label, row) === study.positive)),
  }));
}

describe.skipIf(!hasPublicData).each(Object.entries(studies))('on %s', (file, study) => {
  test.each(['demographic-parity', 'equal-opportunity', 'equalized-odds'] as const)(
    "no point of Fairlearn's beats our front for %s",
    { timeout: 120_000 },
    async (criterion) => {
      const [training, heldOut] = await split(file, study);
      const [parity, judge] = [training, heldOut].map((cohort) => new Parity(cohort, criterion, false));
      const oracle = async (gains: readonly number[]) => {
        const signed = byCell(training, gains);
        const [target, weights] = [signed.map((gain) => +(gain > 0)), signed.map(Math.abs)];
        const model = await fitLinear(training.table, { task: 'binary', target, weights }, UNWATCHED);
        return {
          gains,
          model,
          selected: parity.selectedBy(decide(await model.predict(training.table), 0.5)),
        };
      };
      const plain = await oracle(plainGains(training.groupCount));
      const fits = [
        plain,
        ...(await gridSearch(parity, plain, oracle)),
        ...(await exponentiatedGradient(parity, plain, oracle)),
      ];
      const scores = await Promise.all(fits.map(({ model }) => model.predict(heldOut.table)));
      const random = seededRandom(0);
      const [mixed] = bestMixture([fits.map(({ selected }, at) => ({ selected, at }))], parity, 0.002);
      const within = groupThresholds(parity, await plain.model.predict(training.table));
      const ours = [
        ...scores.map((each) => decide(each, 0.5)),
        heldOut.truth.map((_, row) => +(scores[draw(mixed, random).at][row] >= 0.5)),
        ...TOLERANCES.map((each) => decideByGroup(within(each).groups, heldOut.groups, scores[0], random)),
      ].map((decided) => judge.selectedBy(decided));

      // One standard error of each figure, which is half of what an interval allows.
      const accuracyError = 0.5 / Math.sqrt(heldOut.groups.length);
      // Both sides' gaps are drawn by lot, so their errors add.
      const gapError = Math.SQRT1_2 / Math.sqrt(Math.min(...judge.rates.map(({ people }) => people)));
      const unmatched = study.fronts[criterion].filter(
        ({ accuracy, difference }) =>
          !ours.some(
            (each) =>
              judge.accuracy(each) >= accuracy - accuracyError && judge.gap(each) <= difference + gapError,
          ),
      );
      expect(unmatched).toEqual([]);
    },
  );
});
