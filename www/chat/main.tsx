// The chat page. Its conversation is the stand-alone React example of the manual, unchanged.

import { useState } from "react";
import { isBusy, type Turn, useConversation } from "../../docs/examples/use-conversation.js";
import { TOOL, TOOL_RESULT } from "../api/chat/scripts.js";
import { ChunkPanel } from "../shared/chunks.js";
import { Select } from "../shared/fields.js";
import { Follow } from "../shared/follow.js";
import { Intro, mountPage } from "../shared/page.js";
import { count } from "../shared/plural.js";
import { useRedraw } from "../shared/redraw.js";
import { Composer } from "./composer.js";
import { OnTextGrowth } from "./parts.js";
import { ConnectionFields, PROVIDER_NAMES, ScriptNotice } from "./provider.js";
import { isOwnServer, NEW_CONNECTION, ownRequest, type Provider, scriptedRequest } from "./servers.js";
import { TurnView } from "./turn.js";
import { Wire } from "./wire.js";
import "./chat.css";

function Chat() {
  const redraw = useRedraw();
  const [provider, setProvider] = useState<Provider>("openai-chat");
  const [connections, setConnections] = useState({ "own-openai": NEW_CONNECTION, "own-ollama": NEW_CONNECTION });
  const [wire, setWire] = useState(() => new Wire(redraw));
  // A turn keeps the `ask` of the render that started it, so all of its steps share this wire.
  const nextWire = new Wire(redraw);
  const { turns, send, stop, retry, clear } = useConversation({
    name: provider,
    tools: { [TOOL.name]: () => TOOL_RESULT },
    ask(history, options) {
      setWire(nextWire);
      const request = isOwnServer(provider)
        ? ownRequest(provider, connections[provider], history)
        : scriptedRequest(provider, history.at(-1) as Turn);
      return nextWire.read(request, options);
    },
  });
  const latest = turns.at(-1);
  const isAnswering = turns.some(isBusy);
  const unsent = isOwnServer(provider) ? turns.filter((turn) => (turn.kept ?? turn).backend !== provider).length : 0;
  const startAgain = () => {
    clear();
    setWire(nextWire);
  };

  return (
    <>
      <Intro title="One chat state for every provider">
        <code>readChat(fetch(…))</code> detects the wire format and yields text, reasoning and tool arguments as they
        grow.
      </Intro>
      <div className="panel provider">
        <Select label="Provider" options={PROVIDER_NAMES} value={provider} onChange={setProvider} />
        {isOwnServer(provider) ? (
          <ConnectionFields
            server={provider}
            connection={connections[provider]}
            onChange={(connection) => setConnections({ ...connections, [provider]: connection })}
          />
        ) : (
          <ScriptNotice format={provider} />
        )}
      </div>
      <div className="chat">
        <div className="panel stream-panel conversation">
          <div className="panel-head">
            <h2>Conversation</h2>
            <div className="row">
              <button type="button" className="small" disabled={!isAnswering} onClick={stop}>
                Stop
              </button>
              <button type="button" className="small" disabled={!latest || isAnswering} onClick={retry}>
                Retry
              </button>
              <button
                type="button"
                className="small danger"
                disabled={!isAnswering || !!latest?.question}
                onClick={() => wire.cut()}
              >
                Cut the connection
              </button>
              <button type="button" className="small" disabled={!latest} onClick={startAgain}>
                New conversation
              </button>
            </div>
          </div>
          <Follow label="Conversation" restart={latest?.id}>
            {!latest && (
              <p className="empty">
                {isOwnServer(provider) ? "Enter your server's URL and write a message" : "Choose a suggestion below"},
                then try cutting the connection halfway.
              </p>
            )}
            <OnTextGrowth value={redraw}>
              {turns.map((turn) => (
                <TurnView key={turn.id} turn={turn} wire={turn === latest ? wire : undefined} />
              ))}
            </OnTextGrowth>
            {unsent > 0 && (
              <p className="earlier">
                Not sent to this server: {count(unsent, "turn")} that another provider answered.
              </p>
            )}
          </Follow>
          <Composer provider={provider} onSend={send} />
        </div>
        <ChunkPanel title="Raw bytes" log={wire.log} />
      </div>
    </>
  );
}

mountPage("chat", <Chat />);
