import type { DownloadProgress } from "#inference";
import type { IndexingProgress } from "#runtime";
import { progressBar } from "./terminal.ts";

/** One bar for all the models that are downloading, and one for documents that are being indexed. */
export function downloadBar(): (progress: DownloadProgress | IndexingProgress) => void {
  const downloads = new Map<string, DownloadProgress>();
  const show = progressBar();
  const showIndexing = progressBar();
  return (progress) => {
    if ("agent" in progress) return showIndexing(`Indexing ${progress.passages} passages of knowledge`, progress.done);
    downloads.set(progress.model, progress);
    const sum = (key: "doneBytes" | "totalBytes") =>
      [...downloads.values()].reduce((total, each) => total + each[key], 0);
    show(
      `Downloading speech models, once (${Math.round(sum("totalBytes") / 1e6)} MB)`,
      sum("doneBytes") / sum("totalBytes"),
    );
  };
}
