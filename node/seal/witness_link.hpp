#pragma once

#include <fmt/core.h>

#include "client/api/http.hpp"
#include "ledger/log/proof.hpp"
#include "node/core/context.hpp"
#include "node/core/worker.hpp"
#include "node/seal/signature_collector.hpp"

namespace node {

/// Asks one witness for cosignatures, by C2SP's tlog-witness protocol. Each link has its own thread, so a
/// witness that hangs delays no other.
class WitnessLink {
 public:
  /// Requires that cosigner of the collector's policy to have a URL.
  WitnessLink(Context& context, SignatureCollector& collector, std::size_t cosigner)
      : cosigner_(cosigner),
        witness_(collector.policy().cosigners().at(cosigner)),
        collector_(collector),
        context_(context),
        worker_({.messages = {fmt::format("witness {} did not sign", witness_.name),
                              fmt::format("witness {} answers again", witness_.name), logging::warn},
                 .longest_retry = 30s}) {
    client::Http http(witness_.url.value(), {.timeout = 5s, .stop = worker_.stop_token()});
    worker_.start([this, http = std::move(http)]() mutable { return step(http); });
  }

 private:
  /// An unchanged checkpoint is cosigned again this often, so that a reader can tell a quiet ledger from a
  /// stale copy. Public witnesses have quotas, so it is rare.
  static constexpr auto witness_refresh = 10min;
  static constexpr auto witness_poll = 50ms;

  /// Witnesses use statuses differently, so each message lists the likely causes.
  static std::string_view meaning_of(int status) {
    if (status == 409 || status == 422)
      return "it has signed another history under this key, so the log may have forked";
    if (status == 403 || status == 404)
      return "it may not have been given this log's origin and key, or the URL is wrong";
    if (status == 429) return "it is overloaded, or this log is over its quota";
    if (status >= 500) return "it has failed, or does not trust this log's key";
    return "it refuses the request; check its URL";
  }

  static std::optional<std::uint64_t> size_reported_in(const client::Http::Reply& reply) {
    if (reply.status != 409 || reply.media_type != "text/x.tlog.size") return std::nullopt;
    return ledger::parse_number(ledger::trim(reply.body));
  }

  Worker::Next step(client::Http& http) try {
    const auto seal = collector_.next();
    if (!seal || !needs_cosignature(*seal) || !context_.role->status().leads)
      return Worker::idle(witness_poll);
    collector_.take(cosigner_, request_cosignature(http, *seal));
    last_signed_ = Clock::now();
    return Worker::after(witness_poll);
  } catch (const std::exception&) {
    collector_.cosigner_health().failed(cosigner_);
    throw;
  }

  [[nodiscard]] bool needs_cosignature(const Seal& seal) const {
    if (!seal.checkpoint_note.has_line_of(witness_.key)) return true;
    return seal.head.size == context_.feed.size() && Clock::now() > last_signed_ + witness_refresh;
  }

  /// Returns the checkpoint with the witness's cosignature, or throws with the cause.
  ledger::Note request_cosignature(client::Http& http, const Seal& seal) {
    constexpr int most_corrections = 3;
    ledger::Note checkpoint = seal.checkpoint_note.only_signed_by(context_.lineage.key());
    if (witness_size_ > seal.head.size) witness_size_ = 0;
    for (int corrections = 0;; ++corrections) {
      const client::Http::Reply reply =
          http.post_text("/add-checkpoint", request_body(seal.head, checkpoint));
      if (reply.status == 200) {
        witness_size_ = seal.head.size;
        const auto lines = ledger::SignatureLine::parse_all(reply.body);
        if (!lines) throw IoError("its answer cannot be read: " + lines.error());
        const auto signature = ledger::Note{checkpoint.text, *lines}.cosignature_of(witness_.key);
        if (!signature) throw IoError(signature.error());
        if (!*signature) throw IoError("its answer has no cosignature of " + witness_.key.text());
        checkpoint.put((*signature)->line);
        return checkpoint;
      }
      const std::optional<std::uint64_t> reported = size_reported_in(reply);
      if (!reported || corrections == most_corrections)
        throw IoError("it answered with HTTP status {}: {}", reply.status, meaning_of(reply.status));
      if (*reported > context_.feed.size()) {
        throw IoError(
            "it has signed {} entries, more than this log has: the log was rolled back, or someone "
            "else has its key",
            *reported);
      }
      if (*reported > seal.head.size)
        throw IoError("it has signed a later checkpoint than the one that was sent");
      witness_size_ = *reported;
    }
  }

  [[nodiscard]] std::string request_body(const ledger::TreeHead& head, const ledger::Note& checkpoint) {
    std::vector<Hash> path;
    if (witness_size_ > 0)
      path = context_.store->view().log.read_tree(
          head, [&](ledger::TileTree& tree) { return tree.prove_prefix(witness_size_); });
    return fmt::format("old {}\n{}{}", witness_size_, ledger::path_text(path), checkpoint.bytes());
  }

  std::size_t cosigner_;
  const ledger::Policy::Cosigner& witness_;
  SignatureCollector& collector_;
  Context& context_;

  /// The size that the witness is believed to hold.
  std::uint64_t witness_size_ = 0;
  Clock::time_point last_signed_ = Clock::now();
  Worker worker_;
};

}  // namespace node
