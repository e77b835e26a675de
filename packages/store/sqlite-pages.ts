type Query = (sql: string, parameters: readonly unknown[]) => { rows: unknown[] };

/** In a file of under 2^25 pages, only a b-tree's page starts with 2, 5, 10 or 13. Any other starts with a page's number. */
const TREE_PAGES = `select pgno, data from (
    with recursive pages (n) as (select ? union all select n + 1 from pages limit cast(? as integer))
    select cast(n as integer) as n from pages
  ) cross join sqlite_dbpage on pgno = n where substr(data, 1, 1) in (x'02', x'05', x'0a', x'0d')`;

/** The bytes between a b-tree page's cell pointers and its cells. */
function gapOf(page: Buffer): Buffer {
  const headerBytes = page.readUInt8(0) < 10 ? 12 : 8;
  return page.subarray(headerBytes + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || page.length);
}

/** Zeroes the unused space of some pages, within a transaction. It runs in SQLite's thread. */
export function wipePages(query: Query, first: number, count: number): void {
  for (const { pgno, data } of query(TREE_PAGES, [first, count]).rows as { pgno: number; data: ArrayBuffer }[]) {
    const page = Buffer.from(data);
    const gap = gapOf(page);
    if (gap.equals(Buffer.alloc(gap.length))) continue;
    gap.fill(0);
    query("update sqlite_dbpage set data = ? where pgno = cast(? as integer)", [page, pgno]);
  }
}
