#include "tests/support/node.hpp"

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include "ledger/store/sqlite.hpp"

namespace support {
namespace {

client::Http connect_to(const std::string& url) { return {url, {.timeout = std::chrono::seconds(120)}}; }

std::optional<std::string> url_in(const std::string& output) {
  const std::size_t begin = output.find("http://");
  const std::size_t end = output.find('\n', begin);
  if (end == std::string::npos) return std::nullopt;
  return output.substr(begin, end - begin);
}

}  // namespace

Node::Node(std::vector<std::string> flags, const std::string& data, Launch launch)
    : flags_(std::move(flags)), data_(data.empty() ? scratch_ / "data" : data), launch_(std::move(launch)) {
  start("127.0.0.1:0");
}

int Node::port() const { return std::stoi(url_.substr(url_.rfind(':') + 1)); }

client::Http::Reply Node::get(const std::string& path) const { return connect_to(url_).get(path); }

client::Http::Reply Node::post(const std::string& path, const std::string& body) const {
  return connect_to(url_).post(path, body);
}

std::string Node::text(const std::string& path) const {
  const client::Http::Reply reply = get(path);
  if (reply.status == 200) return reply.body;
  throw std::runtime_error(path + " answered " + std::to_string(reply.status) + ": " + reply.body);
}

ledger::Json Node::json(const std::string& path) const { return ledger::parse_json(text(path)).value(); }

ledger::Genesis Node::genesis() const {
  return ledger::Genesis::parse(json("/v1/entries/0").at("text").get<std::string>()).value();
}

ledger::Hash Node::ledger_id() const {
  return ledger::Hash::parse(json("/v1/ledger").at("id").get<std::string>()).value();
}

ledger::VerifierKey Node::key() const {
  return ledger::VerifierKey::parse(json("/v1/ledger").at("key").get<std::string>()).value();
}

ledger::Checkpoint Node::checkpoint() const {
  return ledger::open_checkpoint(text("/checkpoint"), key()).value();
}

ledger::OrProblem<ledger::Receipt> Node::submit(const ledger::SignedTransaction& transaction) const {
  const auto [status, body, type] = post("/v1/transactions", ledger::dump(ledger::to_json(transaction)));
  const ledger::Json reply = ledger::parse_json(body).value();
  if (status != 200) return ledger::fail_with(ledger::problem_from_json(reply).value());
  return ledger::receipt_from_json(reply).value();
}

Finished Node::stop() {
  process().signal(SIGTERM);
  return process().wait();
}

Finished Node::kill() {
  process().signal(SIGKILL);
  return process().wait();
}

void Node::restart() {
  stop();
  start("127.0.0.1:" + std::to_string(port()));
}

void Node::restart(std::vector<std::string> flags) {
  flags_ = std::move(flags);
  restart();
}

void Node::start(const std::string& address) {
  std::vector<std::string> arguments{program("lifeledgerd")};
  if (std::ranges::count(flags_, "--fork") == 0) arguments.insert(arguments.end(), {"--data", data_});
  if (std::ranges::count(flags_, "--listen") == 0) arguments.insert(arguments.end(), {"--listen", address});
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  Process& child = process_.emplace(arguments, launch_);
  std::ignore = eventually([&] { return !child.running() || url_in(child.out()); });
  const std::optional<std::string> url = url_in(child.out());
  if (!url) throw std::runtime_error("the node did not start: " + child.err());
  // Other threads may be reading it during a restart.
  if (url_.empty()) url_ = *url;
}

void tamper(const std::string& data_folder, const std::string& sql) {
  ledger::Database(data_folder + "/ledger.db", ledger::Database::Mode::read_write).execute(sql);
}

}  // namespace support
