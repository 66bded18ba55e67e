#include "node/write/sequencer.hpp"

#include "node/core/logging.hpp"

namespace node {

namespace {

constexpr std::chrono::seconds longest_commit(limits::commit_seconds);
constexpr const char* disk_stalled = "the node's disk seems to hang: a commit has not finished";

}  // namespace

Sequencer::Sequencer(Context& context, const ledger::SigningKey& key, std::chrono::milliseconds pace,
                     ClusterAgreement* cluster)
    : key_(key), pace_(pace), context_(context), cluster_(cluster) {
  open_writer();
  thread_ = std::thread([this] { run(); });
}

Sequencer::~Sequencer() {
  queue_.close();
  thread_.join();
}

Role::Status Sequencer::status() const {
  const std::optional<std::string> blocked = blocking_problem();
  return {.trouble = blocked ? blocked : failures_.cause(),
          .queued_calls = queue_.queued_calls(),
          .leads = true,
          .pace_ms = pace_.interval_ms(),
          .pace_wait_ms = pace_.wait_ms(Clock::now())};
}

std::vector<ReceiptOrProblem> Sequencer::submit(std::span<const contract::Verified> transactions,
                                                const ForwardedClient& caller) {
  // Refuse at once, since each waiting write holds a connection that reads may need.
  if (is_stalled()) return all_unavailable(transactions.size(), disk_stalled);
  return queue_.submit(transactions, caller.address.subscriber());
}

std::optional<std::string> Sequencer::blocking_problem() const {
  if (std::optional<std::string> damage = context_.damage.reason()) return damage;
  return is_stalled() ? disk_stalled : context_.disk.shortage();
}

bool Sequencer::is_stalled() const { return busy_since_.load() < Clock::now() - longest_commit; }

void Sequencer::run() {
  if (cluster_ != nullptr) wake();
  while (!queue_.drained()) {
    const PendingWrites writes = queue_.take(cluster_ != nullptr ? 250ms : 1000ms);
    busy_since_ = Clock::now();
    std::vector<std::vector<ReceiptOrProblem>> results;
    if (!writes.empty() || has_work_without_writes()) results = commit_or_refuse(writes);
    const Clock::duration took = Clock::now() - busy_since_.exchange(Clock::time_point::max());
    for (std::size_t i = 0; i < writes.size(); ++i) writes[i]->answer(std::move(results[i]));
    if (took > longest_commit && !writes.empty())
      logging::warn("a commit took {} s, and writes got 503 meanwhile; check the disk", took / 1s);
  }
}

bool Sequencer::has_work_without_writes() {
  if (cluster_ != nullptr) return !queue_.drained();
  return !context_.disk.has_space() || failures_.cause().has_value();
}

std::vector<std::vector<ReceiptOrProblem>> Sequencer::commit_or_refuse(const PendingWrites& writes) {
  const auto refuse_all = [&](const std::string& why) {
    std::vector<std::vector<ReceiptOrProblem>> results;
    results.reserve(writes.size());
    for (const PendingWrite* write : writes)
      results.push_back(all_unavailable(write->transactions.size(), why));
    return results;
  };
  if (const std::optional<std::string> damage = context_.damage.reason()) return refuse_all(*damage);
  try {
    std::vector<std::vector<ReceiptOrProblem>> results = apply_and_commit(writes);
    failures_.succeeded();
    return results;
  } catch (const DamagedStore& damage) {
    writer_.reset();
    return refuse_all(context_.damage.raise(damage));
  } catch (const DiskLow& shortage) {
    failures_.failed(shortage.what());
    return refuse_all(shortage.what());
  } catch (const NoAgreement& error) {
    writer_->roll_back();
    failures_.failed(error.what());
    return refuse_all(error.what());
  } catch (const std::exception& error) {
    writer_.reset();
    failures_.failed(error.what());
    return refuse_all("the node cannot write to its disk");
  }
}

void Sequencer::open_writer() {
  writer_.emplace(context_.database);
  if (writer_->size() < context_.feed.size())
    throw Corruption("ledger.db has lost entries that this node served");
  context_.feed.publish(writer_->size());
}

std::vector<std::vector<ReceiptOrProblem>> Sequencer::apply_and_commit(const PendingWrites& writes) {
  const auto started = Clock::now();
  context_.disk.require_space();
  const bool recovering = !writer_;
  if (recovering) open_writer();
  const bool last_failed = failures_.cause().has_value();
  if (cluster_ != nullptr && (writes.empty() || last_failed)) catch_up();
  if (cluster_ != nullptr && last_failed) cluster_->require_writable();

  const std::uint64_t time_ms = now_ms();
  std::vector<std::vector<ReceiptOrProblem>> results;
  for (const PendingWrite* write : writes) {
    std::vector<ReceiptOrProblem>& outcomes = results.emplace_back();
    outcomes.reserve(write->transactions.size());
    for (const contract::Verified& transaction : write->transactions)
      outcomes.push_back(apply(transaction, write->client, time_ms));
  }

  if (cluster_ != nullptr && !writes.empty()) cluster_->propose(*writer_);

  // After a failure, commit even if nothing was added, to learn whether the disk works again.
  if (writer_->size() > writer_->checkpoint().size || recovering) {
    sign_and_commit(started);
  } else {
    writer_->roll_back();
  }
  return results;
}

void Sequencer::catch_up() {
  for (bool more = true; more;) {
    const auto started = Clock::now();
    more = cluster_->fetch(*writer_);
    busy_since_ = Clock::now();
    if (writer_->size() > writer_->checkpoint().size) sign_and_commit(started);
    if (more) context_.disk.require_space();
  }
}

void Sequencer::sign_and_commit(Clock::time_point started) {
  const std::uint64_t added = writer_->size() - writer_->checkpoint().size;
  writer_->commit(ledger::sign_checkpoint(writer_->head(), writer_->lineage().key().name, key_));
  context_.feed.publish(writer_->size());
  context_.metrics.count_commit(added, Clock::now() - started);
}

ReceiptOrProblem Sequencer::apply(const contract::Verified& transaction, const IpAddress& client,
                                  std::uint64_t time_ms) {
  if (!needs_turn(transaction.body(), time_ms)) return writer_->submit(transaction, time_ms);
  const auto now = Clock::now();
  if (const OrProblem<void> due = pace_.admit(transaction.body(), client, now); !due)
    return fail_with(due.error());
  ReceiptOrProblem outcome = writer_->submit(transaction, time_ms);
  if (outcome) pace_.record(now);
  return outcome;
}

// A duplicate or an expired transaction gets its answer at once, without waiting for a turn. So does one with
// a bad signer, who must not get a place in the line in the sender's name.
bool Sequencer::needs_turn(const ledger::Transaction& transaction, std::uint64_t time_ms) {
  return pace_.applies_to(transaction) && time_ms <= transaction.expires_ms.value_or(time_ms) &&
         transaction.nonce >= writer_->state().holdings(transaction.sender).nonce &&
         role_of(writer_->state(), transaction.sender, transaction.signing_key(), time_ms).has_value();
}

}  // namespace node
