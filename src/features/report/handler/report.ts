import { basename } from 'node:path';
import { version } from '../../../../package.json';
import { withPaths } from '../../../config/paths';
import { auditSchema } from '../../../config/spec';
import { audienceDocument } from '../../audiences/document';
import { markdownOf } from '../../../present/markdown';
import { recordDocument } from '../document/record';
import { hashFiles } from '../../../runtime/hash';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Handler } from '../../../engine/request';
import { reportPage } from './page';
import { exportFor } from '../../audiences/handler/export';
import { alternativesTo, appendixOf, orReason } from './results';
import { audit as auditGroups } from '../../fairness/handler/audit';
import { proxies } from '../../proxies/handler/proxies';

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
  { audit, title, audience, row, withAlternatives, withSearch = false, withAppendix },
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

  const audited = await orReason(auditGroups({ audit }, request));
  const alternatives = withAlternatives
    ? await alternativesTo(audit, audited, withSearch, request)
    : undefined;
  const at = new Date().toISOString();
  const record = recordDocument({
    version,
    at,
    inputs: await inputsOf(audit),
    // A reader has no use for the folders of this machine, nor any business with them.
    settings: withPaths(
      Object.fromEntries(Object.entries(audit.spec).filter(([key]) => key in auditSchema.shape)),
      (path) => basename(path),
    ),
    alternatives,
  });
  const results =
    audience === 'developer'
      ? {
          at,
          audit: audited,
          accepted: audit.spec.accepted,
          guessed: audit.spec.guessed,
          proxies: audit.settings.medium ? undefined : await orReason(proxies({ audit }, request)),
          alternatives,
          appendix: withAppendix ? await appendixOf(audit, audited, request) : undefined,
        }
      : undefined;
  return {
    html: await reportPage({ title, content, record, results }),
    card: markdownOf({ title: `Model card: ${title}`, content: [document.content, record.content] }),
    notes,
  };
};
