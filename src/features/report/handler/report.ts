import { basename } from 'node:path';
import { version } from '../../../../package.json';
import { withPaths } from '../../../config/paths';
import { auditSchema } from '../../../config/spec';
import { audienceDocument } from '../../audiences/document';
import { markdownOf } from '../../../present/markdown';
import { optionsTable } from '../../mitigate/document/options';
import { recordDocument } from '../document/record';
import { hashFiles } from '../../../runtime/hash';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Handler } from '../../../engine/request';
import { reportPage } from './page';
import { exportFor } from '../../audiences/handler/export';
import { mitigations } from '../../mitigate/handler/mitigations';
import { orReason, developerResults } from './results';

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

export const report: Handler<'report'> = async (
  { audit, title, audience, row, withAlternatives },
  request,
) => {
  const { content, notes } = await exportFor({ audit, audience, row }, request);
  const document = audienceDocument(content);
  if (audience === 'applicant')
    return {
      html: await reportPage({ title: document.title, content }),
      card: markdownOf(document),
      notes,
    };

  const tried = withAlternatives ? await orReason(mitigations({ audit }, request)) : undefined;
  const alternatives = typeof tried === 'object' ? tried : undefined;
  const whyNone =
    typeof tried === 'string' ? `None could be tried. ${tried}` : 'None were tried for this report.';
  const record = recordDocument({
    version,
    at: new Date().toISOString(),
    inputs: await inputsOf(audit),
    // A reader has no use for the folders of this machine, nor any business with them.
    settings: withPaths(
      Object.fromEntries(Object.entries(audit.spec).filter(([key]) => key in auditSchema.shape)),
      (path) => basename(path),
    ),
    alternatives: alternatives ? optionsTable(alternatives) : whyNone,
  });
  const results =
    audience === 'developer' ? { ...(await developerResults(audit, request)), alternatives } : undefined;
  return {
    html: await reportPage({ title, content, record, results }),
    card: markdownOf({ title: `Model card: ${title}`, content: [document.content, record.content] }),
    notes,
  };
};
