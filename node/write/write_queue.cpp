#include "node/write/write_queue.hpp"

namespace node {

namespace {

std::size_t calls_in(std::span<const ledger::Verified> transactions) {
  std::size_t calls = 0;
  for (const ledger::Verified& transaction : transactions) calls += transaction.body().calls.size();
  return calls;
}

}  // namespace

PendingWrite::PendingWrite(std::span<const ledger::Verified> verified, const IpAddress& sender)
    : transactions(verified), client(sender), calls(calls_in(verified)) {
  sem_init(&answered_, 0, 0);
}

void PendingWrite::answer(std::vector<Outcome> outcomes) {
  outcomes_ = std::move(outcomes);
  sem_post(&answered_);
}

std::vector<Outcome> PendingWrite::wait_for_outcomes() {
  while (sem_wait(&answered_) != 0) {
  }
  return std::move(outcomes_);
}

std::vector<Outcome> WriteQueue::submit(std::span<const ledger::Verified> transactions,
                                        const IpAddress& client) {
  PendingWrite write(transactions, client);
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return all_unavailable(transactions.size(), "the node is stopping");
    if (calls_ + write.calls > limits::queued_calls)
      return all_unavailable(transactions.size(), "the node's queue is full");
    calls_ += write.calls;
    writes_.push_back(&write);
  }
  changed_.notify_one();
  return write.wait_for_outcomes();
}

PendingWrites WriteQueue::take(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [this] { return closed_ || woken_ || !writes_.empty(); });
  woken_ = false;
  PendingWrites taken;
  for (std::size_t calls = 0; !writes_.empty() && calls < limits::commit_calls; writes_.pop_front()) {
    calls += writes_.front()->calls;
    calls_ -= writes_.front()->calls;
    taken.push_back(writes_.front());
  }
  return taken;
}

void WriteQueue::wake() {
  {
    const std::lock_guard lock(mutex_);
    woken_ = true;
  }
  changed_.notify_one();
}

void WriteQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool WriteQueue::drained() const {
  const std::lock_guard lock(mutex_);
  return closed_ && writes_.empty();
}

std::size_t WriteQueue::queued_calls() const {
  const std::lock_guard lock(mutex_);
  return calls_;
}

}  // namespace node
