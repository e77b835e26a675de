import "./shell.css";
import { Component, type ReactNode, useEffect, useRef } from "react";
import { Empty, hrefOf, Problem, useAddress } from "../ui/index.ts";
import { setToken, useToken } from "../ui/token.ts";
import mark from "./mark.svg";
import { PAGES } from "./pages.ts";
import { SignIn } from "./sign-in.tsx";

/** Keeps the navigation standing when a page cannot be drawn. */
class Guard extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? <Problem error={`This page cannot be shown. ${error}`} /> : this.props.children;
  }
}

export function App() {
  const token = useToken();
  const { path } = useAddress();
  const [first, ...rest] = path;
  const page = first === undefined ? PAGES[0] : PAGES.find((each) => each.path === first);
  const main = useRef<HTMLElement>(null);
  const place = hrefOf(path);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a keyboard starts each page from its top
  useEffect(() => main.current?.focus({ preventScroll: true }), [place]);

  if (!token) return <SignIn />;
  return (
    <>
      <header className="top">
        <a className="brand" href="#/">
          <img src={mark} alt="" width={22} height={22} />
          <span>sealine</span>
        </a>
        <nav aria-label="Pages">
          {PAGES.map((each) => (
            <a key={each.path} href={hrefOf([each.path])} aria-current={each === page ? "page" : undefined}>
              {each.title}
              {each.Alert && <each.Alert />}
            </a>
          ))}
        </nav>
        <button type="button" className="quiet" onClick={() => setToken(undefined)}>
          Sign out
        </button>
      </header>
      <main key={place} ref={main} tabIndex={-1}>
        <Guard>{page ? <page.View path={rest} /> : <Empty title="There is no such page" />}</Guard>
      </main>
    </>
  );
}
