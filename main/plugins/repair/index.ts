import type { Plugin, SessionHandle } from '../../core/plugin';
import { mendCall } from './call';
import { liveFilter } from './live';
import { remindOfPrintedCalls } from './reminder';
import { mendReply } from './reply';

/** Mends clumsy calls, where only one reading is possible. */
const repair: Plugin = (api) => {
  const toolsOf = (session: SessionHandle) => api.experimental.listTools(session);
  const namesOf = (session: SessionHandle) => toolsOf(session).map(({ name }) => name);

  api.on('stream_start', ({ filter }, { session }) => ({
    filter: liveFilter(filter, namesOf(session)),
  }));
  api.on('assistant_message', ({ message }, { session }) => ({
    message: mendReply(message, namesOf(session)),
  }));
  api.on('tool_call_raw', (call, { session }) => mendCall(call, toolsOf(session)));
  remindOfPrintedCalls(api, namesOf);
};

export default repair;
