import { useState } from "react";
import { Failure } from "../shared/failure.js";
import { Checkbox } from "../shared/fields.js";
import { count } from "../shared/plural.js";
import { FILE_FORMATS, type FileOptions, toFile } from "./file.js";
import type { Run } from "./run.js";

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

/** The buttons that save a run's values. */
export function Save({ run, isStale }: { run: Run; isStale: boolean }) {
  const [wantsEventFields, setWantsEventFields] = useState(true);
  const [isSaving, setIsSaving] = useState(false);
  const [failed, setFailed] = useState<{ run: Run; options: FileOptions; error: unknown }>();
  const failure = failed?.run === run && !isStale ? failed : undefined;
  const isDisabled = isStale || isSaving || run.status === "Reading" || run.valueCount === 0;
  const isPart = run.valueCount > 0 && (run.status === "Stopped" || run.status === "Failed");

  async function save(options: FileOptions): Promise<void> {
    setIsSaving(true);
    setFailed(undefined);
    await toFile(run, options).then(download, (error: unknown) => setFailed({ run, options, error }));
    setIsSaving(false);
  }

  return (
    <>
      {failure && <Failure error={failure.error} />}
      {failure && /JSON cannot hold/.test(String(failure.error)) && (
        <button type="button" className="small" onClick={() => save({ ...failure.options, writesNull: true })}>
          Save with null for NaN and Infinity
        </button>
      )}
      <div className="row save">
        <span className="muted">
          {isSaving ? "Saving…" : isPart ? `Save the ${count(run.valueCount, "value")} so far as` : "Save as"}
        </span>
        {FILE_FORMATS.map((format) => (
          <button
            key={format}
            type="button"
            className="small"
            disabled={isDisabled}
            aria-label={`Save as ${format}`}
            onClick={() => save({ format, keepsEventFields: run.hasEventFields && wantsEventFields })}
          >
            {format}
          </button>
        ))}
        {run.hasEventFields && (
          <Checkbox label="Event names and ids" value={wantsEventFields} onChange={setWantsEventFields} />
        )}
      </div>
    </>
  );
}
