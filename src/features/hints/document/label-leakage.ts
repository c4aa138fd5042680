import { auc } from '../../../present/format';
import { reasonAssumed } from '../../../script/certainty';
import { spanOfFeature, type Finding, type Rule } from './finding';

export const labelLeakage: Rule = ({ fit, profile }) => {
  const { label, features } = fit;
  const finding = (feature: string, title: string): Finding => ({
    rule: 'label-leakage',
    subject: feature,
    severity: 'warning',
    title,
    detail:
      'If it is not known when the decision is made, the model will look better, and fairer, than it is.',
    span: spanOfFeature(fit, feature),
    feature,
    rank: 5,
  });
  const leaks = (profile?.leaks ?? []).filter(
    ({ feature }) => feature !== label && features?.includes(feature),
  );
  return [
    ...(label !== null && features?.includes(label) && !reasonAssumed(fit, label)
      ? [finding(label, `${label}: the label is also among the features`)]
      : []),
    ...leaks.map((leak) =>
      finding(leak.feature, `${leak.feature}: gives away the label by itself (AUC ${auc(leak.auc)})`),
    ),
  ];
};
