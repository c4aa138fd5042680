import type { HistoryMethods } from '../../protocol/history';
import type { Handlers } from '../request';
import { compare } from './compare';
import { drift } from './drift';
import { describeRun, history } from './runs';
import { feedback, periods } from './timelines';

export const historyHandlers: Handlers<HistoryMethods> = {
  describeRun,
  history,
  compare,
  drift,
  periods,
  feedback,
};
