import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { type Agent, allFiles, entriesOf, readMarkdown, readText } from "#agent";
import { field } from "#core";
import { CAUSES, type KnownGroup } from "#learning";
import { workItemText } from "./markdown.ts";
import type { Diagnoses, Diagnosis } from "./views.ts";

const frontMatter = z.strictObject({
  cause: z.enum(CAUSES),
  subject: z.coerce.string(),
  fixedAt: field.text
    .refine(
      (written) => /^\d{4}-\d\d-\d\d/.test(written) && !Number.isNaN(Date.parse(written)),
      '"fixedAt" is a date such as 2027-03-01, or a time such as 2027-03-01T09:00Z.',
    )
    .transform((written) => new Date(written))
    .optional(),
  ignore: field.flag.optional(),
});

/** The work items in a folder, under the names that they now have. */
export async function readWorkItems(folder: string): Promise<(KnownGroup & { id: string })[]> {
  const read = async (file: string) =>
    /^cause:/m.test(await readText(file))
      ? { ...(await readMarkdown(file, frontMatter)).value, id: basename(file, ".md") }
      : [];
  const files = (await entriesOf(folder)).filter((file) => file.endsWith(".md"));
  return (await allFiles(files.map(read))).flat();
}

const sealOf = (text: string) =>
  `<!-- Rewritten by sealine diagnose until it is edited: ${createHash("sha256").update(text).digest("hex").slice(0, 16)} -->\n`;

async function stateOf(file: string): Promise<SavedDiagnosis["state"]> {
  if (!existsSync(file)) return "written";
  const text = await readText(file);
  const body = text.slice(0, text.lastIndexOf("<!--"));
  return text === body + sealOf(body) ? "updated" : "kept";
}

export interface SavedDiagnosis extends Diagnosis {
  workItem: string;
  scenarioFile: string;
  /** A work item that somebody has edited is `kept` as it is. */
  state: "written" | "updated" | "kept";
}

/** A scenario is written once. It may since have been edited, or moved among the agent's own. */
export async function saveDiagnoses(agent: Agent, found: Diagnoses & { folder: string }): Promise<SavedDiagnosis[]> {
  const { folder, diagnoses } = found;
  if (diagnoses.length > 0) await mkdir(folder, { recursive: true });
  const save = async (diagnosis: Diagnosis) => {
    const workItem = join(folder, `${diagnosis.id}.md`);
    const adopted = join(agent.folder, "scenarios", `${diagnosis.id}.yaml`);
    const scenarioFile = existsSync(adopted) ? adopted : join(folder, `${diagnosis.id}.yaml`);
    if (!existsSync(scenarioFile)) await writeFile(scenarioFile, diagnosis.scenario);
    const state = await stateOf(workItem);
    const text = workItemText(diagnosis, { agentFolder: agent.folder, scenarioFile, callsRead: found.calls });
    if (state !== "kept") await writeFile(workItem, text + sealOf(text));
    return { ...diagnosis, workItem, scenarioFile, state };
  };
  return Promise.all(diagnoses.map(save));
}
