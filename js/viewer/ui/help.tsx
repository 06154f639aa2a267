/** @jsxImportSource preact */

const HELP = [
  ['timeout "timed out"', "Text anywhere in the line, in either case"],
  ["/user \\d+/i", "A regular expression"],
  ["user.id:42 status!=200", "A field's value"],
  ["status>=500 level>=warn", "A comparison"],
  ["time>2026-03-09 08:30:00", "A time, as the list shows it"],
  ["path~cart err:*", "A field that contains text; a field that exists"],
  ["@source:api.log", "The rows of one file"],
  ["-healthz -level:debug", "Leave these out"],
  ["(cart OR orders) level:error", "Either, and brackets"],
  ["/ g", "Keys: the query; go to a line or a time"],
  ["↑ ↓ j k Home End Esc", "Keys: move through the rows; close the details"],
];

export function Help() {
  return (
    <dl class="help">
      {HELP.map(([example, meaning]) => (
        <div key={example}>
          <dt class="mono">{example}</dt>
          <dd class="muted">{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
