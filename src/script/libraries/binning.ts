import type { Literal } from '../../core/prepare/recipe';
import { combine, constant, statistic } from '../frames/combine';
import { asOperand, obscure } from '../frames/compute';
import { isSingle, withColumns, type Column, type Data } from '../frames/data';
import { lookUp } from '../frames/encode';
import type { Call } from '../run/call';
import { allKnown, itemsOf, literalOf } from '../run/values';

/** As pandas writes intervals between whole numbers. */
function intervalNames(edges: readonly Column[], right: boolean): string[] | undefined {
  const numbers = allKnown(
    edges.map(({ value }) =>
      value.op === 'constant' && Number.isInteger(value.value) ? value.value : undefined,
    ),
  );
  return numbers
    ?.slice(1)
    .map((high, i) => (right ? `(${numbers[i]}, ${high}]` : `[${numbers[i]}, ${high})`));
}

function binned(
  data: Data,
  call: Call,
  edges: readonly Column[] | undefined,
  lowest: boolean | undefined,
): Data {
  const { machine } = call;
  const [column] = data.columns;
  const [labels, right] = [call.option('labels'), call.flag('right', true)];
  const names = allKnown(itemsOf(labels)?.map(literalOf));
  if (!isSingle(data) || !edges || right === undefined || lowest === undefined || (labels && !names)) {
    return withColumns(
      data,
      obscure(machine, data, `${call.name}()`).columns.map((cut) => ({
        ...cut,
        type: labels === false ? 'number' : 'category',
      })),
    );
  }
  const bin = combine('bin', [column, constant(Number(right)), constant(Number(lowest)), ...edges]);
  if (labels === false) return withColumns(data, [bin]);
  // Where we cannot spell the intervals, their order stands for them.
  const categories: Literal[] =
    names ?? (lowest ? undefined : intervalNames(edges, right)) ?? edges.slice(1).map((_, i) => i);
  const named = lookUp(
    bin,
    categories.map((name, i) => [i, name]),
    constant(null),
  );
  return withColumns(data, [
    { ...named, type: 'category', categories, sortKey: names ? undefined : bin.value },
  ]);
}

export function cut(data: Data, call: Call): Data {
  const bins = call.get(1, 'bins');
  if (typeof bins !== 'number' || !(bins > 0 && bins <= 100) || !isSingle(data)) {
    return binned(
      data,
      call,
      itemsOf(bins)?.map((edge) => asOperand(call.machine, edge)),
      call.flag('include_lowest'),
    );
  }
  const [low, high] = [0, 1].map((at) => statistic(data.columns[0], data.rows, 'quantile', at));
  const width = combine('/', [combine('-', [high, low]), constant(bins)]);
  const inner = Array.from({ length: bins - 1 }, (_, i) =>
    combine('+', [combine('*', [width, constant(i + 1)]), low]),
  );
  return binned(data, call, [constant(-Infinity), ...inner, constant(Infinity)], false);
}

export function quantileCut(data: Data, call: Call): Data {
  const parts = call.get(1, 'q');
  const shares =
    typeof parts === 'number' && parts > 0 && parts <= 100
      ? Array.from({ length: parts + 1 }, (_, i) => (i === parts ? 1 : i * (1 / parts)))
      : itemsOf(parts);
  const known = isSingle(data) && shares?.every((share) => typeof share === 'number') ? shares : undefined;
  return binned(
    data,
    call,
    known?.map((share) => statistic(data.columns[0], data.rows, 'quantile', share)),
    true,
  );
}
