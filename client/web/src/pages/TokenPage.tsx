import type { Token } from "@sdk/ledger/types";
import { Picture, usePictures } from "../account/Picture";
import { Use } from "../account/Tokens";
import { api } from "../api";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { number } from "../text";
import { tokenChecks } from "../trust/checks";
import { Missing } from "../ui/Missing";
import { Player } from "../ui/Name";
import { Proof, SaveProof } from "../ui/Proof";
import { Send } from "../ui/Send";
import { Card, Fact, useTitle, Waiting } from "../ui/parts";

export function TokenPage({ id }: { id: number }) {
  const { value: token, error, readAt } = useRead(api.token(id), { followMs: 1000 });
  useTitle(`Token ${id}`);
  if (token === null)
    return (
      <Missing about={`token ${id}`} readAt={readAt}>
        There is no token {id}.
      </Missing>
    );
  return (
    <div class="page narrow">
      <h1>Token {id}</h1>
      {token ? <Facts token={{ ...token, token: id }} readAt={readAt} /> : <Waiting error={error} />}
      {token && token.owner === me.value && <Send key={id} token={id} />}
    </div>
  );
}

function Facts({ token, readAt }: { token: Token; readAt: number }) {
  const id = token.token;
  const pictures = usePictures([id]);
  const minting = pictures.frames.get(id);
  return (
    <Card title="About" aside={<SaveProof about={`token ${id}`} />}>
      <div class="pictured">
        <Picture frame={minting} readAt={pictures.readAt} />
        <dl class="facts">
          <Fact name="Owner">
            <Player account={token.owner} /> <Proof checks={tokenChecks(token)} readAt={readAt} />
          </Fact>
          <Fact name="State">
            <Use used={token.used} />
          </Fact>
          {token.used && (
            <Fact name="Outcome">
              <a href={paths.life(token.used.entry)}>What became of this cell</a>
            </Fact>
          )}
          <Fact name="Minted by">{minting?.evolvedBy && <Player account={minting.evolvedBy} />}</Fact>
          <Fact name="Minted in">
            <a href={paths.generation("infinite", id)}>generation {number(id)}</a>
          </Fact>
        </dl>
      </div>
    </Card>
  );
}
