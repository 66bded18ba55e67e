#include "tests/faults/machine.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "ledger/audit/audit.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/console/command.hpp"
#include "ledger/format/wire.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/node.hpp"

namespace faults {
namespace {

/// A loopback address that is this process's alone, so that no other test takes the port during a restart.
std::string own_host() {
  const auto id = static_cast<unsigned>(getpid());
  return fmt::format("127.{}.{}.{}", 1 + (id >> 16), id >> 8 & 255, id & 255);
}

Outcome outcome_from(const ledger::Json& json) {
  const std::optional<Problem> refusal = ledger::problem_from_json(json);
  return refusal ? fail_with(*refusal) : Outcome(ledger::receipt_from_json(json).value());
}

}  // namespace

Machine::Machine() {
  options.data = folder_ / "data";
  options.listen = own_host() + ":0";
  options.dim = 8;
  options.spawn_cost = 1;
  options.rate_limit = 0;
}

Machine::~Machine() = default;

std::optional<std::string> Machine::try_start() {
  return failure_of([this] { start(); });
}

void Machine::start() {
  node::RoleOptions role(std::in_place_type<node::SequencerOptions>, options);
  if (!options.etcd.urls.empty()) role = options;
  if (!upstream.empty()) role = node::ReplicaOptions{options, options, upstream};
  node_ = std::make_unique<node::Node>(role);
  options.listen = url().substr(url().find("//") + 2);
}

void Machine::stop() { node_.reset(); }

void Machine::kill() {
  disk.freeze();
  seals_disk.freeze();
  stop();
  disk.repair();
  seals_disk.repair();
}

void Machine::cut_power(FaultyDisk::Unsynced unsynced, std::uint64_t seed) {
  kill();
  disk.cut_power(unsynced, seed);
  seals_disk.cut_power(unsynced, seed);
}

void Machine::back_up() {
  stop();
  std::filesystem::copy(options.data, backup_.path(), std::filesystem::copy_options::recursive);
}

void Machine::put_back() {
  stop();
  std::filesystem::remove_all(options.data);
  std::filesystem::copy(backup_.path(), options.data, std::filesystem::copy_options::recursive);
}

const std::string& Machine::url() const { return node_->url(); }

const ledger::Genesis& Machine::genesis() const { return node_->lineage().genesis(); }

node::Response Machine::get(const std::string& path) const {
  node::Request request{.method = "GET", .path = path};
  return node_->router().answer(request);
}

ledger::Checkpoint Machine::checkpoint() const {
  const node::Response reply = get("/checkpoint");
  const auto checkpoint = ledger::open_checkpoint(reply.body, genesis().key);
  if (!checkpoint) throw std::runtime_error("the node serves no checkpoint: " + reply.body);
  return *checkpoint;
}

std::optional<ledger::Seal> Machine::seal() const {
  const node::Response reply = get("/seal");
  if (reply.status == 404) return std::nullopt;
  return ledger::Seal::open(reply.body, genesis().key).value();
}

void Machine::await_seal() const {
  const auto is_proved = [this] {
    const auto proof = ledger::StateProof::parse(get("/v1/games/0/proof").body);
    return proof && proof->seal.head == checkpoint();
  };
  if (!support::eventually(is_proved)) throw std::runtime_error("no seal came: " + get("/healthz").body);
}

std::vector<Outcome> Machine::submit(std::span<const ledger::SignedTransaction> transactions) const {
  const auto list = ledger::array_of(transactions, [](const auto& one) { return ledger::to_json(one); });
  node::Request request{.method = "POST",
                        .path = "/v1/transactions/batch",
                        .body = ledger::dump(ledger::object("transactions", list))};
  const node::Response reply = node_->router().answer(request);
  const ledger::Json json = ledger::parse_json(reply.body).value();
  if (reply.status != 200) return {transactions.size(), outcome_from(json)};
  std::vector<Outcome> outcomes;
  for (const ledger::Json& result : json.at("results")) outcomes.push_back(outcome_from(result));
  return outcomes;
}

Outcome Machine::submit(const ledger::SignedTransaction& transaction) const {
  return submit(std::span(&transaction, 1)).at(0);
}

std::optional<std::string> failure_of(const std::function<void()>& job) {
  try {
    job();
    return std::nullopt;
  } catch (const ledger::IoError& error) {
    return error.what();
  } catch (const ledger::Corruption& error) {
    return error.what();
  } catch (const ledger::BadInput& error) {
    return error.what();
  } catch (const ledger::Refused& error) {
    return error.what();
  }
}

void Promises::note(const Outcome& outcome) {
  if (outcome) receipts_.emplace_back(*outcome).duplicate = false;
}

void Promises::note(const Machine& machine) {
  ledger::Checkpoint checkpoint = machine.checkpoint();
  if (checkpoints_.empty() || checkpoints_.back().note != checkpoint.note)
    checkpoints_.push_back(std::move(checkpoint));

  const std::optional<ledger::Seal> seal = machine.seal();
  const std::uint64_t size = seal ? seal->head.size : 0;
  const std::uint64_t before = std::exchange(sealed_[&machine], size);
  if (size < before) throw std::logic_error(fmt::format("the seal fell from {} to {}", before, size));
  if (size > before) checkpoints_.push_back(seal->checkpoint());
}

void Promises::expect_kept_by(const Machine& machine) const {
  const ledger::AuditResult audited = ledger::audit_data_folder(machine.options.data, {});
  ASSERT_TRUE(audited) << audited.error().detail;
  ledger::DataFolder folder(machine.options.data);
  ledger::TileTree tree(folder.log(), audited->checkpoint);
  for (const ledger::Checkpoint& released : checkpoints_)
    ASSERT_TRUE(tree.extends(released)) << audited->checkpoint.note << "does not extend\n" << released.note;
  for (const ledger::Receipt& receipt : receipts_) {
    ASSERT_LT(receipt.index, audited->checkpoint.size) << "an acknowledged move was lost";
    ASSERT_TRUE(folder.log().entry(receipt.index).receipt == receipt)
        << "entry " << receipt.index << " changed";
  }
}

}  // namespace faults
