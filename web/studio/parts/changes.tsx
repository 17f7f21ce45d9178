// What changed between two texts: a line for each change, or a unified diff.

const KINDS: Record<string, [string, string]> = {
  "+": ["added", "Added"],
  "-": ["removed", "Removed"],
  "~": ["altered", "Changed"],
};
const MOST_LINES = 500;

export function Changes({ diff }: { diff: string }) {
  const lines = diff
    .replace(/^--- .*\n\+\+\+ .*\n/, "")
    .split("\n")
    .filter((line) => line.slice(1).trim());
  return (
    <div class="changes">
      {lines.slice(0, MOST_LINES).map((line, index) => (
        <Line key={index} line={line} />
      ))}
      {lines.length > MOST_LINES && (
        <p class="note">And {(lines.length - MOST_LINES).toLocaleString()} more lines.</p>
      )}
    </div>
  );
}

function Line({ line }: { line: string }) {
  if (line.startsWith("@@")) return <hr />;
  const [kind, word] = KINDS[line.charAt(0)] ?? [];
  if (!kind) return <p class="note">{line}</p>;
  const piece = (text: string, index: number) => {
    if (index % 2 === 0) return text;
    return text.startsWith("[") ? (
      <del key={index}>{text.slice(2, -2)}</del>
    ) : (
      <ins key={index}>{text.slice(2, -2)}</ins>
    );
  };
  return (
    <p class={kind}>
      <span class="eyebrow">{word}</span>
      <span>
        {kind === "altered"
          ? line
              .slice(1)
              .split(/(\[-.*?-\]|\{\+.*?\+\})/)
              .map(piece)
          : line.slice(1)}
      </span>
    </p>
  );
}
