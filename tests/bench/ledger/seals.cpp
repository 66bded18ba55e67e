// What seals cost, and how soon they come, on a large ledger.

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <thread>

#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/sealing.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using support::Cosigner;

/// The baseline is the same node with a file in the place of its `seals` folder, which stops its sealer.
void time_writes(Report& report, Subject& subject, std::size_t rounds) {
  const std::string seals = subject.node().data() + "/seals";
  const auto write = [&](const Workload& workload) {
    subject.write({.connections = 64, .requests_each = 10});
    return subject.write(workload).transactions_per_second;
  };
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const auto& [name, workload] : {std::pair{"One evolve per request", Workload{64, 400}},
                                         {"100 transactions per request", Workload{16, 40, 100}}}) {
      subject.node().stop();
      fs::rename(seals, seals + ".aside");
      support::write(seals, "");
      subject.node().restart();
      const double unsealed = write(workload);

      subject.node().stop();
      fs::remove(seals);
      fs::rename(seals + ".aside", seals);
      subject.node().restart();
      support::await_seal(subject.node());
      report.add(fmt::format("{}, /s", name), write(workload), "without seals", unsealed);
      const auto written = Clock::now();
      support::await_seal(subject.node());
      report.add(fmt::format("{}, from the last receipt to its seal, s", name), seconds_since(written));
    }
  }
}

void time_state_proofs(Report& report, Subject& subject) {
  constexpr std::uint64_t samples = 1000;
  const std::uint64_t size = subject.size();
  Script script;
  std::vector<std::string> subjects{"account " + subject.first_player().hex(), "game infinite"};
  for (std::uint64_t i = 0; i < samples; ++i) {
    const std::uint64_t token = 2 + i * 7919 * 7919 % size;
    script.push_back(get_request(fmt::format("/v1/tokens/{}/proof", token)));
    subjects.push_back(fmt::format("token {}", token));
  }
  report.add("A state proof, p99 ms", run_load({subject.node().port()}, {script}).percentile_ms(0.99));
  std::size_t largest = 0;
  for (const std::string& about : subjects) {
    const ledger::StateProof proof = support::proof_from(subject.node(), about);
    largest = std::max(largest, proof.text().size() - proof.seal.text().size());
  }
  report.add("The largest of them without its seal, bytes", static_cast<double>(largest));
}

void time_resumed_audits(Report& report, Subject& subject, std::size_t rounds) {
  const support::TempFolder state;
  const auto audit = [&] { return subject.run({"audit", subject.node().url(), "--state", state.path()}); };
  report.add("An audit that keeps its state, peak memory, MB", audit().peak_mb);
  for (std::size_t round = 0; round < rounds; ++round) {
    subject.write({.connections = 50, .requests_each = 20});
    report.add("Resuming it for 1,000 entries, ms", audit().seconds * 1000);
  }
}

/// Seconds from each receipt to the seal that covers it, sorted.
std::vector<double> play_steadily(const support::Node& node) {
  constexpr std::size_t moves = 4000;
  constexpr auto interval = 5ms;
  support::Player player(1'000'000, node);
  client::Http http(node.url());
  std::deque<std::pair<std::uint64_t, Clock::time_point>> unsealed;
  std::vector<double> waits;
  for (auto tick = Clock::now(); waits.size() < moves; std::this_thread::sleep_until(tick += interval)) {
    if (player.nonce() < moves)
      unsealed.emplace_back(player.play(node, {contract::Evolve{}}).index, Clock::now());
    const std::uint64_t sealed = ledger::Seal::parse(http.get("/seal").body).value().head.size;
    for (; !unsealed.empty() && unsealed.front().first < sealed; unsealed.pop_front())
      waits.push_back(seconds_since(unsealed.front().second));
    if (!unsealed.empty() && seconds_since(unsealed.front().second) > 60)
      throw std::runtime_error("no seal came");
  }
  std::ranges::sort(waits);
  return waits;
}

void time_validators(Report& report, Subject& subject, std::size_t rounds) {
  const support::TempFolder folder;
  const std::vector<Cosigner> cosigners{{"ada", 1}, {"bo", 2}, {"cy", 3}};
  const auto validate = [&](const Cosigner& one) {
    std::ignore = one.secret.save_new(folder / (one.name + ".key"));
    return std::vector<std::string>{
        "validate", subject.node().url(), "--name",     one.key.name,
        "--state",  folder / one.name,    "--sign-key", folder / (one.name + ".key")};
  };
  support::write(folder / "policy", support::validators_policy(cosigners, 2));
  subject.node().restart({"--policy", folder / "policy"});

  std::vector<std::string> first = validate(cosigners.front());
  first.emplace_back("--once");
  report.add("A validator's first replay, peak memory, MB", subject.run(first).peak_mb);
  report.add(
      "A validator's folder, bytes per transaction",
      static_cast<double>(fs::file_size(folder / "ada/state.db")) / static_cast<double>(subject.size()));
  for (const char* other : {"bo", "cy"}) fs::copy(folder / "ada", folder / other);
  std::list<support::Process> validators;
  for (const Cosigner& one : cosigners) validators.emplace_back(subject.command(validate(one)));

  const std::vector<double> waits = play_steadily(subject.node());
  report.add("Receipt to seal at 200 a second, 2 of 3 validators, p50 s", waits[waits.size() / 2]);
  report.add("The same, the longest, s", waits.back());

  support::write(folder / "proof", subject.node().text("/v1/tokens/12345/proof"));
  const auto verify = subject.command({"verify", folder / "proof", "--policy", folder / "policy"});
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto start = Clock::now();
    if (support::run(verify).status != 0) throw std::runtime_error("the proof does not verify");
    report.add("Verifying a state proof, the whole process, ms", seconds_since(start) * 1000);
  }
  validators.clear();
  support::write(folder / "policy", "quorum none\n");
  subject.node().restart({"--policy", folder / "policy"});
  const std::string empty = subject.node().data() + "/seals/policy";
  if (!support::eventually([&] { return support::read(empty) == "quorum none\n"; }))
    throw std::runtime_error("the node keeps its validators");
  subject.node().restart({});
}

}  // namespace

void measure_seals(std::size_t rounds, std::size_t transactions) {
  Subject subject;
  subject.fill(transactions);
  Report report;
  const std::uint64_t size = support::await_seal(subject.node()).head.size;
  time_state_proofs(report, subject);
  time_resumed_audits(report, subject, rounds);
  time_validators(report, subject, rounds);
  time_writes(report, subject, rounds);
  report.print(fmt::format("Seals, from {} transactions", size - 1));
}

}  // namespace bench
