import { useEffect } from "preact/hooks";
import { paths, route } from "../state/router";
import { askToPersist } from "../state/storage";
import { toggleTheme } from "../state/theme";
import { me, useHoldings } from "../state/wallet";
import { count } from "../text";
import { badgeStatus } from "../trust/badge";
import { accountCheck } from "../trust/checks";
import { Icon, IconButton } from "./Icon";
import { Avatar } from "./Name";
import { Proof } from "./Proof";
import { useBackupDue } from "./Wallet";
import { useTicks } from "./parts";

const SECTIONS = [
  { name: "Infinite", href: paths.game("infinite"), covers: /^\/$|^\/games\/infinite|^\/lives/ },
  { name: "Creator", href: paths.games, covers: /^\/games(\/\d|$)|^\/fame/ },
  { name: "Lab", href: paths.lab, covers: /^\/lab/ },
  { name: "Ledger", href: paths.ledger, covers: /^\/(ledger|entries)/ },
  { name: "Help", href: paths.help, covers: /^\/help/ },
];

/** The live cells of the logo, counted row by row on a 3 by 3 grid. */
const GLIDER = [1, 5, 6, 7, 8];

const ICONS = { good: "checked", waiting: "shield", unsure: "warning", bad: "warning" } as const;

function Badge() {
  const { tone, words, note } = badgeStatus();
  useTicks(5000);
  return (
    <div class={`trust ${tone}`}>
      <Icon name={ICONS[tone]} />
      <a href={paths.trust} title="What this means" aria-describedby="badge-note">
        {words}
      </a>
      <small id="badge-note">{note}</small>
    </div>
  );
}

function WalletLink() {
  const account = me.value;
  const { value: held, readAt } = useHoldings(account);
  const isBackupDue = useBackupDue();
  useEffect(() => {
    if (isBackupDue) askToPersist();
  }, [isBackupDue]);
  return (
    <a
      class="wallet-link row"
      href={account ? paths.account(account) : paths.wallet}
      title="Your account, and the tokens and credits that you can spend"
    >
      {account && <Avatar account={account} />}
      <span>{held ? count(held.unused_tokens, "token") : "Account"}</span>
      {held && <span>{count(held.credits, "credit")}</span>}
      {account && held && <Proof checks={[accountCheck(account, held)]} readAt={readAt} />}
    </a>
  );
}

export function Header() {
  return (
    <header class="masthead row">
      <a class="brand row" href={paths.game("infinite")} aria-label="Lifeledger">
        <svg viewBox="0 0 3 3" aria-hidden="true">
          {GLIDER.map((at) => (
            <rect
              key={at}
              x={(at % 3) + 0.06}
              y={Math.floor(at / 3) + 0.06}
              width={0.88}
              height={0.88}
              rx={0.22}
            />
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
        <a
          href={paths.search()}
          aria-label="Search"
          aria-current={route.value.path === "/search" ? "page" : undefined}
        >
          <Icon name="search" />
        </a>
      </nav>
      <Badge />
      <WalletLink />
      <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
    </header>
  );
}
