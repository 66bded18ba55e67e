#include "node/seal/witness_link.hpp"

#include <fmt/core.h>

#include "ledger/log/proof.hpp"
#include "node/core/logging.hpp"

namespace node {
namespace {

using namespace std::chrono_literals;

/// So that a reader can tell a quiet world from a stale copy. Public witnesses have quotas, so it is rare.
constexpr auto witness_refresh = 10min;
constexpr auto first_backoff = 500ms;
constexpr auto longest_backoff = 30s;

/// Witnesses differ in their statuses, so these name what each may mean.
std::string_view meaning_of(int status) {
  if (status == 409 || status == 422)
    return "it has signed another history under this key, so the log may have forked";
  if (status == 403 || status == 404)
    return "it may not have been given this log's origin and key, or the URL is wrong";
  if (status == 429) return "it is overloaded, or this log is over its quota";
  if (status >= 500) return "it has failed, or does not trust this log's key";
  return "it does not take the request; check its URL";
}

std::optional<std::uint64_t> size_told_by(const client::Http::Reply& reply) {
  if (reply.status != 409 || reply.media_type != "text/x.tlog.size") return std::nullopt;
  return ledger::parse_number(ledger::trim(reply.body));
}

}  // namespace

WitnessLink::WitnessLink(std::size_t cosigner, ledger::VerifierKey log_key, SignatureCollector& collector,
                         const Role& role, ReaderPool& store, const Feed& feed)
    : cosigner_(cosigner),
      witness_(collector.policy().cosigners().at(cosigner)),
      log_key_(std::move(log_key)),
      collector_(collector),
      role_(role),
      store_(store),
      feed_(feed),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void WitnessLink::run(const std::stop_token& stop) {
  client::Http http(witness_.url.value(), {.timeout = 5s, .stop = stop});
  std::chrono::milliseconds backoff = first_backoff;
  for (std::string last_failure; rest(50ms, stop);) {
    const auto offer = collector_.next();
    if (!offer || !wants(*offer) || !role_.status().leads) continue;
    try {
      collector_.take(cosigner_, ask(http, *offer));
      last_signed_ = std::chrono::steady_clock::now();
      last_failure.clear();
      backoff = first_backoff;
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      collector_.cosigner_health().failed(cosigner_, CosignerHealth::Clock::now());
      if (std::exchange(last_failure, error.what()) != error.what())
        logging::warn(fmt::format("witness {} did not sign: {}", witness_.name, last_failure));
      rest(std::exchange(backoff, std::min<std::chrono::milliseconds>(2 * backoff, longest_backoff)), stop);
    }
  }
}

bool WitnessLink::wants(const Seal& offer) const {
  if (!offer.checkpoint_note.has_line_of(witness_.key)) return true;
  return offer.head.size == feed_.size() && std::chrono::steady_clock::now() > last_signed_ + witness_refresh;
}

ledger::Note WitnessLink::ask(client::Http& http, const Seal& offer) {
  constexpr int most_corrections = 3;
  ledger::Note checkpoint = offer.checkpoint_note.only_of(log_key_);
  if (held_ > offer.head.size) held_ = 0;
  for (int corrections = 0;; ++corrections) {
    const client::Http::Reply reply = http.post_text("/add-checkpoint", request(offer.head, checkpoint));
    if (reply.status == 200) {
      held_ = offer.head.size;
      const auto lines = ledger::SignatureLine::parse_all(reply.body);
      if (!lines) throw IoError("its answer cannot be read: " + lines.error());
      const auto signature = ledger::Note{checkpoint.text, *lines}.cosignature_of(witness_.key);
      if (!signature) throw IoError(signature.error());
      if (!*signature) throw IoError("its answer has no cosignature of " + witness_.key.text());
      checkpoint.put((*signature)->line);
      return checkpoint;
    }
    const std::optional<std::uint64_t> told = size_told_by(reply);
    if (!told || corrections == most_corrections)
      throw IoError(
          fmt::format("it answered with HTTP status {}: {}", reply.status, meaning_of(reply.status)));
    if (*told > feed_.size()) {
      throw IoError(
          fmt::format("it has signed {} entries, more than this log has: the log was rolled back, or its key "
                      "is in other hands",
                      *told));
    }
    if (*told > offer.head.size) throw IoError("it has signed a later checkpoint than the one on offer");
    held_ = *told;
  }
}

std::string WitnessLink::request(const ledger::TreeHead& head, const ledger::Note& checkpoint) {
  std::vector<Hash> path;
  if (held_ > 0)
    path =
        store_.view().log.read_tree(head, [&](ledger::TileTree& tree) { return tree.prove_prefix(held_); });
  return fmt::format("old {}\n{}{}", held_, ledger::path_text(path), checkpoint.bytes());
}

}  // namespace node
