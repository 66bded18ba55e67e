#include "ledger/replay/opening.hpp"

#include <fmt/core.h>

#include "ledger/format/entry.hpp"

namespace ledger {
namespace {

std::string untrusted_message(const std::string& why) { return "the checkpoint cannot be trusted: " + why; }

tl::unexpected<std::string> bad_checkpoint(const std::string& why) { return reject(untrusted_message(why)); }

std::optional<Succession> succession_in(std::uint64_t index, std::string_view entry) {
  Result<Succession> succession = Succession::parse(index, entry);
  return succession && index > 0 ? std::optional(std::move(*succession)) : std::nullopt;
}

/// Reads the succession that the source points to. An invalid hint is ignored, because a static host may
/// answer any path with an HTML page.
std::optional<Succession> follow_hint(LogSource& source, std::uint64_t size) {
  const std::optional<std::uint64_t> index = parse_number(trim(source.succession().value_or("")));
  return index && *index < size ? succession_in(*index, peek_entry(source, *index, size)) : std::nullopt;
}

std::optional<Succession> search_back(TileTree& tree) {
  for (std::uint64_t bundle = (tree.head().size - 1) / Tile::full_width + 1; bundle-- > 0;) {
    const std::vector<std::string> entries = tree.entries(bundle);
    for (std::size_t i = entries.size(); i-- > 0;) {
      if (auto succession = succession_in(bundle * Tile::full_width + i, entries[i])) return succession;
    }
  }
  return std::nullopt;
}

std::string successor_notice_for(const std::string& note, LogSource& source, const VerifierKey& held) try {
  const std::optional<Succession> successor =
      follow_hint(source, peek_checkpoint(note).value_or(TreeHead()).size);
  if (!successor || successor->key == held || !open_checkpoint(note, successor->key)) return "";
  if (is_local_fork(successor->key))
    return ". The source says that it is a local fork, which has a new key each time that it is made";
  return fmt::format(
      ". The source says that it is a successor, which took over after {} under the key {}. "
      "Anyone can make a successor, so get that key by a second channel too before you give it as --key",
      counted(successor->index(), "entry", "entries"), successor->key.text());
} catch (const std::runtime_error&) {
  return "";
}

}  // namespace

OrError<Checkpoint> open_under(const VerifierKey& key, const std::string& note, LogSource& source) {
  auto checkpoint = open_checkpoint(note, key);
  if (!checkpoint) return bad_checkpoint(checkpoint.error() + successor_notice_for(note, source, key));
  if (checkpoint->size == 0) return bad_checkpoint("its size is 0");
  return checkpoint;
}

OrError<OpenedLog> open_log(LogSource& source, const std::optional<VerifierKey>& key) {
  const std::string note = source.checkpoint();
  const auto unverified = peek_checkpoint(note);
  if (!unverified) return bad_checkpoint(unverified.error());
  if (unverified->size == 0) return bad_checkpoint("its size is 0");
  if (const auto checkpoint = key ? open_under(*key, note, source) : Checkpoint(); !checkpoint)
    return reject(checkpoint.error());

  std::string genesis = peek_entry(source, 0, unverified->size);
  std::optional<VerifierKey> signer = key ? key : Genesis::key_in(genesis);
  std::optional<Succession> hinted;
  try {
    hinted = follow_hint(source, unverified->size);
  } catch (const std::runtime_error&) {
    // The hint is needed only if the key that we already have does not verify the checkpoint.
    if (signer && !open_checkpoint(note, *signer)) throw;
  }
  if (hinted && !key) signer = hinted->key;
  if (!signer) {
    require_known_version(0, genesis);
    return bad_checkpoint("the genesis has no readable key");
  }
  auto checkpoint = open_checkpoint(note, *signer);
  if (!checkpoint) return bad_checkpoint(checkpoint.error());
  return OpenedLog{*signer, std::move(*checkpoint), std::move(genesis), std::move(hinted)};
}

OrError<std::optional<Succession>> find_succession(TileTree& tree, const OpenedLog& log) {
  std::optional<Succession> last = log.hinted;
  if (last && tree.leaf(last->index()) != leaf_hash(last->text()))
    throw RootMismatch("entry {} is not the one that the checkpoint covers", last->index());
  const VerifierKey first_key = Genesis::key_in(log.genesis).value_or(log.key);
  const auto last_key = [&] { return last ? last->key : first_key; };
  // The hint may be missing or out of date.
  if (last_key() != log.key) last = search_back(tree);
  if (last_key() != log.key) return reject(signed_by_another(last_key()));
  return last;
}

std::string signed_by_another(const VerifierKey& last_founding_key) {
  return untrusted_message("the last founding entry names another key, " + last_founding_key.text());
}

std::string successor_warning(LogSource& source, const VerifierKey& held) try {
  return successor_notice_for(source.checkpoint(), source, held);
} catch (const std::runtime_error&) {
  return "";
}

}  // namespace ledger
