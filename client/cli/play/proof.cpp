#include <fmt/core.h>

#include "client/api/source.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/replay/opening.hpp"

namespace client::cli {
namespace {

struct ProofOptions {
  NodeFlags node;
  std::string entry;
  std::optional<std::string> source;
  std::optional<std::string> output;
};

/// An index, or a transaction's id.
using EntryName = std::variant<std::uint64_t, Hash>;

struct KeyedProof {
  ledger::VerifierKey key;
  ledger::Proof proof;
};

std::uint64_t look_up(const Hash& id, Session& session) {
  const std::uint64_t index = number_of(session.get("/v1/transactions/" + id.hex()), "index");
  if (session.entry(index).receipt.id != id)
    throw Distrust(fmt::format("the node names entry {}, but that is another transaction", index));
  return index;
}

KeyedProof prove_by_node(const EntryName& name, const NodeFlags& node) {
  const auto session = node.connect();
  const Hash* id = std::get_if<Hash>(&name);
  return {session->log().genesis().key,
          session->proof(id != nullptr ? look_up(*id, *session) : std::get<std::uint64_t>(name))};
}

/// A copy has no index of ids, so this reads its entries, the newest bundle first.
std::uint64_t search_for(const Hash& id, ledger::TileTree& tree) {
  constexpr std::uint64_t width = ledger::Tile::full_width;
  const std::uint64_t size = tree.head().size;
  const ledger::ProgressReport progress = show_progress("Searching", "entries");
  for (std::uint64_t bundle = (size + width - 1) / width; bundle-- > 0;) {
    for (std::uint64_t index = bundle * width; const std::string& text : tree.entries(bundle)) {
      // An id is the hash of the text before the signature.
      if (contract::sha256({std::string_view(text).substr(0, text.find("\nsignature ") + 1)}) == id)
        return index;
      ++index;
    }
    progress(size - bundle * width, size);
  }
  throw Refused(fmt::format("none of this copy's {} entries is that transaction", size));
}

KeyedProof prove_by_copy(const EntryName& name, Source source,
                         const std::optional<ledger::VerifierKey>& key) {
  const auto opened = ledger::open_log(source.log(), key);
  if (!opened) throw Refused(opened.error());
  try {
    ledger::TileTree tree(source.log(), opened->checkpoint);
    const Hash* id = std::get_if<Hash>(&name);
    const std::uint64_t index = id != nullptr ? search_for(*id, tree) : std::get<std::uint64_t>(name);
    if (index >= tree.head().size)
      throw Refused(
          fmt::format("there is no entry {} in this copy, whose last is {}", index, tree.head().size - 1));
    return {opened->key, ledger::Proof::of_entry(tree, opened->checkpoint.note, index)};
  } catch (const ledger::RootMismatch& mismatch) {
    throw Refused(fmt::format("this copy is not what the operator signed: {}", mismatch.what()));
  }
}

void fetch_proof(const ProofOptions& options) {
  const EntryName name = options.entry.size() > 20
                             ? EntryName(hash_flag(options.entry, "a transaction's id"))
                             : EntryName(number_flag(options.entry, "an entry's index"));
  // A folder is as welcome in the node's place.
  const std::string source = options.source.value_or(options.node.url);
  const auto [key, proof] = options.source || std::filesystem::is_directory(source)
                                ? prove_by_copy(name, Source(source), key_flag(options.node.key))
                                : prove_by_node(name, options.node);
  if (options.output) ledger::replace_file(*options.output, proof.text());
  if (options.node.json) {
    say_json(ledger::object("index", proof.index, "key", key.text(), "proof", proof.text()));
  } else if (!options.output) {
    say(proof.text().substr(0, proof.text().size() - 1));
  }
}

}  // namespace

void add_proof_command(const Command& program) {
  const Command command = program.subcommand(
      check_group, "proof", "Get the proof that an entry is in the log",
      "  lifeledger proof 1 --output move.tlog-proof\n  lifeledger proof 1 --from ./backup");
  ProofOptions& options = command.runs(fetch_proof);
  command.flag("ENTRY", &options.entry, "An entry's index, or a transaction's id").required();
  command.flag("--from SOURCE", &options.source,
               "Take it from a data folder or an export, on disk or at a URL, and not from a node");
  command.flag("--output FILE", &options.output, "Where to write it (default: standard output)");
  options.node.declare(command);
}

}  // namespace client::cli
