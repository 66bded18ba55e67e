#include "ledger/replay/opening.hpp"

#include "ledger/format/entry.hpp"

namespace ledger {
namespace {

tl::unexpected<std::string> bad_checkpoint(const std::string& why) {
  return tl::make_unexpected("the checkpoint cannot be trusted: " + why);
}

}  // namespace

tl::expected<Opened, std::string> open_log(LogSource& source, const std::optional<VerifierKey>& key) {
  const std::string note = source.checkpoint();
  const auto claimed = peek_checkpoint(note);
  if (!claimed) return bad_checkpoint(claimed.error());
  if (claimed->size == 0) return bad_checkpoint("its size is 0");
  // With a key in hand, fetch nothing on the word of a checkpoint that it did not sign.
  if (key) {
    if (const auto checkpoint = open_checkpoint(note, *key); !checkpoint)
      return bad_checkpoint(checkpoint.error());
  }

  std::string genesis = peek_genesis(source, claimed->size);
  const std::optional<VerifierKey> genesis_key = Genesis::key_in(genesis);
  if (key && genesis_key && key != genesis_key)
    return bad_checkpoint("the genesis names another key, " + genesis_key->text());
  if (!key && !genesis_key) {
    require_known_version(0, genesis);
    return bad_checkpoint("the genesis has no readable key");
  }
  const VerifierKey& signer = key ? *key : *genesis_key;
  auto checkpoint = open_checkpoint(note, signer);
  if (!checkpoint) return bad_checkpoint(checkpoint.error());
  return Opened{signer, std::move(*checkpoint), std::move(genesis)};
}

tl::expected<Opened, std::string> reopen_log(LogSource& source, const Genesis& genesis) {
  auto checkpoint = open_checkpoint(source.checkpoint(), genesis.key);
  if (!checkpoint) return bad_checkpoint(checkpoint.error());
  if (checkpoint->size == 0) return bad_checkpoint("its size is 0");
  return Opened{genesis.key, std::move(*checkpoint), genesis.text()};
}

Result<Genesis> check_genesis(TileTree& tree, std::string_view text) {
  if (tree.leaf(0) != leaf_hash(text))
    throw RootMismatch("entry 0, the genesis, is not the one that the checkpoint covers");
  require_known_version(0, text);
  return Genesis::parse(text);
}

}  // namespace ledger
