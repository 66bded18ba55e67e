#pragma once

#include "node/cluster/agreed_log.hpp"
#include "node/cluster/forwarding_tokens.hpp"
#include "node/core/worker.hpp"
#include "node/write/receipts.hpp"
#include "node/write/sequencer.hpp"

namespace node {

/// The role of one of several nodes that share a log key. It orders writes while it is elected, and otherwise
/// forwards them. Either way it replays and signs what etcd has agreed.
class Member final : public Role {
 public:
  /// Requires the data folder to hold a ledger whose log key is `key`.
  Member(const MemberOptions& options, const ledger::SigningKey& key, Feed& feed, Metrics& metrics,
         DamageAlarm& damage, RollbackAlarm& rollback, DiskReserve& disk);
  ~Member() override;

  [[nodiscard]] std::string_view name() const override { return "member"; }
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::shared_ptr<Upstream> upstream() const override { return election_.view().sequencer; }
  [[nodiscard]] std::vector<std::string> name_sources() const override { return election_.view().others; }
  [[nodiscard]] client::Way way() const override { return client::Way::direct; }
  [[nodiscard]] Caller authenticate(const Caller& unverified) const override;
  [[nodiscard]] Answer<bool> is_rolled_back(const ledger::Checkpoint& shown, std::uint64_t held) override;
  [[nodiscard]] Answer<void> replicate_naming(const std::string& json) override;
  [[nodiscard]] bool is_replicated(std::string_view json, std::string_view forwarding_token) const override {
    return forwarding_tokens_.is_for_naming(json, forwarding_token);
  }
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override;

 private:
  std::vector<Outcome> attempt(std::span<const ledger::Verified> transactions, const Caller& caller);
  [[nodiscard]] bool send_naming(const std::string& url, const std::string& json) const;
  Worker::Next watch(Etcd& etcd);

  Feed& feed_;
  std::size_t members_;
  ForwardingTokens forwarding_tokens_;
  std::stop_source stopping_;
  Election election_;
  AgreedLog log_;
  Sequencer sequencer_;
  Receipts receipts_;
  Worker watcher_{{.messages = {"cannot watch etcd for batches", "watching etcd again"}}};
};

}  // namespace node
