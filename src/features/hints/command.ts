import { relative } from 'node:path';
import { InputError, refusal } from '../../core/errors';
import { listed } from '../../present/format';
import type { Evidence, Finding } from './document/finding';
import { findingsOf, isAuditable, withStatedColumns } from './document/findings';
import { protectedInputs } from './document/protected-input';
import type { Span } from '../../script/analysis';
import { defineCommand, guessNotes, type Invocation } from '../../cli/command';
import { reasonAssumed } from '../../script/certainty';

/** A result that cannot be had is reported, and the findings that do not need it still stand. */
async function gatherEvidence(
  { fit, plan }: Evidence,
  { call, warn }: Invocation<object>,
): Promise<Evidence> {
  if (!plan) return { fit };
  const orNote = (error: unknown) => {
    warn([refusal(error).message]);
    return undefined;
  };
  const params = { audit: plan.audit };
  warn(guessNotes(plan));
  const profile = await call('profile', params).catch(orNote);
  const audit = isAuditable({ fit, plan }) ? await call('audit', params).catch(orNote) : undefined;
  return {
    fit,
    plan,
    profile,
    audit,
    proxies: audit && !audit.context.kind ? await call('proxies', params).catch(orNote) : undefined,
  };
}

export async function scanScript(invocation: Invocation<object>, script: string) {
  const { cells, analysis, plans } = await invocation.call('scan', { ...invocation.scope, script });
  const isNotebook = /\.ipynb$/i.test(script);
  const positionOf = ({ cell, start }: Span) => {
    const lines = cells[cell].slice(0, start).split('\n');
    return { cell: isNotebook ? cell + 1 : undefined, line: lines.length, column: lines.at(-1)!.length + 1 };
  };
  const fits = [];
  const findings = new Map<
    string,
    ReturnType<typeof positionOf> & Omit<Finding, 'span' | 'place' | 'rank'>
  >();
  for (const [at, fit] of analysis.fits.entries()) {
    const evidence = await gatherEvidence({ fit, plan: plans[at] }, invocation);
    const known = withStatedColumns(evidence);
    const { label, features, estimator, unknown, assumed } = known.fit;
    const { training, model } = plans[at]?.audit ?? {};
    fits.push({
      ...positionOf(fit.span),
      estimator,
      data: plans[at]?.observation ? plans[at].audit.data : training?.data,
      model,
      label,
      features,
      protected: protectedInputs(known),
      assumed,
      unknown,
    });
    for (const { span, rule, subject, severity, title, detail, accepted } of findingsOf(evidence)) {
      findings.set(JSON.stringify([span, title]), {
        ...positionOf(span),
        rule,
        subject,
        severity,
        title,
        detail,
        accepted,
      });
    }
  }
  return { fits, findings: [...findings.values()] };
}

export const scanCommand = defineCommand({
  name: 'scan',
  description: 'show which columns reach each model in a script, and what is wrong with them',
  target: ['<script>', 'a Python file or a notebook'],
  async run(invocation) {
    const { script } = invocation;
    if (script === undefined) throw new InputError('Give a Python file or a notebook to scan, not a folder.');
    const json = await scanScript(invocation, script);
    const where = ({ cell, line }: { cell?: number; line: number }) =>
      `${relative('.', script)}:${cell ? `cell ${cell}:` : ''}${line}`;
    const document = () => [
      json.fits.length === 0 ? ['No call that trains a model was found.'] : [],
      json.fits.map(
        (fit) =>
          `${where(fit)}: ${fit.estimator ?? 'A model'} learns ${fit.label ?? 'an unknown label'} from ${fit.features ? listed(fit.features.map((name) => (reasonAssumed(fit, name) ? `${name} (assumed)` : name))) : 'unknown columns'}.`,
      ),
      json.findings.map(
        (found) =>
          `${where(found)}: ${found.accepted ? 'accepted' : found.severity}: ${found.title} [${found.rule}]`,
      ),
    ];
    return { json, document };
  },
});
