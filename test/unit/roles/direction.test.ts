import { expect, test } from 'vitest';
import { affirmation, favouredOf, leaningOf, leaningOfVariable } from '../../../src/core/roles/direction';

test.each([
  [['Accept', 'Reject'], 'Accept'],
  [['Not approved', 'Approved'], 'Approved'],
  [['fraud', 'legit'], 'legit'],
  [['불합격', '합격'], '합격'],
  [['No', 'Yes'], undefined],
  [['Accept', 'Refer', 'Reject'], undefined],
])('of %j, people want %s', (classes, wanted) => expect(favouredOf(classes)).toBe(wanted));

test.each([
  [
    -1,
    'two_year_recid isFraud 연체여부 stroke Exited Attrition Termd diabetes died rejected HeartDisease No-show',
  ],
  [-1, 'not_invited ineligible unpaid disqualified 불합격 DEATH_EVENT is_high_risk'],
  [1, 'hired no_default Survived loan_approved nondefault low_risk 합격여부'],
  [0, 'y target Outcome loan_status class credit_risk good_bad income_risk index insurance'],
])('the leaning is %i for %s', (leaning, names) => {
  for (const name of names.split(' ')) expect(leaningOf(name), name).toBe(leaning);
});

test.each([
  ['1', ['0'], 1],
  ['0', ['1'], -1],
  ['>50K', ['<=50K'], 1],
  ['<=50K.', ['>50K.'], -1],
  ['<30', ['NO'], 1],
  ['Presence', ['Absence'], 1],
  ['2', ['1'], 0],
  ['1', ['2'], 0],
  ['B', ['A'], 0],
])('%s against %j affirms its column by %i', (value, others, sign) =>
  expect(affirmation(value, others)).toBe(sign),
);

test.each([
  ['default_train_predictions', 0],
  ['y_pred_default', 0],
  ['approved_default', 1],
  ['default_proba', -1],
  ['p_default', -1],
  ['willDefault', -1],
])('the variable %s leans %i', (name, leaning) => {
  expect(leaningOfVariable(name)).toBe(leaning);
});
