import { basename } from 'node:path';
import { version } from '../../../../package.json';
import { withPaths } from '../../../config/paths';
import { auditSchema } from '../../../config/spec';
import { InputError } from '../../../core/errors';
import { audienceDocument } from '../../audiences/document';
import { markdownOf } from '../../../present/markdown';
import { optionsTable } from '../../mitigate/document/options';
import { recordDocument } from '../document';
import { callKey } from '../contract';
import { hashFiles } from '../../../runtime/hash';
import { OpenAudit } from '../../../engine/open/audit';
import type { Handler, Request } from '../../../engine/request';
import { answersFor } from './answers';
import { reportPage } from './page';
import { exportFor } from '../../audiences/handler/export';
import { mitigations } from '../../mitigate/handler/mitigations';

async function inputsOf({
  settings: { data, join, training, model, preprocessors = [], sideFiles = [], script },
}: OpenAudit) {
  const files = [
    ['data', data],
    ['second file', join?.data],
    ['training data', training?.data === data ? undefined : training?.data],
    ['model', model],
    ...preprocessors.map((path) => ['preprocessor', path] as const),
    ...sideFiles.map((path) => ["model's settings", path] as const),
    ['script', script],
  ] as const;
  const inputs = [];
  for (const [role, path] of files)
    if (path !== undefined) inputs.push({ role, name: basename(path), sha256: await hashFiles([path]) });
  return inputs;
}

/** The reason stands in for the options where none can be tried. */
const alternativesOf = (audit: OpenAudit, request: Request) =>
  mitigations({ audit }, request).catch((error: unknown) => {
    if (error instanceof InputError) return `None could be tried. ${error.message}`;
    throw error;
  });

export const report: Handler<'report'> = async (
  { audit, title, audience, row, withAlternatives },
  request,
) => {
  const { content, notes } = await exportFor({ audit, audience, row }, request);
  const document = audienceDocument(content);
  if (audience === 'applicant')
    return {
      html: await reportPage({ title: document.title, content, answers: {} }),
      card: markdownOf(document),
      notes,
    };

  const alternatives = withAlternatives
    ? await alternativesOf(audit, request)
    : 'None were tried for this report.';
  const record = recordDocument({
    version,
    at: new Date().toISOString(),
    inputs: await inputsOf(audit),
    // A reader has no use for the folders of this machine, nor any business with them.
    settings: withPaths(
      Object.fromEntries(Object.entries(audit.spec).filter(([key]) => key in auditSchema.shape)),
      (path) => basename(path),
    ),
    alternatives: typeof alternatives === 'string' ? alternatives : optionsTable(alternatives),
  });
  const answers = audience === 'developer' ? await answersFor(audit, request) : {};
  if (audience === 'developer' && typeof alternatives !== 'string')
    answers[callKey('mitigations', { quick: true })] = alternatives;
  return {
    html: await reportPage({ title, content, record, answers }),
    card: markdownOf({ title: `Model card: ${title}`, sections: [...document.sections, ...record.sections] }),
    notes,
  };
};
