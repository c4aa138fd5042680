import type { Rate } from '../../../src/core/stats/interval';
import { effectFormat, effectText } from '../../../src/features/causal/document/estimate';
import type { CausalBasis } from '../../../src/features/causal/contract';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';

interface NamedEffect extends Pick<Bar, 'name' | 'tone'> {
  readonly effect: Rate;
}

export const effectBars = (result: CausalBasis, title: string, rows: readonly NamedEffect[]) =>
  chart(
    bars(
      title,
      rows.map(({ name, tone, effect }) => ({ name, tone, ...effect, text: effectText(result, effect) })),
      effectFormat(result),
    ),
  );
