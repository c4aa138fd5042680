import type { AuditSpec } from './spec';

/** The spec with each of its file paths converted, for moving between relative and absolute ones. */
export function withPaths<Spec extends AuditSpec>(spec: Spec, convert: (path: string) => string): Spec {
  const { data, script, model, preprocessors, join, reference, live } = spec;
  return {
    ...spec,
    ...(data && { data: convert(data) }),
    ...(script && { script: convert(script) }),
    ...(model && { model: convert(model) }),
    ...(preprocessors && { preprocessors: preprocessors.map(convert) }),
    ...(reference && { reference: convert(reference) }),
    ...(live && { live: convert(live) }),
    ...(join && { join: { ...join, data: convert(join.data) } }),
  };
}
