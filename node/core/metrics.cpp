#include "node/core/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace node {
namespace {

constexpr std::array<Problem::Cause, 6> never_for_transactions = {
    Code::wrong_events,       Code::bad_succession,
    RequestError::not_found,  RequestError::method_not_allowed,
    RequestError::stale_seal, RequestError::unknown_cosigner};

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP lifeledger_{0} {2}\n# TYPE lifeledger_{0} {1}\n", name, type, help);
}

std::string single(std::string_view name, std::string_view type, std::string_view help, std::uint64_t value) {
  return heading(name, type, help) + fmt::format("lifeledger_{} {}\n", name, value);
}

std::string label_value(std::string_view text) {
  std::string escaped;
  for (const char c : ledger::printable(text)) escaped.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return escaped;
}

std::string seal_gauges(const Metrics::Gauges& gauges) {
  std::string up =
      heading("cosigner_up", "gauge", "0 while a validator or witness fails to sign for this node.");
  std::string sizes = heading("cosigner_size", "gauge", "Entries in what it last signed for this node.");
  for (const Metrics::Cosigner& cosigner : gauges.cosigners) {
    const std::string name = label_value(cosigner.name);
    up += fmt::format("lifeledger_cosigner_up{{name=\"{}\"}} {}\n", name, cosigner.up ? 1 : 0);
    sizes += fmt::format("lifeledger_cosigner_size{{name=\"{}\"}} {}\n", name, cosigner.size);
  }
  return single("seal_size", "gauge", "Entries that the published seal covers.", gauges.sealed) +
         single("seal_lag_entries", "gauge", "Entries in the log that it does not cover.",
                gauges.entries - std::min(gauges.sealed, gauges.entries)) +
         single("seal_age_seconds", "gauge", "Time since it was published.", gauges.seal_age_seconds) +
         (gauges.cosigners.empty() ? "" : up + sizes);
}

}  // namespace

void Metrics::count(const Outcome& outcome) {
  if (outcome) {
    ++(outcome->duplicate ? repeated_ : accepted_);
    return;
  }
  const std::lock_guard lock(mutex_);
  ++refused_[outcome.error().cause];
}

void Metrics::count_commit(std::uint64_t entries, std::chrono::duration<double> took) {
  const std::lock_guard lock(mutex_);
  commit_seconds_.observe(took.count());
  batch_entries_.observe(static_cast<double>(entries));
}

std::string Metrics::text(const Gauges& gauges) const {
  std::string text =
      single("transactions_accepted_total", "counter", "Transactions accepted through this node.", accepted_);
  text += single("transactions_repeated_total", "counter", "Transactions answered with their first receipt.",
                 repeated_);
  text += heading("transactions_refused_total", "counter", "Transactions refused, by code.");
  const std::lock_guard lock(mutex_);
  for (const Problem::Cause cause : ledger::all_causes()) {
    if (std::ranges::count(never_for_transactions, cause) > 0) continue;
    text += fmt::format("lifeledger_transactions_refused_total{{code=\"{}\"}} {}\n", name_of(cause),
                        refused_.contains(cause) ? refused_.at(cause) : 0);
  }
  text += single("healthy", "gauge", "1 while /healthz answers 200.", gauges.role.trouble ? 0 : 1);
  text += single("log_size", "gauge", "Entries in the log, the genesis included.", gauges.entries);
  text += single("queue_calls", "gauge", "Calls waiting for the sequencer.", gauges.role.queued_calls);
  text += single("replica_lag_entries", "gauge", "Entries known to exist that this node lacks.",
                 gauges.role.lag_entries);
  text += single("viewers", "gauge", "Clients on the event stream.", gauges.viewers);
  text += single("connections", "gauge", "Open HTTP connections.", gauges.connections);
  text += single("disk_free_bytes", "gauge", "Free space on the ledger's disk.", gauges.disk_free_bytes);
  text +=
      single("disk_reserve_bytes", "gauge", "What the node leaves free there.", gauges.disk_reserve_bytes);
  text +=
      single("disk_low", "gauge", "1 while writes get 503 to keep that reserve.", gauges.disk_low ? 1 : 0);
  return text + seal_gauges(gauges) +
         commit_seconds_.text("commit_seconds", "Time to apply and sync one batch.") +
         batch_entries_.text("batch_entries", "Entries in one commit.");
}

void Metrics::Histogram::observe(double value) {
  for (std::size_t i = 0; i < bounds.size(); ++i) at_most[i] += value <= bounds[i] ? 1 : 0;
  count += 1;
  sum += value;
}

std::string Metrics::Histogram::text(std::string_view name, std::string_view help) const {
  std::string text = heading(name, "histogram", help);
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    text += fmt::format("lifeledger_{}_bucket{{le=\"{}\"}} {}\n", name, bounds[i], at_most[i]);
  }
  return text +
         fmt::format(
             "lifeledger_{0}_bucket{{le=\"+Inf\"}} {1}\nlifeledger_{0}_sum {2}\nlifeledger_{0}_count {1}\n",
             name, count, sum);
}

}  // namespace node
