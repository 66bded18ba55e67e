#include "client/cli/play/verify.hpp"

#include <fmt/core.h>

#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/audit/audit.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/claim_proof.hpp"
#include "ledger/format/local_fork.hpp"

namespace client::cli {
namespace {

/// Checks the key that a founding entry names. It may differ from the log's key only if a succession follows.
tl::expected<std::string, std::string> read_founding(const std::string& words,
                                                     const ledger::VerifierKey& named,
                                                     const ledger::VerifierKey& key, bool is_last) {
  if (named == key) return words;
  if (is_last || named.name == key.name || named.public_key == key.public_key)
    return tl::make_unexpected("the founding entry names another key");
  return fmt::format("{}\nIt names another key, {}, so the log is a successor's or is illegal.", words,
                     named.text());
}

/// Describes an entry of a log with `size` entries. Returns an error if the entry is invalid.
tl::expected<std::string, std::string> read_entry(std::uint64_t index, const std::string& entry,
                                                  const ledger::VerifierKey& key, std::uint64_t size) {
  ledger::require_known_version(index, entry);
  if (index == 0) {
    const Result<ledger::Genesis> genesis = ledger::Genesis::parse(entry);
    if (!genesis) return tl::make_unexpected(genesis.error().detail);
    return read_founding("It is the genesis of ledger " + genesis->id().hex() + ".", genesis->key, key,
                         size == 1);
  }
  if (ledger::Succession::has_heading(entry)) {
    const Result<ledger::Succession> succession = ledger::Succession::parse(index, entry);
    if (!succession) return tl::make_unexpected(succession.error().detail);
    return read_founding(fmt::format("It is the succession by which ledger {} follows ledger {}.",
                                     succession->id().hex(), succession->follows.hex()),
                         succession->key, key, size == index + 1);
  }
  const Result<ledger::Entry> record = ledger::parse_entry(index, entry);
  if (!record) return tl::make_unexpected("the entry is malformed: " + record.error().detail);
  const ledger::Transaction& body = record->transaction.body;
  if (const auto verified = ledger::verify(record->transaction, body.ledger); !verified) {
    return tl::make_unexpected(
        verified.error().code == Code::bad_signature
            ? fmt::format("the operator logged it, but its {}'s signature is not valid",
                          body.signer ? "signer" : "sender")
            : verified.error().detail);
  }
  const std::string who =
      body.signer ? fmt::format("Key {} signed it for account {}, on ledger {}.\n{}", body.signer->hex(),
                                body.sender.hex(), body.ledger.hex(), signer_caveat)
                  : fmt::format("Account {} signed it, for ledger {}.", body.sender.hex(), body.ledger.hex());
  return fmt::format("{}\nBy the operator's record, at {} {} {}.", who,
                     describe_time(record->receipt.time_ms), body.signer ? "the account" : "it",
                     describe(body.calls, record->receipt.events));
}

/// Describes what a state proof shows, with an overload for each kind of record.
struct RecordDescriber {
  const ledger::StateProof& proof;

  template <typename Kind>
  std::string operator()(Kind kind) const {
    if (!proof.record()) return "there is no " + proof.about.text;
    return proof.about.text + rest_of_sentence(kind, ledger::parse_record<Kind>(proof.trail.record).value);
  }
  std::string operator()(records::Accounts /*kind*/) const {
    return fmt::format("{} has {}{}", proof.about.text, proof.record() ? "" : "no record, so ",
                       describe(proof.holdings()));
  }
  std::string operator()(records::Keys /*kind*/) const {
    const std::string_view account = ledger::split(proof.about.text, ' ').back();
    if (!proof.record())
      return fmt::format("account {} has changed no keys, so its only key is its first, as owner", account);
    std::string text = fmt::format("account {} has these keys:", account);
    for (const auto& [key, rights] : ledger::parse_record<records::Keys>(proof.trail.record).value) {
      text += fmt::format("\n  {}, {}{}", key.hex(), name_of(rights.role),
                          rights.until ? ", until " + describe_time(*rights.until) : "");
    }
    return text;
  }

