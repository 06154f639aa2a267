import { type FormEvent, type KeyboardEvent, useState } from "react";
import { MessageBox } from "../../docs/examples/react-chat.js";
import { FORMATS } from "../api/chat/formats.js";
import { SCRIPTS } from "../api/chat/scripts.js";
import { isOwnServer, type Provider } from "./servers.js";

/** A touch keyboard has no Shift+Enter, so there Enter starts a line. It also ends the composing of a character. */
function isSendKey({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !nativeEvent.isComposing && !matchMedia("(pointer: coarse)").matches;
}

/** The message box, and the prompts that have a script. */
export function Composer({ provider, onSend }: { provider: Provider; onSend: (prompt: string) => void }) {
  const [draft, setDraft] = useState("");
  const submit = (event: FormEvent | KeyboardEvent) => {
    event.preventDefault();
    if (draft.trim()) onSend(draft.trim());
    setDraft("");
  };
  return (
    <form className="panel-foot" onSubmit={submit}>
      {!isOwnServer(provider) && (
        <div className="row suggestions">
          {[...SCRIPTS]
            .filter(([, script]) => FORMATS[provider].canSend?.(script) ?? true)
            .map(([prompt]) => (
              <button key={prompt} type="button" className="small" onClick={() => onSend(prompt)}>
                {prompt}
              </button>
            ))}
        </div>
      )}
      <div className="row composer">
        <MessageBox
          placeholder="Write a message"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={(event) => isSendKey(event) && submit(event)}
        />
        <button type="submit" className="primary">
          Send
        </button>
      </div>
    </form>
  );
}
