import { expect, test } from 'vitest';
import { favouredOf } from '../../../src/core/roles/guess';

test.each([
  [['Accept', 'Reject'], 'Accept'],
  [['Not approved', 'Approved'], 'Approved'],
  [['fraud', 'legit'], 'legit'],
  [['불합격', '합격'], '합격'],
  [['No', 'Yes'], undefined],
  [['Accept', 'Refer', 'Reject'], undefined],
])('of %j, people want %s', (classes, wanted) => expect(favouredOf(classes)).toBe(wanted));
