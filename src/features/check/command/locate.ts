import { relative } from 'node:path';
import type { Located } from './sarif';
import type { Plan } from '../../../protocol/workspace';
import type { Invocation } from '../../../cli/command';
import { scanScript } from '../../hints/command';
import type { Outcome } from './gate';

const fromHere = (path: string) => relative('.', path).replaceAll('\\', '/');

/** Failures stand at the training call, beside the script's other findings; without a script, on the audited file. */
export async function locate(
  plan: Plan,
  outcomes: readonly Outcome[],
  invocation: Invocation<object>,
): Promise<Located[]> {
  const { script, model, data } = plan.audit;
  const scanned = script === undefined ? undefined : await scanScript(invocation, script);
  const file = fromHere(script ?? model ?? data);
  // A notebook's lines are those of its JSON, so the cell is named in the message instead.
  const at = ({ cell, line, column }: { cell?: number; line: number; column?: number }, message: string) =>
    cell === undefined
      ? { file, line, column, message }
      : { file, line: 1, message: `${message} (cell ${cell}, line ${line})` };
  const fit = scanned?.fits.find(
    (each) => each.model === model && (!plan.observation || each.data === data),
  ) ??
    scanned?.fits.at(-1) ?? { line: 1 };
  const others =
    scanned?.findings.filter(({ rule, severity }) => rule !== 'fairness-gap' && severity !== 'note') ?? [];
  return [
    ...outcomes
      .filter(({ verdict, explained }) => verdict === 'fail' && !explained)
      .map(({ rule, sentence, accepted }): Located => ({
        rule,
        level: 'error',
        accepted,
        ...at(fit, sentence),
      })),
    ...others.map((found): Located => ({
      rule: found.rule,
      level: found.severity === 'warning' ? 'warning' : 'note',
      accepted: found.accepted,
      ...at(found, found.title),
    })),
  ];
}
