import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { AccountPage, NewcomerPage } from "./pages/AccountPage";
import { CreatorPage } from "./pages/CreatorPage";
import { EntryPage } from "./pages/EntryPage";
import { FamePage } from "./pages/FamePage";
import { GamePage } from "./pages/GamePage";
import { HelpPage } from "./pages/HelpPage";
import { LabPage } from "./pages/LabPage";
import { LedgerPage } from "./pages/LedgerPage";
import { ledger, link } from "./state/connection";
import { route } from "./state/router";
import { me } from "./state/wallet";
import { messageOf } from "./text";
import { Header } from "./ui/Header";
import { Banners, Toast } from "./ui/Notices";
import { Empty, Failure, Waiting } from "./ui/parts";

function Page({ path }: { path: string }) {
  if (path === "/lab") return <LabPage />;
  if (path === "/help") return <HelpPage />;
  if (!ledger.value) return link.value === "lost" ? null : <Waiting />;

  const [, game, generation] = /^\/games\/(infinite|\d+)(?:\/generations\/(\d+))?$/.exec(path) ?? [];
  if (game ?? path === "/") {
    const id = game === undefined || game === "infinite" ? "infinite" : Number(game);
    return (
      <GamePage key={id} id={id} generation={generation === undefined ? undefined : Number(generation)} />
    );
  }

  const account = path === "/account" ? me.value : /^\/accounts\/([0-9a-f]{64})$/.exec(path)?.[1];
  if (account) return <AccountPage key={account} account={account} />;
  if (path === "/account") return <NewcomerPage />;

  const entry = /^\/entries\/(\d+)$/.exec(path)?.[1];
  if (entry) return <EntryPage index={Number(entry)} />;
  if (path === "/games") return <CreatorPage />;
  if (path === "/fame") return <FamePage />;
  if (path === "/ledger") return <LedgerPage info={ledger.value} />;
  return <Empty>There is no page at this address.</Empty>;
}

/** A page that chokes on what the node sent leaves the rest of the app standing. */
function Guarded({ path }: { path: string }) {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  const shown = useRef(path);
  if (shown.current !== path && error) reset();
  shown.current = path;
  return error ? <Failure>This page could not be shown. {messageOf(error)}</Failure> : <Page path={path} />;
}

export function App() {
  const { path } = route.value;
  const main = useRef<HTMLElement>(null);
  // As after a real page load, a screen reader starts from the top of what is new.
  useEffect(() => () => main.current?.focus({ preventScroll: true }), [path]);
  return (
    <>
      <div class="top">
        <Header />
      </div>
      <Banners />
      <main ref={main} tabIndex={-1}>
        <Guarded path={path} />
      </main>
      <Toast />
    </>
  );
}
