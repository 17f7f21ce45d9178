// What the label of a "Load more" button says.

const VERB = "(load|show|view|see|display|fetch)";
const WHICH = "(more|older|earlier|previous|newer|next|additional|remaining)";
const THINGS =
  "(posts?|comments?|repl(y|ies)|results?|items?|messages?|articles?|stories|reviews?|products?|rows?|entries|answers?|records?|orders|events|jobs|photos|news|activity|history|listings|notes|updates)";
const COUNT = String.raw`( [\d,.]+)?`;
const LABELS = [
  `${VERB}${COUNT} ${WHICH}${COUNT}( \\p{L}+){0,2}`,
  `${VERB}( all)?${COUNT} ${THINGS}`,
  `([\\d,.]+ )?(more|older|earlier) ${THINGS}`,
  "(mehr|weitere|ältere)( \\p{L}+)? (laden|anzeigen)",
  "(voir|afficher|charger) (plus|davantage|la suite)( d[e'’] ?\\p{L}+)?",
  "(ver|cargar|mostrar|carregar) (más|mais)( \\p{L}+)?",
  "(carica|mostra) (altr[oie]|di più)( \\p{L}+)?",
  "(meer (laden|tonen)|(laad|toon) meer|pokaż więcej|(показать|загрузить) ещ[её])",
  "(もっと見る|さらに(表示|読み込む)|(加载|查看|显示|載入)更多|더 ?보기)",
];
const TAIL = String.raw`( (?!(and|then|to) )[\p{L}\d,.'’/-]+){0,7}`;
const whole = (...patterns: string[]) => new RegExp(`^(${patterns.join("|")})$`, "iu");
const PLAIN = whole(...LABELS);
const WORDY = whole(
  `${VERB}( the)?${COUNT} ${WHICH}${TAIL}`,
  `${VERB}( all)?${COUNT} ${THINGS}${TAIL}`,
  `(click|tap)( here)? to ${VERB} ${WHICH}${TAIL}`,
  `load( all| the rest)${TAIL}`,
);
const VAGUE = whole(`([\\d,.]+ )?more`, `(show|view|see|expand) (all|the rest)${COUNT}( \\p{L}+)?`);
const UNFOLDS = whole(
  "read (more|on)|(continue|keep) reading",
  "(read|show|view|see) (the )?(full|whole|entire|rest of the) (article|story|post|text|review|description)",
  "weiterlesen|lire la suite|leer más|leia mais|続きを読む|阅读全文|展开全文",
);
const LOADS = /^(load |charger |cargar |carregar |carica |laad |загрузить |加载|載入)|( laden|読み込む)$/iu;
const COUNTS = new RegExp(`^${VERB}( [\\d,.]+ ${WHICH}|${COUNT} ${WHICH}${COUNT} ${THINGS})`, "i");
const SHOWS = new RegExp(`^show ${WHICH}${COUNT}$`, "i");
const SETTINGS = /\b(options|actions|filters|settings)\b/i;
const RISKY =
  /[$€£¥₹]|\b(buy|pay|purchase|place (an |your )?order|order now|checkout|cart|basket|subscribe|upgrade|unlock|premium|credits?|funds|money|coins|tokens|delete|remove|send|submit|confirm|sign|log ?in|register)\b/i;

export interface Meaning {
  /** `list`: more of something. `vague`: the same, but only at the end of a list. `text`: the rest of a text. */
  reveals: "list" | "vague" | "text";
  /** It says "load", which no menu or ordinary link does. */
  loads: boolean;
  /** It says how many more there are, or of what. */
  counts: boolean;
  /** It can only mean that a list goes on, so leaving it unpressed leaves the read incomplete. */
  continues: boolean;
}

export function meaningOf(label: string): Meaning | null {
  if (label.length > 90) return null;
  const words = bare(label).replace(/ (for|at) [$€£¥₹][\d,.]+$/, "");
  const isList = PLAIN.test(words) || WORDY.test(words);
  const reveals = UNFOLDS.test(words) ? "text" : isList ? "list" : VAGUE.test(words) ? "vague" : null;
  if (!reveals || SETTINGS.test(words)) return null;
  const [loads, counts] = [LOADS.test(words), COUNTS.test(words)];
  return { reveals, loads, counts, continues: loads || counts || SHOWS.test(words) };
}

/** So short and usual that it cannot be a line of content. */
export function isMoreLabel(label: string): boolean {
  return label.length < 60 && PLAIN.test(bare(label));
}

export function isRisky(text: string): boolean {
  return RISKY.test(text);
}

/** Without counts in brackets, arrows, or the name that an icon font draws as a picture. */
function bare(label: string): string {
  return label
    .replace(/\([^)$€£¥₹]*\)|\b[a-z]+(_[a-z]+)+/g, "")
    .replace(/\s+/g, " ")
    .replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, "");
}
