// proof and verify.

#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct ProofOptions {
  NodeFlags node;
  std::string entry;
  std::optional<std::string> output;
};

std::uint64_t index_of(Session& session, const Hash& id) {
  const std::uint64_t index = number_of(session.get("/v1/transactions/" + id.hex()), "index");
  if (session.entry(index).receipt.id != id)
    throw Distrust(fmt::format("the node names entry {}, but that is another transaction", index));
  return index;
}

void fetch_proof(const ProofOptions& options) {
  const bool is_id = options.entry.size() > 20;
  const auto session = options.node.connect();
  const ledger::Proof proof =
      session->proof(is_id ? index_of(*session, hash_flag(options.entry, "a transaction's id"))
                           : number_flag(options.entry, "an entry's index"));
  if (options.output) ledger::replace_file(*options.output, proof.text());
  if (options.node.json) {
    say_json(ledger::object("index", proof.index, "key", session->log().genesis().key.text(), "proof",
                            proof.text()));
  } else if (!options.output) {
    say(proof.text().substr(0, proof.text().size() - 1));
  }
}

struct VerifyOptions {
  std::string file;
  std::optional<std::string> key;
  bool json = false;
};

/// What a logged entry shows, or why it shows nothing.
tl::expected<std::string, std::string> read_entry(std::uint64_t index, const std::string& entry,
                                                  const ledger::VerifierKey& key) {
  ledger::require_known_version(index, entry);
  if (index == 0) {
    const Result<ledger::Genesis> genesis = ledger::Genesis::parse(entry);
    if (!genesis) return tl::make_unexpected(genesis.error().detail);
    if (genesis->key != key) return tl::make_unexpected("the genesis names another key");
    return "It is the genesis of ledger " + genesis->id().hex() + ".";
  }
  const Result<ledger::Entry> record = ledger::parse_entry(index, entry);
  if (!record) return tl::make_unexpected("the entry is malformed: " + record.error().detail);
  const ledger::Transaction& body = record->transaction.body;
  if (const auto verified = ledger::verify(record->transaction, body.ledger); !verified) {
    return tl::make_unexpected(verified.error().code == Code::bad_signature
                                   ? "the operator logged it, but its sender's signature is not valid"
                                   : verified.error().detail);
  }
  return fmt::format("Account {} signed it, for ledger {}.\nBy the operator's record, at {} it {}.",
                     body.sender.hex(), body.ledger.hex(), describe_time(record->receipt.time_ms),
                     describe(body.calls, record->receipt.events));
}

tl::expected<std::string, std::string> what_it_proves(const ledger::Proof& proof,
                                                      const ledger::VerifierKey& key) {
  const auto checkpoint = ledger::open_checkpoint(proof.checkpoint, key);
  if (!checkpoint) return tl::make_unexpected("its checkpoint is refused, because " + checkpoint.error());
  if (!proof.extra) return tl::make_unexpected("it has no 'extra' line, so there is no entry to check");
  if (!ledger::check_inclusion(proof.path, ledger::leaf_hash(*proof.extra), proof.index, checkpoint->size,
                               checkpoint->root)) {
    return tl::make_unexpected("its entry and path do not lead to the signed root");
  }
  return read_entry(proof.index, *proof.extra, key).map([&](const std::string& shown) {
    return fmt::format(
        "The operator of {} logged this as entry {}, in a log of {}.\n{}\nOnly an audit shows that it was "
        "legal.",
        key.name, proof.index, checkpoint->size, shown);
  });
}

void verify_proof(const VerifyOptions& options) {
  const ledger::VerifierKey key = *key_flag(options.key);
  const auto proof = ledger::Proof::parse(read_text_file(options.file, limits::proof_bytes));
  if (!proof) throw BadInput(fmt::format("{} is not a .tlog-proof: {}", options.file, proof.error()));
  const auto proven = what_it_proves(*proof, key);
  if (options.json) {
    say_json(ledger::object("ok", proven.has_value(), "index", proof->index, "detail",
                            proven ? *proven : proven.error()));
  } else {
    say(proven ? "OK: " + *proven : "FAILED: " + proven.error());
  }
  if (!proven) throw AlreadyRefused();
}

}  // namespace

void add_proof_commands(const Command& program) {
  const Command fetching =
      program.subcommand(check_group, "proof", "Get the proof that an entry is in the log",
                         "  lifeledger proof 1 --output move.tlog-proof");
  ProofOptions& fetched = fetching.runs(fetch_proof);
  fetching.flag("ENTRY", &fetched.entry, "An entry's index, or a transaction's id").required();
  fetching.flag("--output FILE", &fetched.output, "Where to write it (default: standard output)");
  fetched.node.declare(fetching);

  const Command verifying = program.subcommand(check_group, "verify", "Check a proof, offline",
                                               "  lifeledger verify move.tlog-proof --key \"$key\"");
  VerifyOptions& verified = verifying.runs(verify_proof);
  verifying.flag("FILE", &verified.file, "A .tlog-proof").required();
  verifying.flag("--key VKEY", &verified.key, "The ledger's verifier key").required();
  declare_json(verifying, verified.json);
}

}  // namespace client::cli
