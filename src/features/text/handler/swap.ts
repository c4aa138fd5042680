import { InputError } from '../../../core/errors';
import { massOf } from '../../../core/stats/moments';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { tableOf } from '../../../core/table/build';
import { cellAt } from '../../../core/table/table';
import { exchanger, type Exchange, type SwapList } from '../../../core/text/swap/exchange';
import { swapEffect } from '../../../core/text/swap/measure';
import type { SwapResult } from '../contract';
import type { OpenAudit } from '../../../engine/open/audit';
import { judgeOf } from '../../../engine/open/judge';
import type { Decided } from '../../../engine/open/outputs';
import type { Handler, Request } from '../../../engine/request';
import { wordListsFor } from './lists';
import { setBy } from '../../../core/settings';

const MOST_TEXTS = 2000;
const MOVERS = 10;

async function testList(
  list: SwapList,
  audit: OpenAudit,
  decisions: Decided,
  request: Request,
): Promise<SwapResult> {
  const { opened, population, scores, decided } = decisions;
  const job = request.stage(`Swapping ${list.name}`);
  const column = population.take(opened!.rows.columns[0]);
  const exchange = exchanger(list);
  const found: (Exchange & { at: number })[] = [];
  for (let at = 0; at < population.rowCount; at++) {
    const exchanged = massOf(population, at) > 0 && exchange(String(cellAt(column, at)));
    if (exchanged) found.push({ ...exchanged, at });
    await job.checkpoint();
  }
  const tested = Array.from(
    sampleRows(seededRandom(audit.seed), found.length, MOST_TEXTS),
    (nth) => found[nth],
  );
  const each = (valueOf: (at: number, nth: number) => number) =>
    Float64Array.from(tested, ({ at }, nth) => valueOf(at, nth));

  const after = await judgeOf(audit)(
    tableOf({ text: tested.map(({ text }) => text) }),
    (nth) => population.rows?.[tested[nth].at] ?? tested[nth].at,
    job,
  );
  const moves = each((at, nth) => after.scores[nth] - scores![at]);
  const flips = each((at, nth) => +(after.decided[nth] !== decided[at]));
  const [people, weights] = [population.people, population.weights].map(
    (all) => all && each((at) => all[at]),
  );

  const bySize = [...moves.keys()].sort((a, b) => Math.abs(moves[b]) - Math.abs(moves[a]));
  const distinct = new Map(bySize.map((nth) => [tested[nth].text, nth]));
  return {
    name: list.name,
    sides: list.sides,
    found: found.length,
    tested: tested.length,
    ...swapEffect({ moves, flips, directions: tested.map(({ direction }) => direction), people, weights }),
    movers: [...distinct].slice(0, MOVERS).map(([swapped, nth]) => {
      const { at } = tested[nth];
      return {
        row: population.rows?.[at] ?? at,
        text: String(cellAt(column, at)),
        swapped,
        before: scores![at],
        after: after.scores[nth],
        flipped: flips[nth] === 1,
      };
    }),
  };
}

export const swapTest: Handler<'swapTest'> = async (params, request) => {
  const { audit } = params;
  if (audit.settings.medium !== 'text')
    throw new InputError(`The swap test needs a model that reads texts${setBy('model')}.`);
  const { swaps, listsFile } = await wordListsFor(params);
  const decisions = await audit.decisions();
  const lists = [];
  for (const list of swaps)
    lists.push(
      await audit.remember('swap', [], list, async (own) =>
        testList(list, own, await own.decisions(), request),
      ),
    );
  return { rows: decisions.population.rowCount, lists, listsFile, context: decisions.context };
};
