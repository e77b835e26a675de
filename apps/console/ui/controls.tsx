import { type ComponentProps, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Problem } from "./layout.tsx";

/** Work that a person starts: it runs once at a time, and its failure is kept to be shown. */
function useWork() {
  const [state, setState] = useState<{ isBusy?: boolean; error?: unknown }>({});
  async function start(work: () => unknown): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      setState({});
    } catch (error) {
      setState({ error });
    }
  }
  return { ...state, start };
}

interface ActionProps {
  run(): unknown;
  look?: "primary" | "danger" | "quiet";
  /** A question to ask first, for what cannot be undone. */
  confirm?: string;
  children: ReactNode;
}

/** A button for a request to the server. */
export function Action({ run, look, confirm, children }: ActionProps) {
  const { isBusy, error, start } = useWork();
  const onClick = () => void start(() => (confirm === undefined || window.confirm(confirm)) && run());
  return (
    <>
      <button type="button" className={look} aria-disabled={isBusy} onClick={onClick}>
        {children}
      </button>
      <Problem error={error} />
    </>
  );
}

interface FormProps {
  submit: string;
  onSubmit(form: FormData): unknown;
  /** Further buttons. */
  beside?: ReactNode;
  children: ReactNode;
}

/** What was typed stays when the server refuses it. */
export function Form({ submit, onSubmit, beside, children }: FormProps) {
  const { isBusy, error, start } = useWork();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        void start(() => onSubmit(form));
      }}
    >
      {children}
      <Problem error={error} />
      <div className="row">
        <button type="submit" className="primary" aria-disabled={isBusy}>
          {submit}
        </button>
        {beside}
      </div>
    </form>
  );
}

type FieldProps = { label: string; hint?: string; rows?: number } & ComponentProps<"input"> &
  ComponentProps<"textarea">;

/** With `rows` it is a text area. */
export function Field({ label, hint, ...control }: FieldProps) {
  const id = useId();
  const Control = control.rows ? "textarea" : "input";
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Control id={id} aria-describedby={hint && `${id}-hint`} {...control} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface DialogProps {
  title: string;
  onClose(): void;
  actions?: ReactNode;
  children: ReactNode;
}

/** It is open for as long as it is rendered. */
export function Dialog({ title, onClose, actions, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} closedby="any" onClose={onClose}>
      <header>
        <h2>{title}</h2>
        {actions}
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      <div className="stack">{children}</div>
    </dialog>
  );
}

/** Has the browser save what is at a URL, or in a blob. */
export function save(source: string | Blob, name: string): void {
  const href = typeof source === "string" ? source : URL.createObjectURL(source);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
