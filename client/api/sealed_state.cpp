#include "client/api/sealed_state.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ledger/audit/seal_check.hpp"
#include "ledger/format/wire.hpp"

namespace client {
namespace {

/// `token 2` is at `/v1/tokens/2/proof`.
Http::Reply fetch_proof(Http& http, const ledger::Subject& about) {
  const std::vector<std::string_view> words = ledger::split(about.text, ' ');
  return http.get_patiently(std::holds_alternative<records::Keys>(about.kind)
                                ? fmt::format("/v1/accounts/{}/keys/proof", words[1])
                                : fmt::format("/v1/{}s/{}/proof", words[0], words[1]),
                            limits::proof_bytes);
}

std::string why_no_proof(const Http::Reply& reply) {
  if (reply.status == 404) return "this node offers no seals";
  const auto problem = ledger::problem_from_json(ledger::parse_json(reply.body).value_or(Json()));
  // The node's own message is not shown, because it could pretend to be a proof's result.
  return problem && problem->is(RequestError::unavailable)
             ? "this node has no seal for a proof yet"
             : fmt::format("the node answers a request for a proof with HTTP status {}", reply.status);
}

}  // namespace

SealSupport weaker_of(const SealSupport& one, const SealSupport& other) {
  return {std::min(one.size, other.size),
          {std::min(one.backing.validators, other.backing.validators),
           std::min(one.backing.of_validators, other.backing.of_validators),
           std::min(one.backing.witnesses, other.backing.witnesses),
           std::min(one.backing.signed_at, other.backing.signed_at)},
          one.shortfall ? one.shortfall : other.shortfall,
          one.by_chosen_validators && other.by_chosen_validators};
}

SealedState::SealedState(std::unique_ptr<Session> session, std::optional<ledger::Policy> given)
    : session_(std::move(session)), policy_(std::move(given)) {
  const NodeMemory memory(session_->http().url());
  const ledger::VerifierKey& key = session_->log().lineage().key();
  if (policy_) {
    memory.save_policy(key, *policy_);
  } else if (const auto remembered = memory.policy_file(key)) {
    policy_ = ledger::Policy::load(*remembered);
  }
}

void SealedState::require_policy_met(const Assurance& assurance) const {
  if (assurance.support.shortfall)
    throw Refused("the seal does not meet your policy: " + *assurance.support.shortfall);
  if (assurance.status == Assurance::Status::unproved && needs_cosigners())
    throw Refused("your policy is not met: " + assurance.reason);
}

bool SealedState::needs_cosigners() const {
  return policy_ && !policy_->check(session_->log().lineage().key(), ledger::Note());
}

tl::expected<ledger::StateProof, std::string> SealedState::prove(const ledger::Subject& about) {
  return check(about, fetch_proof(session_->http(), about));
}

tl::expected<std::vector<ledger::StateProof>, std::string> SealedState::prove_all(
    std::span<const ledger::Subject> subjects) {
  // On a slow link, round trips take most of the time.
  constexpr std::size_t max_connections = 6;
  const std::size_t connections = std::min(max_connections, (subjects.size() + 1) / 2);
  std::vector<Http::Reply> replies(subjects.size());
  const auto fetch_share = [&](std::uint64_t share) {
    std::optional<Http> own;
    if (share > 0)
      own.emplace(session_->options().url, Http::Options{.timeout = session_->options().timeout});
    for (std::size_t i = share; i < subjects.size(); i += connections)
      replies[i] = fetch_proof(own ? *own : session_->http(), subjects[i]);
  };
  ledger::parallel_for(connections, fetch_share, {.threads = connections});

  std::vector<ledger::StateProof> proofs;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    auto proof = check(subjects[i], std::exchange(replies[i], {}));
    if (!proof) return tl::make_unexpected(proof.error());
    proofs.push_back(std::move(*proof));
  }
  return proofs;
}

tl::expected<ledger::StateProof, std::string> SealedState::check(const ledger::Subject& about,
                                                                 const Http::Reply& reply) {
  if (reply.status != 200) return tl::make_unexpected(why_no_proof(reply));
  const auto refused = [&](std::string_view why) {
    return false_answer(session_->http().url(),
                        fmt::format("gives a false proof of {}: {}", about.text, why));
  };
  auto proof = ledger::StateProof::parse(reply.body);
  if (!proof) throw refused(proof.error());
  if (proof->about != about) throw refused("it is about " + proof->about.text);
  if (!proof->reaches_root()) throw refused("its record and hashes do not lead to the seal's state root");
  if (proof->seal == seal_) return proof;

  const ledger::Lineage& lineage = session_->log().lineage();
  if (const auto signed_by_key = proof->seal.check(lineage.key()); !signed_by_key)
    throw refused(signed_by_key.error());
  if (proof->seal.ledger_id != lineage.id() || !lineage.is_covered_by(proof->seal.head))
    throw refused("its seal is another ledger's");
  session_->log().require_extends(proof->seal.checkpoint());
  if (seal_ && seal_->head == proof->seal.head && seal_->state_root != proof->seal.state_root)
    throw refused(fmt::format("its key has sealed two states at {} entries", seal_->head.size));
  seal_ = proof->seal;
  return proof;
}

SealSupport SealedState::support(const ledger::Seal& seal) {
  const ledger::VerifierKey& key = session_->log().lineage().key();
  SealSupport support{seal.head.size};
  if (policy_) {
    const auto backing = seal.check(key, *policy_);
    support.backing = backing.value_or(ledger::CosignerSummary{});
    if (!backing) support.shortfall = backing.error();
  } else if (seal.state_note.signatures.size() > 1) {
    RemoteLog node(session_->http());
    if (!nodes_policy_)
      nodes_policy_ = ledger::Policy::parse(ledger::offered_policy(node, ledger::ignore_notice).value_or(""))
                          .value_or(ledger::Policy());
    support.by_chosen_validators =
        seal.check(key, *nodes_policy_).value_or(ledger::CosignerSummary{}).validated();
  }
  return support;
}

std::optional<std::vector<ledger::Entry>> SealedState::entries_since(std::uint64_t size) {
  constexpr std::uint64_t max_entries = 512;
  const auto texts = session_->log().entries_from(size, max_entries);
  if (!texts) return std::nullopt;
  std::vector<ledger::Entry> entries;
  for (const std::string& text : *texts) entries.push_back(session_->read_entry(size + entries.size(), text));
  return entries;
}

}  // namespace client
