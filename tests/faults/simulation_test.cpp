// Random players, retries, crashes and storage faults on a real sequencer and replica, against the model.
// So is every seal that either shows, and a validator follows the replica.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "client/api/validator.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/writer.hpp"
#include "node/core/role.hpp"
#include "tests/faults/machine.hpp"
#include "tests/faults/seeds.hpp"
#include "tests/support/sealing.hpp"

namespace faults {
namespace {

using Batch = std::vector<ledger::SignedTransaction>;

bool unanswered(const Outcome& outcome) { return !outcome && outcome.error().is(RequestError::unavailable); }

/// What a node that never fails would answer, apart from the times.
class Oracle {
 public:
  explicit Oracle(const contract::Parameters& parameters) : model(parameters), states_{model} {}

  Outcome decide(const ledger::SignedTransaction& transaction) {
    const Hash id = ledger::id_of(transaction.body);
    if (const auto first = repeats_.find(id); first != repeats_.end()) return first->second;
    auto events = model.apply(transaction.body, node::now_ms());
    if (!events) return refuse(events.error());
    ledger::Receipt receipt{.id = id, .index = size(), .events = std::move(*events)};
    (repeats_[id] = receipt).duplicate = true;
    states_.push_back(model);
    return receipt;
  }

  [[nodiscard]] std::uint64_t size() const { return 1 + repeats_.size(); }
  [[nodiscard]] const support::Model& at(std::uint64_t entries) const { return states_.at(entries - 1); }

  support::Model model;

 private:
  std::map<Hash, ledger::Receipt> repeats_;
  std::vector<support::Model> states_;
};

bool agree(Outcome given, const Outcome& expected) {
  if (given && expected) {
    given->time_ms = 0;
    return *given == *expected;
  }
  const auto essence = [](const Problem& refusal) {
    return std::tie(refusal.cause, refusal.call, refusal.expected);
  };
  return !given && !expected && essence(given.error()) == essence(expected.error());
}

class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : seed_(seed), random_(seed, accounts()) {
    const support::Cosigner validator("validator", 50);
    require(validator.secret.save_new(folder_ / "key"), "the folder is new");
    support::write(folder_ / "policy", validator.policy_line() + "\nquorum none\n");
    sequencer_.options.policy = folder_ / "policy";
    sequencer_.start();
    replica_.upstream = sequencer_.url();
    replica_.start();
    for (std::uint64_t number = 0; number < player_count; ++number)
      players_.emplace_back(number, sequencer_.genesis().id());
  }

  void run(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const std::uint64_t dice = random_.below(100);
      if (dice < 60) {
        play(sequencer_, next_batch());
      } else if (dice < 65) {
        play(replica_, next_batch());
      } else if (dice < 92) {
        upset_sequencer();
      } else if (dice < 96) {
        upset_replica();
      } else {
        crash(random_.below(2) == 0 ? sequencer_ : replica_);
      }
      if (random_.below(10) == 0) upset_sealer(random_.below(2) == 0 ? sequencer_ : replica_);
      if (random_.below(10) == 0) validate();
      for (const Machine* machine : {&sequencer_, &replica_}) {
        promises_.note(*machine);
        compare_proof(*machine);
      }
      require(sequencer_.checkpoint().size == oracle_.size(), "the log is as long as the model's");
    }
    require(support::eventually([&] { return replica_caught_up(); }), "the replica catches up");
    for (Machine* machine : {&sequencer_, &replica_}) {
      machine->seals_disk.repair();
      machine->await_seal();
      compare_proof(*machine);
      promises_.expect_kept_by(*machine);
      compare_state(*machine);
    }
    require(support::eventually([&] { return validate() == oracle_.size(); }), "the validator catches up");
    fmt::print("seed {}: {} entries, {} faults, {} crashes, {} seals\n", seed_, oracle_.size(), faults_,
               crashes_, sealed_sizes_.size());
  }

 private:
  static constexpr std::uint64_t player_count = 4;

  static std::vector<Account> accounts() {
    std::vector<Account> all;
    while (all.size() < player_count) all.push_back(support::key_from(all.size()).public_key());
    return all;
  }

  /// New moves, some of them late or racing for a nonce, and old ones sent again.
  Batch next_batch() {
    Batch batch;
    for (std::uint64_t count = 1 + random_.below(5); count > 0; --count) {
      if (!sent_.empty() && random_.below(6) == 0) {
        batch.push_back(sent_[random_.below(sent_.size())]);
        continue;
      }
      batch.push_back(
          sent_.emplace_back(random_.transaction(oracle_.model, players_[random_.below(player_count)])));
    }
    return batch;
  }

