import { useEffect, useRef, useState } from "react";
import { Checkbox, Select, TextField } from "../shared/fields.js";
import { CHUNK_SIZES, PAUSES, type Pace, pausedSeconds } from "./pace.js";
import { EXAMPLES, type FieldError, type Settings } from "./settings.js";
import type { PlaygroundSource } from "./source.js";

/** A pace that takes longer than this gets a warning. */
const PATIENCE_SECONDS = 10;

interface PaceProps {
  pace: Pace;
  source: PlaygroundSource;
  onChange: (pace: Pace) => void;
}

function useSize(source: PlaygroundSource): number | undefined {
  const [measured, setMeasured] = useState<{ source: PlaygroundSource; bytes: number }>();
  useEffect(() => {
    let isCurrent = true;
    // A source that cannot be measured cannot be read either, and the run says why.
    source.measure?.().then(
      (bytes) => isCurrent && setMeasured({ source, bytes }),
      () => {},
    );
    return () => {
      isCurrent = false;
    };
  }, [source]);
  return measured?.source === source ? measured.bytes : undefined;
}

export function PaceFields({ pace, source, onChange }: PaceProps) {
  const seconds = Math.round(pausedSeconds(pace, useSize(source)));
  const bind = (name: keyof Pace) => ({
    value: pace[name],
    onChange: (value: string) => onChange({ ...pace, [name]: value }),
  });
  return (
    <>
      <div className="pair">
        <Select label="Chunk size" options={CHUNK_SIZES as Record<string, string>} {...bind("chunkSize")} />
        <Select label="Pause" options={PAUSES as Record<string, string>} {...bind("pause")} />
      </div>
      {seconds > PATIENCE_SECONDS && (
        <p className="notice warn">
          At this pace a run takes {seconds.toLocaleString("en")} s. Choose larger chunks, or no pause.
        </p>
      )}
    </>
  );
}

interface OptionsProps {
  settings: Settings;
  /** Why Run was last refused. Each refusal is a new object, which brings its field into view. */
  refusal: { error: FieldError } | undefined;
  onChange: (settings: Settings) => void;
}

export function Options({ settings, refusal, onChange }: OptionsProps) {
  const folded = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const field = refusal && document.getElementsByName(refusal.error.field)[0];
    if (!field || !folded.current) return;
    if (folded.current.contains(field)) folded.current.open = true;
    field.focus();
  }, [refusal]);

  const bind = <Name extends keyof Settings>(name: Name) => ({
    label: name,
    value: settings[name],
    onChange: (value: Settings[Name]) => onChange({ ...settings, [name]: value }),
  });
  const bindText = <Name extends keyof Settings>(name: Name) => ({
    ...bind(name),
    name,
    problem: refusal?.error.field === name ? refusal.error.message : undefined,
  });
  return (
    <>
      <div className="pair">
        <Select {...bind("format")} options={["auto", "ndjson", "sse", "json-seq", "json"]} />
        <Select {...bind("bigInts")} options={["number", "bigint", "string"]} />
        <TextField {...bindText("path")} placeholder="$[*]" />
        <TextField {...bindText("pick")} placeholder="id, http.url" />
      </div>
      <TextField {...bindText("where")} placeholder={EXAMPLES.where} />
      <TextField {...bindText("paths")} placeholder={EXAMPLES.paths} />
      <div className="row checks">
        <Checkbox {...bind("required")} />
        <Checkbox {...bind("lenient")} />
        <Checkbox {...bind("skip")} label="Skip bad records (onError)" />
      </div>
      <details ref={folded}>
        <summary>Schema, SSE and limits</summary>
        <div className="more">
          <TextField {...bindText("schema")} label="schema (JSON Schema, through Zod)" placeholder={EXAMPLES.schema} />
          <div className="pair">
            <Select {...bind("payload")} options={["json", "text"]} />
            <TextField {...bindText("events")} placeholder="token, usage" />
            <TextField {...bindText("maxRecordBytes")} inputMode="numeric" placeholder="67108864" />
            <TextField {...bindText("maxDepth")} inputMode="numeric" placeholder="1024" />
          </div>
          <Checkbox {...bind("requireEnd")} />
        </div>
      </details>
    </>
  );
}