  static std::string rest_of_sentence(records::Starts /*kind*/, GameId game) {
    return " is that of " + describe(game);
  }
  static std::string rest_of_sentence(records::Claims /*kind*/, std::uint64_t entry) {
    return fmt::format(" was made in entry {}", entry);
  }
  static std::string rest_of_sentence(records::Tokens /*kind*/, const contract::Token& token) {
    return fmt::format(" is {}, and belongs to {}", token.used ? "used" : "unused", token.owner.hex());
  }
  static std::string rest_of_sentence(records::Games /*kind*/, const ledger::GameSummary& game) {
    return fmt::format(", of {} under {}, is at generation {}, whose board has the hash {}",
                       game.owner ? game.owner->hex() : "nobody", protocol_spelling(game.rule),
                       game.generation, game.board_hash.hex());
  }
};

/// A dishonest operator can seal any text, so the record may be malformed.
std::string words_for(const ledger::StateProof& proof) {
  try {
    return std::visit(RecordDescriber{proof}, proof.about.kind);
  } catch (const Corruption&) {
    return fmt::format("the record is \"{}\", which no honest ledger holds", proof.trail.record);
  }
}

void add_backing(Json& json, const ledger::Policy& policy, const ledger::CosignerSummary& backing) {
  json["validated"] = policy.has_validators();
  json["signed_at"] = ledger::or_null(backing.signed_at);
}

struct VerifyOptions {
  std::string file;
  std::optional<std::string> key;
  PolicyFlag policy;
  bool json = false;
};

/// Whether the text is a claim file as a client writes it.
bool is_exact_claim(std::string_view text) {
  const auto claim = ledger::ClaimProof::parse(text);
  return claim && ledger::Note::parse(claim->proof.checkpoint);
}

/// Removes the indentation and the trailing spaces that pasting adds.
std::string with_trimmed_lines(std::string_view text) {
  std::string trimmed;
  for (const std::string& line : ledger::pasted_lines(ledger::trim(text))) trimmed += line + '\n';
  return trimmed;
}

Proved check_claim(const ledger::ClaimProof& file, const ledger::VerifierKey& key,
                   const ledger::Policy& policy) {
  Proved proved = check_proof(file.proof, key, policy);
  if (!proved.ok) return proved;
  const Hash claim = file.claim();
  const Result<ledger::Entry> entry = ledger::parse_entry(file.proof.index, *file.proof.extra);
  proved.json["ok"] = proved.ok = entry && ledger::makes_claim(*entry, claim);
  if (proved.ok) {
    proved.detail = fmt::format(
        "Account {} knew this start by entry {}: {} on {}x{}, under {}, with the board hash {}.\n{}",
        file.sender.hex(), file.proof.index, counted(file.start.population(), "cell"), file.start.width(),
        file.start.height(), protocol_spelling(file.rule), contract::hash_of(file.start).hex(),
        proved.detail);
    proved.json.update(ledger::object("claim", claim.hex(), "sender", file.sender.hex(), "rule",
                                      protocol_spelling(file.rule), "rows", ledger::to_json(file.start)));
  } else {
    proved.detail = fmt::format(
        "its sender, salt, rule and rows make the claim {}, which is not in entry {}. "
        "One of those four lines was changed, or the proof is of another entry",
        claim.hex(), file.proof.index);
  }
  proved.json["detail"] = proved.detail;
  return proved;
}

Proved invalid_proof(const std::string& why) {
  return {false, why, ledger::object("ok", false, "detail", why)};
}

Proved check_proof_text(const std::string& text, const ledger::VerifierKey& key,
                        const VerifyOptions& options) {
  const ledger::Policy policy = options.policy.load().value_or(ledger::Policy());
  if (ledger::trim(text).starts_with(ledger::ClaimProof::heading)) {
    const auto claim = parse_claim_file(text);
    return claim ? check_claim(*claim, key, policy) : invalid_proof(claim.error());
  }
  if (ledger::StateProof::has_heading(text)) {
    const auto proof = ledger::StateProof::parse(text);
    return proof ? check_proof(*proof, key, policy) : invalid_proof(proof.error());
  }
  const auto proof = ledger::Proof::parse(text);
  if (proof) return check_proof(*proof, key, policy);
  throw BadInput("{} is not evidence, a claim file or a state proof, and is not a .tlog-proof: {}",
                 options.file, proof.error());
}

bool verify_proof(const std::string& text, const ledger::VerifierKey& key, const VerifyOptions& options) {
  const Proved proved = check_proof_text(text, key, options);
  say_result(options.json, proved.json, proved.words());
  return proved.ok;
}

bool verify_evidence(const std::string& text, const ledger::VerifierKey& key, const VerifyOptions& options) {
  if (options.policy.file) throw BadInput("evidence is checked against the log key only; leave out --policy");
  const auto shown = ledger::Evidence::parse(text).and_then(
      [&](const ledger::Evidence& evidence) { return check_evidence(evidence, key); });
  const std::optional<ledger::Verdict> verdict = shown ? shown->proved_verdict : std::nullopt;
  const std::string detail = shown ? shown->detail : "It shows nothing: " + shown.error() + '.';
  say_result(options.json,
             ledger::object("ok", verdict.has_value(), "verdict", verdict ? Json(name_of(*verdict)) : Json(),
                            "detail", detail),
             verdict ? fmt::format("PROVES MISBEHAVIOUR: {}\n{}", name_of(*verdict), detail)
                     : "DOES NOT PROVE MISBEHAVIOUR\n" + detail);
  return verdict.has_value();
}

void verify_file(const VerifyOptions& options) {
  const ledger::VerifierKey key = *key_flag(options.key);
  if (ledger::is_local_fork(key)) note(ledger::local_fork_notice("that key's ledger"));
  // Evidence and claim files are read verbatim. Otherwise an operator could sign text that normalising would
  // change.
  const auto is_evidence = ledger::Evidence::has_heading;
  const std::string text = read_pasted_file(options.file, limits::proof_bytes, [](std::string_view bytes) {
    return ledger::Evidence::has_heading(bytes) || is_exact_claim(bytes);
  });
  if (!(is_evidence(text) ? verify_evidence : verify_proof)(text, key, options)) throw AlreadyRefused();
}

}  // namespace

ledger::OrError<ledger::ClaimProof> parse_claim_file(const std::string& text) {
  return ledger::ClaimProof::parse(is_exact_claim(text) ? text : with_trimmed_lines(text));
}

Proved check_proof(const ledger::Proof& proof, const ledger::VerifierKey& key, const ledger::Policy& policy) {
  const auto result = [&](bool ok, const std::string& detail, const ledger::CosignerSummary& backing) {
    Proved proved{ok, detail, ledger::object("ok", ok, "index", proof.index, "detail", detail)};
    add_backing(proved.json, policy, backing);
    return proved;
  };
  const auto checkpoint = proof.check(key);
  if (!checkpoint) return result(false, checkpoint.error(), {});
  const auto backing = policy.check(key, ledger::Note::parse(checkpoint->note).value());
  if (!backing) return result(false, backing.error(), {});
  const auto entry = read_entry(proof.index, *proof.extra, key, checkpoint->size);
  if (!entry) return result(false, entry.error(), {});

  std::string detail = fmt::format("The operator of {} logged this as entry {}, in a log of {}.\n{}\n",
                                   key.name, proof.index, checkpoint->size, *entry);
  if (backing->signed_at)
    detail += fmt::format("That log was sealed {}.\n", describe(SealSupport{checkpoint->size, *backing}));
  detail += backing->validated() ? "Validators sign only a log that they have found legal."
                                 : "Only an audit shows that it was legal.";
  Proved proved = result(true, detail, *backing);
  const Result<ledger::Entry> move = ledger::parse_entry(proof.index, *proof.extra);
  proved.json["signer"] =
      move && move->transaction.body.signer ? Json(move->transaction.body.signer->hex()) : Json();
  return proved;
}

Proved check_proof(const ledger::StateProof& proof, const ledger::VerifierKey& key,
                   const ledger::Policy& policy) {
  const auto backing = proof.check(key, policy);
  Proved proved{backing.has_value()};
  proved.detail = backing ? fmt::format("In {}, {}.\nProved {}.", key.name, words_for(proof),
                                        describe(SealSupport{proof.seal.head.size, *backing}))
                          : backing.error();
  proved.json =
      ledger::object("ok", proved.ok, "size", proof.seal.head.size, "about", proof.about.text, "record",
                     backing && proof.record() ? Json(*proof.record()) : Json(), "detail", proved.detail);
  add_backing(proved.json, policy, backing.value_or(ledger::CosignerSummary{}));
  return proved;
}

void add_verify_command(const Command& program) {
  const Command command = program.subcommand(
      check_group, "verify", "Check a proof, a claim, or evidence against an operator, offline",
      "  lifeledger verify move.tlog-proof --key \"$key\"\n"
      "  lifeledger verify balance.proof --key \"$key\" --policy trusted.policy\n"
      "  lifeledger verify start.claim --key \"$key\"\n"
      "  lifeledger verify fork.evidence --key \"$key\"   # status 0 if it proves misbehaviour");
  VerifyOptions& options = command.runs(verify_file);
  command.flag("FILE", &options.file, "A state proof, a .tlog-proof, a .claim, or an evidence file")
      .required();
  command.flag("--key VKEY", &options.key, "The ledger's verifier key").required();
  command.flag("--policy FILE", &options.policy.file, "The validators and witnesses that must have signed");
  declare_json(command, options.json);
}

}  // namespace client::cli
