export const historyCommands = [];
