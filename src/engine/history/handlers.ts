import type { HistoryMethods } from '../../protocol/history';
import type { Handlers } from '../request';

export const historyHandlers: Handlers<HistoryMethods> = {};
