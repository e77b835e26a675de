import { useState } from "react";
import { Field } from "../ui/index.ts";

/** Rows of a form, each a fact that the agent may share. */
export function FactFields({ names }: { names: readonly string[] }) {
  const [rows, setRows] = useState(names);
  return (
    <fieldset className="stack">
      <legend>
        Facts <span className="muted">are all that the agent may share. A secret reaches no log or model.</span>
      </legend>
      {[...rows.entries()].map(([row, name]) => (
        <div key={row} className="row fact">
          <Field label="Name" name="name" defaultValue={name} placeholder="account number" />
          <Field label="Value" name="value" autoComplete="off" />
          <label className="row">
            <input type="checkbox" name="secret" value={row} /> Secret
          </label>
        </div>
      ))}
      <div>
        <button type="button" onClick={() => setRows([...rows, ""])}>
          Add a fact
        </button>
      </div>
    </fieldset>
  );
}

export function factsIn(form: FormData) {
  const [values, secretRows] = [form.getAll("value"), form.getAll("secret")];
  const rows = form
    .getAll("name")
    .map((name, row) => ({ name: String(name).trim(), value: String(values[row]).trim(), row }))
    .filter(({ value }) => value);
  if (rows.some(({ name }) => !name)) throw new Error("A fact has a value and no name.");
  const repeated = rows.find(({ name }, place) => rows.findIndex((other) => other.name === name) < place);
  if (repeated) throw new Error(`Two facts are named "${repeated.name}".`);
  const those = (areSecret: boolean) =>
    Object.fromEntries(
      rows.filter(({ row }) => secretRows.includes(String(row)) === areSecret).map(({ name, value }) => [name, value]),
    );
  return { facts: those(false), secrets: those(true) };
}
