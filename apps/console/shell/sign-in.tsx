import { request } from "../ui/api.ts";
import { Field, Form } from "../ui/index.ts";
import { setToken } from "../ui/token.ts";
import mark from "./mark.svg";

async function signIn(form: FormData): Promise<void> {
  const token = String(form.get("token")).trim();
  if (!/^[ -~]+$/.test(token)) throw new Error("That is not this server's token.");
  await request("/agents", { token });
  setToken(token);
}

export function SignIn() {
  return (
    <main className="sign-in card">
      <img src={mark} alt="" width={40} height={40} />
      <h1>Sign in to sealine</h1>
      <p className="muted">
        Open the link that the server printed in its terminal, or paste its token: the file <code>api-token</code> in
        the data folder, or <code>SEALINE_API_TOKEN</code> if that is set.
      </p>
      <Form submit="Sign in" onSubmit={signIn}>
        <Field label="Token" name="token" type="password" autoComplete="current-password" required />
      </Form>
    </main>
  );
}
