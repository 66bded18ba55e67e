#include "tests/bench/ledger/subject.hpp"

#include <fmt/core.h>

#include <fstream>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "ledger/console/terminal.hpp"
#include "ledger/format/wire.hpp"
#include "tests/bench/ledger/peers.hpp"
#include "tests/support/sealing.hpp"

namespace bench {
namespace {

constexpr std::chrono::hours longest_replay(1);

Script sign_script(support::Player& player, const Workload& workload) {
  const auto expires_ms = static_cast<std::uint64_t>(std::time(nullptr) + 3600) * 1000;
  const auto next = [&] {
    ledger::Transaction transaction = player.draft({});
    std::generate_n(std::back_inserter(transaction.calls), workload.calls_per_transaction, workload.call);
    transaction.expires_ms = expires_ms;
    player.advance();
    return ledger::dump(ledger::to_json(ledger::sign(std::move(transaction), player.key())));
  };
  Script script(workload.requests_each);
  for (std::string& request : script) {
    std::string list = next();
    for (std::size_t i = 1; i < workload.transactions_per_request; ++i) list.append(",").append(next());
    request = workload.transactions_per_request == 1
                  ? post_request("/v1/transactions", list)
                  : post_request("/v1/transactions/batch", R"({"transactions":[)" + list + "]}");
  }
  return script;
}

}  // namespace

std::uint64_t cpu_ticks_of(pid_t process) {
  constexpr int fields_before_user_time = 13;
  std::ifstream stat(fmt::format("/proc/{}/stat", process));
  std::string skipped;
  for (int i = 0; i < fields_before_user_time; ++i) stat >> skipped;
  std::uint64_t user = 0;
  std::uint64_t system = 0;
  stat >> user >> system;
  return user + system;
}

double peak_mb_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  double kib = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kib;
  }
  return kib * 1024 / 1e6;
}

Subject::Subject(const support::Launch& launch, const std::vector<std::string>& flags) {
  nodes_.emplace_back(flags, "", launch);
}

Subject::Subject(const std::string& etcd_urls) {
  if (!ledger::SigningKey::generate().save_new(folder_ / "log.key"))
    throw std::runtime_error("the log key exists");
  for (int member = 0; member < 3; ++member) {
    const std::string key = folder_ / fmt::format("{}.key", member);
    std::filesystem::copy_file(folder_ / "log.key", key);
    const std::string address = fmt::format("127.0.0.1:{}", free_port());
    nodes_.emplace_back(std::vector<std::string>{"--etcd", etcd_urls, "--log-key", key, "--listen", address,
                                                 "--advertise", "http://" + address, "--etcd-prefix",
                                                 folder_.path()});
  }
}

Written Subject::write(const Workload& workload) {
  while (players_.size() < workload.connections) players_.emplace_back(players_.size(), node());
  std::vector<std::future<Script>> signing(workload.connections);
  for (std::size_t i = 0; i < signing.size(); ++i)
    signing[i] = std::async(std::launch::async, sign_script, std::ref(players_[i]), workload);
  std::vector<Script> scripts(signing.size());
  for (std::size_t i = 0; i < signing.size(); ++i) scripts[i] = signing[i].get();

  std::vector<int> ports;
  for (const support::Node& member : nodes_) ports.push_back(member.port());
  const std::uint64_t sent =
      workload.connections * workload.requests_each * workload.transactions_per_request;
  const std::uint64_t expected = size() + sent;
  Timings timings = run_load(ports, scripts);
  // A member may be a moment behind the one that gave the last receipt.
  if (!support::eventually([&] { return size() == expected; }, std::chrono::seconds(10))) {
    throw std::runtime_error(fmt::format("the ledger has {} entries, and not {}", size(), expected));
  }
  const double rate = static_cast<double>(sent) / timings.seconds;
  return {std::move(timings), rate};
}

void Subject::fill(std::size_t transactions) {
  constexpr std::size_t chunk = 25'000;
  const auto progress = ledger::console::show_progress("Filling", "transactions");
  for (std::size_t done = 0; done < transactions; done += 2 * chunk) {
    write({.connections = 1, .requests_each = chunk / 1000, .transactions_per_request = 1000});
    write({.connections = 50, .requests_each = chunk / 50 / 100, .transactions_per_request = 100});
    progress(done + 2 * chunk, transactions);
  }
  settle();
}

void Subject::settle() {
  for (support::Node& member : nodes_) {
    support::await_seal(member);
    for (bool busy = true; busy;) {
      const std::uint64_t before = cpu_ticks_of(member.process().pid());
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      busy = cpu_ticks_of(member.process().pid()) > before + 1;
    }
  }
}

std::vector<std::string> Subject::command(std::vector<std::string> words) {
  words.insert(words.begin(), support::program("lifeledger"));
  words.insert(words.end(), {"--key", node().genesis().key.text()});
  return words;
}

Cost Subject::run(const std::vector<std::string>& words) { return cost_of(command(words)); }

Cost Subject::fill_folder(const std::vector<std::string>& flags) {
  const support::TempFolder folder;
  std::vector<std::string> arguments = {support::program("lifeledgerd"), "--data", folder / "data", "--key",
                                        node().key().text()};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return cost_of(arguments);
}

Cost Subject::catch_up() {
  const std::string last_entry = fmt::format("/v1/entries/{}", size() - 1);
  const auto start = Clock::now();
  support::Node replica({"--follow", node().url()});
  if (!support::eventually([&] { return replica.get(last_entry).status == 200; }, longest_replay))
    throw std::runtime_error("the replica did not catch up");
  return {seconds_since(start), peak_mb_of(replica.process().pid())};
}

Cost Subject::cost_of(const std::vector<std::string>& arguments) {
  const auto start = Clock::now();
  support::Process child(arguments);
  Cost cost;
  const auto ended = [&] {
    cost.peak_mb = std::max(cost.peak_mb, peak_mb_of(child.pid()));
    return !child.running();
  };
  if (!support::eventually(ended, longest_replay) || child.wait().status != 0) {
    throw std::runtime_error(arguments.at(1) + " failed: " + child.out() + child.err());
  }
  cost.seconds = seconds_since(start);
  return cost;
}

}  // namespace bench
