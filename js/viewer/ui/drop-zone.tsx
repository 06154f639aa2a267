/** @jsxImportSource preact */

/** What a viewer shows while it has no log. */
export function DropZone({ problem, onFiles }: { problem: string | undefined; onFiles: (files: File[]) => void }) {
  return (
    <div class="drop-zone">
      <strong>Drop logs here</strong>
      <p class="muted">JSON or text, plain or gzipped. Several files, or a folder's, are merged by time.</p>
      {problem && (
        <p class="notice danger" role="alert">
          {problem}
        </p>
      )}
      <label class="button primary">
        Choose files
        <input type="file" multiple onChange={({ currentTarget }) => onFiles([...(currentTarget.files ?? [])])} />
      </label>
    </div>
  );
}