  /// False if the node gave no answer, which leaves open whether the batch is in the log.
  bool offer(const Machine& machine, const Batch& batch) {
    const std::vector<Outcome> outcomes = machine.submit(batch);
    if (std::ranges::all_of(outcomes, unanswered)) return false;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      promises_.note(outcomes[i]);
      require(agree(outcomes[i], oracle_.decide(batch[i])),
              fmt::format("the node's answer ({}) is the model's, to\n{}",
                          outcomes[i] ? "a receipt" : outcomes[i].error().detail,
                          ledger::to_text(batch[i].body)));
    }
    return true;
  }

  /// Sends the same bytes until they are answered. A replica answers 503 while it is behind, for instance.
  void play(const Machine& machine, const Batch& batch) {
    require(support::eventually([&] { return offer(machine, batch) || (settle(batch), false); }),
            "a sound node answers");
  }

  /// A batch without an answer is wholly in the log or not at all.
  void settle(const Batch& batch) {
    if (sequencer_.checkpoint().size == oracle_.size()) return;
    for (const ledger::SignedTransaction& transaction : batch) std::ignore = oracle_.decide(transaction);
  }

  Fault plan_fault(Machine& machine, std::uint64_t within_operations) {
    const Fault fault = every_fault[random_.below(std::size(every_fault))];
    machine.disk.plan(fault, random_.below(within_operations));
    return fault;
  }

  void upset_sequencer() {
    const Fault fault = plan_fault(sequencer_, 30);
    const Batch batch = next_batch();
    const bool answered = offer(sequencer_, batch);
    require(answered || sequencer_.disk.struck(), "only a fault keeps the sequencer from answering");
    faults_ += sequencer_.disk.struck() ? 1 : 0;
    promises_.note(sequencer_);
    if (fault == Fault::death || random_.below(3) == 0) crash(sequencer_);
    sequencer_.disk.repair();
    if (answered) return;
    settle(batch);
    play(sequencer_, batch);
  }

  void upset_replica() {
    const Fault fault = plan_fault(replica_, 30);
    play(sequencer_, next_batch());
    require(support::eventually([&] { return replica_.disk.struck() || replica_caught_up(); }),
            "the replica follows");
    faults_ += replica_.disk.struck() ? 1 : 0;
    if (fault == Fault::death || random_.below(2) == 0) crash(replica_);
    replica_.disk.repair();
  }

  /// The sealer meets it whenever it next writes. A dead disk waits for the next crash.
  void upset_sealer(Machine& machine) {
    machine.seals_disk.repair();
    machine.seals_disk.plan(every_fault[random_.below(std::size(every_fault))], random_.below(30));
  }

  /// A validator's whole life, from its folder and back. Gives the size that it has found sound, if any.
  std::uint64_t validate() {
    client::Validator validator({.url = replica_.url(),
                                 .name = "validator.test/key",
                                 .key_file = folder_ / "key",
                                 .audit = {.key = sequencer_.genesis().key, .state = folder_ / "validator"}});
    std::uint64_t size = 0;
    std::ignore = failure_of([&] {
      const auto round = validator.step();
      require(round.has_value(), "a validator finds nothing against honest nodes");
      size = round->audited.checkpoint.size;
    });
    return size;
  }

  /// Ends a node in some way, perhaps again while it recovers, and starts it.
  void crash(Machine& machine) {
    ++crashes_;
    promises_.note(machine);
    const std::uint64_t served = machine.checkpoint().size;
    end(machine);
    if (random_.below(3) == 0) {
      plan_fault(machine, 30);
      if (!machine.try_start()) promises_.note(machine);
      end(machine);
    }
    if (&machine == &replica_) {
      // Once it runs, it would quickly fetch again whatever it had lost.
      require(ledger::Writer(ledger::schema::database_in(machine.options.data)).size() >= served,
              "a replica keeps what it served");
    }
    machine.start();
  }

  void end(Machine& machine) {
    const std::uint64_t how = random_.below(4);
    if (how == 0) machine.stop();
    machine.kill();
    if (how >= 2)
      machine.cut_power(how == 2 ? FaultyDisk::Unsynced::dropped : FaultyDisk::Unsynced::torn,
                        random_.below(1 << 30));
  }

  [[nodiscard]] bool replica_caught_up() const {
    return replica_.checkpoint().note == sequencer_.checkpoint().note;
  }

  void compare_proof(const Machine& machine) {
    const Account account = players_[random_.below(player_count)].account();
    const node::Response reply = machine.get("/v1/accounts/" + account.hex() + "/proof");
    if (reply.status == 503) return;
    const ledger::StateProof proof = ledger::StateProof::parse(reply.body).value();
    const support::Model& then = oracle_.at(proof.seal.head.size);
    require(proof.check(machine.genesis().key) && proof.holdings() == then.holdings(account),
            "a proof shows what the model held");
    if (sealed_sizes_.insert(proof.seal.head.size).second)
      require(proof.seal.state_root == support::naive_state_root(then), "a seal has the model's root");
  }

  void compare_state(const Machine& machine) const {
    const support::Model& model = oracle_.model;
    ledger::DataFolder folder(machine.options.data);
    const ledger::StateStore state(folder.database(), model.parameters());
    require(state.creator_game_count() == model.creator_game_count(),
            "there are as many games as in the model");
    for (const auto& [id, game] : model.games) require(state.game(id) == game, "each game is the model's");
    for (const auto& [id, token] : model.tokens)
      require(state.token(id) == token, "each token is the model's");
    for (const Account& account : accounts()) {
      require(state.holdings(account) == model.holdings(account), "each account is the model's");
      require(state.keys(account) == model.keys(account), "each account's keys are the model's");
    }
    for (const auto& [hash, entry] : model.claims)
      require(state.find<records::Claims>(hash) == entry, "each claim is the model's");
  }

  std::uint64_t seed_;
  support::CallMaker random_;
  support::TempFolder folder_;
  Machine sequencer_;
  Machine replica_;
  Oracle oracle_{{.dim = 8, .spawn_cost = 1}};
  Promises promises_;
  std::vector<support::Player> players_;
  Batch sent_;
  std::set<std::uint64_t> sealed_sizes_;
  int faults_ = 0;
  int crashes_ = 0;
};

TEST(Simulation, AgreesWithTheModelAndKeepsEveryPromise) {
  for_each_seed([](std::uint64_t seed) { Simulation(seed).run(150); });
}

}  // namespace
}  // namespace faults
