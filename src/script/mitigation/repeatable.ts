import { InputError } from '../../core/errors';
import type { ScriptEnvironment } from '../analysis';
import { traceScript } from '../analyze';
import { words, type Call } from '../run/call';
import { spanKey, type Watcher } from '../run/findings';
import type { RowsUse } from './group-sources';
import type { Outline } from './outline';

/** They draw from a random stream, unless the call has a seed of its own. */
const DRAWING =
  words(`sample shuffle permutation permuted choice choices rand randn random random_sample randint
  integers uniform normal standard_normal binomial resample train_test_split`);
/** They use up what they give. */
const CONSUMING = words('pop popitem next get_chunk');

const isUnrepeatable = (call: Call): boolean =>
  CONSUMING.has(call.name) || (DRAWING.has(call.name) && typeof call.option('random_state') !== 'number');

/** An edit writes the rows' expression a second time, so it must give the same rows again, in the same order. */
export function requireRepeatable(
  outline: Outline,
  environment: ScriptEnvironment,
  { line, rows }: RowsUse,
): void {
  const text = outline.text(line, rows);
  if (!text.includes('(')) return;
  const [statement, expression] = [line.statement, rows].map((part) => spanKey(outline.span(line, part)));
  const culprits: string[] = [];
  let latest: string | undefined;
  const watcher: Watcher = {
    executing(syntax, { machine, code }) {
      const span = machine.span(code, syntax);
      if (span && spanKey(span) === statement) latest = undefined;
      return () => undefined;
    },
    called(call) {
      if (isUnrepeatable(call)) latest = call.name;
    },
    evaluated(_value, _context, _syntax, span) {
      if (latest && span && spanKey(span) === expression) culprits.push(latest);
    },
  };
  traceScript(outline.cells, environment, { watcher });
  if (culprits.length > 0)
    throw new InputError(
      `The edit needs ${text} twice, and ${culprits[0]}() would give something else the second time. Assign it to a variable first.`,
    );
}
