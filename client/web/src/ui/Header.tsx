import { balance } from "../state/balance";
import { link } from "../state/connection";
import { heir } from "../state/identity";
import { paths, route } from "../state/router";
import { toggleTheme } from "../state/theme";
import { alarms, checkpoint, doubt } from "../state/verifier";
import { me } from "../state/wallet";
import { count } from "../text";
import { Icon, IconButton } from "./Icon";
import { Avatar } from "./parts";

const SECTIONS = [
  { name: "Infinite", href: "/", covers: /^\/$|^\/games\/infinite/ },
  { name: "Creator", href: "/games", covers: /^\/games(\/\d|$)|^\/fame/ },
  { name: "Lab", href: "/lab", covers: /^\/lab/ },
  { name: "Ledger", href: "/ledger", covers: /^\/(ledger|entries)/ },
  { name: "How to play", href: "/help", covers: /^\/help/ },
];

const GLIDER = [
  [1, 0],
  [2, 1],
  [0, 2],
  [1, 2],
  [2, 2],
] as const;

function trust(): { tone: string; words: string } {
  if (alarms.value.length > 0) return { tone: "bad", words: "Check failed" };
  if (heir.value)
    return heir.value.extendsSeen ? { tone: "unsure", words: "New key" } : { tone: "bad", words: "Diverged" };
  if (link.value === "lost") return { tone: "unsure", words: "Offline" };
  return checkpoint.value && !doubt.value
    ? { tone: "good", words: "Verified" }
    : { tone: "unsure", words: "Unverified" };
}

export function Header() {
  const { tone, words } = trust();
  const { unused_tokens, credits } = balance.value;
  return (
    <header class="masthead">
      <a class="brand" href="/" aria-label="Lifeledger">
        <svg viewBox="0 0 3 3" aria-hidden="true">
          {GLIDER.map(([x, y]) => (
            <rect key={`${x}${y}`} x={x + 0.06} y={y + 0.06} width={0.88} height={0.88} rx={0.22} />
          ))}
        </svg>
        <span>Lifeledger</span>
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map(({ name, href, covers }) => (
          <a key={href} href={href} aria-current={covers.test(route.value.path) ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <a class={`trust ${tone}`} href="/ledger" title="What this browser has checked" aria-label={words}>
        <Icon name={tone === "good" ? "checked" : "warning"} />
        <span>{words}</span>
      </a>
      <a
        class="purse"
        href={me.value ? paths.account(me.value) : "/account"}
        title="Your wallet: unused tokens, and credits"
      >
        {me.value && <Avatar account={me.value} />}
        <span>{count(unused_tokens, "token")}</span>
        <span>{count(credits, "credit")}</span>
      </a>
      <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
    </header>
  );
}
