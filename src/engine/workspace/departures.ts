import { basename } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import type { Departure } from '../../protocol/workspace';
import type { LocatedFit } from './located-fit';

/** Where what `evenhand.json` stores for a fit differs from what its script now says. */
export function departuresOf(
  stored: AuditSpec,
  { fit, training, models }: LocatedFit,
  script: string,
  isRenamed: boolean,
): Departure[] {
  const name = basename(script);
  const { model, label, features, data } = stored;
  const known = fit.unknown === undefined ? fit.features?.toSorted().join() : undefined;
  const all: [key: Departure['key'], differs: unknown, text: () => string][] = [
    [
      'script',
      stored.script !== undefined && isRenamed,
      () => `${basename(stored.script!)} is gone, and ${name} is taken for it`,
    ],
    [
      'model',
      model && models.length > 0 && !models.includes(model),
      () => `${basename(model!)} is audited, but ${name} saves ${basename(models[0])}`,
    ],
    [
      'label',
      label && fit.label && label !== fit.label,
      () => `the label is ${label}, but ${name} trains on ${fit.label}`,
    ],
    [
      'features',
      features && known !== undefined && known !== features.toSorted().join(),
      () => `the inputs are not those that ${name} gives the model`,
    ],
    [
      'data',
      data && training && data !== training.data,
      () => `${basename(data!)} is audited, and ${name} trains on ${basename(training!.data)}`,
    ],
  ];
  return all.flatMap(([key, differs, text]) => (differs ? { key, text: text() } : []));
}
