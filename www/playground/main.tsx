import { type FormEvent, useEffect, useMemo, useState } from "react";
import { SAMPLES, type Sample } from "../api/samples.js";
import { ChunkLog, ChunkPanel } from "../shared/chunks.js";
import { Intro, mountPage } from "../shared/page.js";
import { useRedraw } from "../shared/redraw.js";
import { Chooser } from "./chooser.js";
import { CodePanel } from "./code.js";
import { type Form, isSample, loadForm, setupOf, storeForm, withSetup } from "./form.js";
import { Options, PaceFields } from "./options.js";
import { Results } from "./results.js";
import { Run } from "./run.js";
import { DEFAULT_SETTINGS, describe, FieldError, type Settings } from "./settings.js";
import { fileSource, type PlaygroundSource, sampleSource, textSource } from "./source.js";
import "./playground.css";

const NO_CHUNKS = new ChunkLog();

function sourceOf(choice: Form["choice"], text: string): PlaygroundSource {
  if (choice instanceof File) return fileSource(choice);
  return isSample(choice) ? sampleSource(choice) : textSource(text);
}

/** The pace is left out, since it never changes the values. */
function giveSameValues(one: Form, other: Form): boolean {
  const settingsOf = (form: Form): string => JSON.stringify(setupOf(form).settings);
  return one.choice === other.choice && one.text === other.text && settingsOf(one) === settingsOf(other);
}

/** Takes a file that is dropped anywhere on the page, which the browser would otherwise open in the page's place. */
function useDroppedFile(take: (file: File) => void): void {
  useEffect(() => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop" && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, listener, { signal: listening.signal });
    return () => listening.abort();
  }, [take]);
}

function Playground() {
  const redraw = useRedraw();
  const [form, setForm] = useState(loadForm);
  const [isStored, setIsStored] = useState(true);
  const [submitted, setSubmitted] = useState(form);
  const [last, setLast] = useState<{ form: Form; run: Run }>();
  const [refusal, setRefusal] = useState<{ error: FieldError }>();
  const { settings, pace } = setupOf(form);
  const source = useMemo(() => sourceOf(form.choice, form.text), [form.choice, form.text]);
  const description = useMemo(() => describe(settings), [settings]);

  useEffect(() => setIsStored(storeForm(form)), [form]);
  useEffect(() => {
    const setup = setupOf(submitted);
    const described = describe(setup.settings);
    if (described instanceof FieldError) return setRefusal({ error: described });
    const run = new Run(sourceOf(submitted.choice, submitted.text), described);
    setRefusal(undefined);
    setLast({ form: submitted, run });
    run.read(setup.pace, redraw);
    return () => run.stop();
  }, [submitted, redraw]);

  const start = (next: Form) => {
    setForm(next);
    setSubmitted({ ...next });
  };
  const choose = (choice: Form["choice"]) => {
    const chosen = { ...form, choice };
    if (!isSample(choice)) return start(chosen);
    const sample: Sample = SAMPLES[choice];
    start(withSetup(chosen, { settings: { ...DEFAULT_SETTINGS, ...sample.options } }));
  };
  const changeSettings = (next: Settings) => {
    setForm(withSetup(form, { settings: next }));
    if (refusal && next[refusal.error.field] !== settings[refusal.error.field]) setRefusal(undefined);
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    start(form);
  };
  useDroppedFile(choose);

  return (
    <>
      <Intro title="Bytes in, values out">
        Cut a stream wherever you like, even inside a character. The values come out the same, as soon as each ends.
      </Intro>
      <form className="stack" aria-label="Playground" onSubmit={submit}>
        <Chooser form={form} onChoose={choose} onType={(text) => setForm({ ...form, text })} />
        {!isStored && form.choice === "text" && (
          <p className="notice warn">The browser has no room for this text, so leaving the page will lose it.</p>
        )}
        <div className="playground">
          <div className="pair run-buttons">
            <button type="submit" className="primary">
              Run
            </button>
            <button type="button" disabled={last?.run.status !== "Reading"} onClick={() => last?.run.stop()}>
              Stop
            </button>
          </div>
          <div className="panel panel-body options">
            <PaceFields pace={pace} source={source} onChange={(next) => setForm(withSetup(form, { pace: next }))} />
            <Options settings={settings} refusal={refusal} onChange={changeSettings} />
          </div>
          <ChunkPanel title="Chunks in" log={last?.run.log ?? NO_CHUNKS}>
            <p className="panel-foot muted">
              <span>
                Each tint is a chunk. <span className="split-bytes">ED 95</span> is part of a split character.
              </span>
            </p>
          </ChunkPanel>
          {last && (
            <Results
              run={last.run}
              isStale={!giveSameValues(form, last.form)}
              onKeepDigits={() => start(withSetup(form, { settings: { ...settings, bigInts: "bigint" } }))}
            />
          )}
        </div>
      </form>
      <CodePanel source={source} description={description} />
    </>
  );
}

mountPage("playground", <Playground />);
