// The choice of who answers.

import { FORMATS, type WireFormat } from "../api/chat/formats.js";
import { TOOL } from "../api/chat/scripts.js";
import { hasServer } from "../shared/endpoint.js";
import { Select, TextField } from "../shared/fields.js";
import { type Connection, OWN_SERVERS, type OwnServer, type Provider } from "./servers.js";

export const PROVIDER_NAMES = Object.fromEntries([
  ...Object.entries(FORMATS).map(([id, { name }]) => [id, `${name} (scripted)`]),
  ...Object.entries(OWN_SERVERS).map(([id, { name }]) => [id, name]),
]) as Record<Provider, string>;

const ANSWERS = { text: "Text", tool: `Text or ${TOOL.name}()`, json: "A trip as JSON" };

export function ScriptNotice({ format }: { format: WireFormat }) {
  const { hasWholeCalls, note } = FORMATS[format];
  return (
    <p className="muted">
      <span className="badge warn">Scripted</span> No model is running.{" "}
      {hasServer ? "The demo's server plays" : "This copy has no server, so the page itself plays"} fixed answers in
      this wire format{hasWholeCalls ? ", where a tool's arguments come all at once." : "."} {note}
    </p>
  );
}

interface ConnectionProps {
  server: OwnServer;
  connection: Connection;
  onChange: (next: Connection) => void;
}

export function ConnectionFields({ server, connection, onChange }: ConnectionProps) {
  const bind = <Name extends keyof Connection>(name: Name) => ({
    value: connection[name],
    onChange: (value: Connection[Name]) => onChange({ ...connection, [name]: value }),
  });
  return (
    <>
      <div className="own-server">
        <TextField
          label="URL"
          type="url"
          placeholder={OWN_SERVERS[server].example}
          value={connection.url}
          onChange={(url) => onChange({ ...connection, url, key: "" })}
        />
        <TextField label="Model" {...bind("model")} />
        <TextField label="API key (optional)" type="password" {...bind("key")} />
        <Select label="Ask for" options={ANSWERS} {...bind("answer")} />
        <TextField label="idleTimeout (s)" inputMode="decimal" {...bind("timeoutSeconds")} />
      </div>
      <small className="muted">
        Your browser calls this URL directly, so the server must allow {location.origin} through CORS. The key stays in
        this page's memory, and is cleared when the URL changes.
      </small>
    </>
  );
}
