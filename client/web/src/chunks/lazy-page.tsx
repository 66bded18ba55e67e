import type { ComponentType } from "preact";
import { useRead } from "../state/reads";
import { wallets } from "../state/wallet";
import { WalletCard } from "../ui/Wallet";
import { Failure, useTitle, Waiting } from "../ui/parts";
import { APP_REPLACED, type Chunk } from "./load";

/** A page that loads its chunk when it is first shown. */
export function lazyPage<Exports, Props extends object>(
  title: string,
  chunk: Chunk<Exports>,
  pageOf: (exports: Exports) => ComponentType<Props>,
) {
  return function LazyPage(props: Props) {
    const Page = chunk.exports.value && pageOf(chunk.exports.value);
    return Page ? <Page {...props} /> : <Loading title={title} chunk={chunk} />;
  };
}

function Loading({ title, chunk }: { title: string; chunk: Chunk<unknown> }) {
  const { error } = useRead(chunk);
  useTitle(title);
  return (
    <div class="page narrow">
      <h1>{title}</h1>
      {error === APP_REPLACED ? (
        <ReloadOffer />
      ) : (
        <Waiting error={error && `This page has not loaded. ${error}`} />
      )}
    </div>
  );
}

/** The app never reloads by itself, because a browser without storage would lose its wallet. */
function ReloadOffer() {
  return (
    <>
      <Failure>{APP_REPLACED} Reload to open this page.</Failure>
      {!wallets.value.durable && <WalletCard />}
      <div class="row">
        <button class="primary" onClick={() => location.reload()}>
          Reload
        </button>
      </div>
    </>
  );
}
