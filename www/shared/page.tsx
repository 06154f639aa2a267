// The frame around every page: the header, the navigation and the theme switch.

import { type ReactNode, useLayoutEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { withStorage } from "./storage.js";
import "./style.css";

const PAGES = {
  playground: { name: "Playground", href: "./index.html" },
  table: { name: "Table", href: "./table.html" },
  chat: { name: "Chat", href: "./chat.html" },
  logs: { name: "Log viewer", href: "./logs.html" },
  bench: { name: "Benchmark", href: "./bench.html" },
};

const THEME_KEY = "json-sluice-theme";

function ThemeSwitch() {
  const [chosen, setChosen] = useState(() => withStorage(() => localStorage.getItem(THEME_KEY)));
  useLayoutEffect(() => {
    if (chosen) document.documentElement.dataset.theme = chosen;
  }, [chosen]);

  const toggle = () => {
    const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const next = isDark ? "light" : "dark";
    setChosen(next);
    withStorage(() => localStorage.setItem(THEME_KEY, next));
  };
  return (
    <button type="button" className="theme-switch" aria-label="Switch between light and dark" onClick={toggle}>
      <svg width="18" height="18" viewBox="0 0 18 18" aria-hidden="true">
        <circle cx="9" cy="9" r="7" fill="none" stroke="currentColor" strokeWidth="1.6" />
        <path d="M9 2a7 7 0 0 1 0 14z" fill="currentColor" />
      </svg>
    </button>
  );
}

/** Renders `content` inside the shared frame, as the children of `<main>`, into the page's `#root`. */
export function mountPage(current: keyof typeof PAGES, content: ReactNode): void {
  createRoot(document.getElementById("root") as HTMLElement).render(
    <>
      <header className="site-header">
        <div>
          <a className="brand" href={PAGES.playground.href}>
            <img src="./favicon.svg" width="26" height="26" alt="" />
            json-sluice
          </a>
          <nav aria-label="Pages">
            {Object.entries(PAGES).map(([id, { name, href }]) => (
              <a key={id} href={href} aria-current={id === current ? "page" : undefined}>
                {name}
              </a>
            ))}
          </nav>
          <ThemeSwitch />
        </div>
      </header>
      <main>{content}</main>
    </>,
  );
}

/** A page's title and its one line of explanation. */
export function Intro({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h1>{title}</h1>
      <p className="muted">{children}</p>
    </div>
  );
}
