// A record as the service writes it: standing actions, with any chat between them.

const isChat = ({ type }) => type === "message" || type === "log";

export const countActions = (record) => record.actions.filter((action) => !isChat(action)).length;

/** Return the first `count` standing actions, and all the chat. */
export function firstActions(record, count) {
  let left = count;
  return record.actions.filter((action) => isChat(action) || left-- > 0);
}
