// Reads rows and columns through `json-sluice/worker`, and says where the work was done.

export async function exerciseWorker({ parse, parseColumns }, server) {
  const url = new URL(`${server}/log`);
  const seen = { errors: 0, idSum: 0, fromBlob: [], inWorker: true };
  const onFallback = () => Object.assign(seen, { inWorker: false });
  for await (const rows of parse(url, { where: { level: "error" }, batch: true, onFallback }))
    seen.errors += rows.length;
  for await (const { columns } of parseColumns(url, { columns: { id: "int32" }, onFallback })) {
    seen.idSum += columns.id.reduce((sum, id) => sum + id, 0);
  }
  for await (const value of parse(new Blob(['"é"\n']), { onFallback })) seen.fromBlob.push(value);
  return seen;
}
