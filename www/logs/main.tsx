// The demo's log page: <json-log-viewer>, a form that opens things in it, and links.

import "json-sluice/viewer";
import type { JsonLogViewer, ViewerEventMap } from "json-sluice/viewer";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useRef, useState } from "react";
import { ADDRESS_MILLISECONDS } from "../../js/viewer/link.js";
import { Intro, mountPage } from "../shared/page.js";
import { type Link, otherOrigins, readLink, type Target, writeLink } from "./link.js";
import { Opener } from "./opener.js";
import { sourcesOf } from "./targets.js";
import "./logs.css";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "json-log-viewer": {
        ref: Ref<JsonLogViewer>;
        children: ReactNode;
        onviewchange: (event: ViewerEventMap["viewchange"]) => void;
        onfilesopen: () => void;
      };
    }
  }
}

const COPIED_MILLISECONDS = 2000;

/** The history entry remembers what the visitor has agreed to fetch, so that a reload does not ask again. */
function setAddress(link: Link | undefined): void {
  const state = link && { agreed: otherOrigins(link.target) };
  history.replaceState(state, "", link ? writeLink(link) : location.pathname + location.search);
}

function CopyLink({ onCopy }: { onCopy: () => void }) {
  const [outcome, setOutcome] = useState<string>();
  const copy = async (): Promise<void> => {
    onCopy();
    try {
      await navigator.clipboard.writeText(location.href);
      setOutcome("Copied");
    } catch {
      setOutcome("Copy it from the address bar");
    }
    setTimeout(() => setOutcome(undefined), COPIED_MILLISECONDS);
  };
  return (
    <button slot="actions" type="button" className="small" aria-live="polite" onClick={copy}>
      {outcome ?? "Copy link"}
    </button>
  );
}

function Consent({ link, onAnswer }: { link: Link; onAnswer: (isAgreed: boolean) => void }) {
  return (
    <div className="notice warn consent" role="alert">
      <p>
        This link opens a log from <strong>{otherOrigins(link.target).join(" and ")}</strong>. Your browser would fetch
        it, so go on only if you trust the link.
      </p>
      <div className="row">
        <button type="button" className="primary" onClick={() => onAnswer(true)}>
          Fetch it
        </button>
        <button type="button" onClick={() => onAnswer(false)}>
          Cancel
        </button>
      </div>
    </div>
  );
}

function Logs() {
  const viewer = useRef<JsonLogViewer>(null);
  const addressTimer = useRef<ReturnType<typeof setTimeout>>(undefined);
  /** A new object for each log that is opened. Files have no target. */
  const [opened, setOpened] = useState<{ target?: Target }>();
  const [last, setLast] = useState<Target>();
  const [asked, setAsked] = useState<Link>();
  const [problem, setProblem] = useState<string>();

  const show = (next: typeof opened): void => {
    clearTimeout(addressTimer.current);
    setOpened(next);
    setAsked(undefined);
    setProblem(undefined);
  };
  const open = (link: Link, maxBytes?: number): void => {
    const [sources, options] = sourcesOf(link.target);
    viewer.current?.open(sources, { ...options, maxBytes, view: link.view });
    show({ target: link.target });
    setLast(link.target);
    setAddress(link);
  };
  const close = (): void => {
    viewer.current?.close();
    show(undefined);
  };
  const leave = (): void => {
    close();
    setAddress(undefined);
    viewer.current?.focus();
  };
  const showFiles = (): void => {
    show({});
    setAddress(undefined);
  };
  const updateAddress = (): void => {
    const view = viewer.current?.view;
    if (opened?.target && view) setAddress({ target: opened.target, view });
  };

  const followAddress = useEffectEvent(() => {
    close();
    try {
      const link = readLink(location.hash);
      if (!link) return;
      const isAgreed = otherOrigins(link.target).every((origin) => history.state?.agreed?.includes(origin));
      if (isAgreed) open(link);
      else setAsked(link);
    } catch (error) {
      setProblem((error as Error).message);
    }
  });
  // Files can be dropped anywhere on the page, and not only where the viewer takes them itself.
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type !== "drop") return;
    leave();
    viewer.current?.dispatchEvent(new DragEvent("drop", { dataTransfer: event.dataTransfer }));
  });
  useEffect(() => {
    const controller = new AbortController();
    addEventListener("hashchange", () => followAddress(), controller);
    for (const type of ["dragover", "drop"] as const) addEventListener(type, (event) => onDrag(event), controller);
    followAddress();
    return () => controller.abort();
  }, []);
  useEffect(() => {
    if (opened) viewer.current?.focus();
  }, [opened]);

  return (
    <>
      <div className={opened && "visually-hidden"}>
        <Intro title="Log viewer">Search gigabytes of JSON lines in this tab. Your files are never uploaded.</Intro>
      </div>
      {asked && <Consent link={asked} onAnswer={(isAgreed) => (isAgreed ? open(asked) : leave())} />}
      {problem && (
        <p className="notice danger" role="alert">
          {problem}
        </p>
      )}
      <json-log-viewer
        ref={viewer}
        onfilesopen={showFiles}
        onviewchange={() => {
          clearTimeout(addressTimer.current);
          addressTimer.current = setTimeout(updateAddress, ADDRESS_MILLISECONDS);
        }}
      >
        {opened?.target && <CopyLink onCopy={updateAddress} />}
        <button slot="actions" type="button" className="small" onClick={leave}>
          Open another
        </button>
      </json-log-viewer>
      {!opened && <Opener last={last} onOpen={(target, maxBytes) => open({ target, view: {} }, maxBytes)} />}
    </>
  );
}

mountPage("logs", <Logs />);
