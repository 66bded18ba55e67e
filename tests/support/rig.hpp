#pragma once

// Real etcd servers and members on loopback, and the wires between them.

#include <array>
#include <atomic>
#include <deque>
#include <thread>

#include "ledger/base/files.hpp"
#include "tests/support/node.hpp"
#include "tests/support/player.hpp"

namespace rig {

inline constexpr contract::Evolve evolve;

using Flags = std::vector<std::string>;

[[nodiscard]] Flags operator+(Flags flags, const Flags& more);

/// A loopback port that is known before its server starts, and that nothing else is given meanwhile.
class Port {
 public:
  Port();
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] int fd() const { return socket_.get(); }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(number_); }
  [[nodiscard]] std::string url(const std::string& scheme = "http") const {
    return scheme + "://" + address();
  }

 private:
  ledger::Descriptor socket_;
  int number_ = 0;
};

/// Passes TCP to a loopback port. While it is cut it holds the bytes back, and delivers them late.
class Wire {
 public:
  explicit Wire(int target_port);
  [[nodiscard]] std::string url() const { return port_.url(); }
  void set_cut(bool cut) { cut_ = cut; }
  /// Meanwhile requests arrive, and the caller is hung up on as soon as a reply comes.
  void set_losing_replies(bool losing) { losing_replies_ = losing; }

 private:
  void run(int target_port, const std::stop_token& stop) const;

  Port port_;
  std::atomic<bool> cut_ = false;
  std::atomic<bool> losing_replies_ = false;
  std::jthread thread_;
};

/// A new authority, and a certificate for 127.0.0.1 and life.test with its chain, for servers and clients.
struct Certificates {
  Certificates();
  /// The command of an HTTPS server for the files of its folder. It prints ACCEPT once it listens.
  [[nodiscard]] Flags file_server(const Port& port) const;

  support::TempFolder folder;
  std::string authority = folder / "ca.pem";
  std::string certificate = folder / "cert.pem";
  std::string key = folder / "key.pem";
};

class Etcd {
 public:
  /// Starts nothing yet. With certificates, it demands one of every client.
  explicit Etcd(std::size_t servers, const Certificates* tls = nullptr);

  void start();
  void start(std::size_t server);
  void kill(std::size_t server) { servers_.at(server).process.reset(); }
  void signal(std::size_t server, int number) { servers_.at(server).process.value().signal(number); }
  /// Kills it, and forgets all that it held.
  void wipe();
  /// Both kill it. Its data is copied aside, or put back from that copy.
  void back_up();
  void put_back();

  [[nodiscard]] std::size_t size() const { return servers_.size(); }
  [[nodiscard]] int port(std::size_t server) const { return servers_.at(server).clients.number(); }
  [[nodiscard]] std::string urls() const;
  [[nodiscard]] std::size_t leader() const;
  /// Posts to the first server's JSON gateway.
  [[nodiscard]] client::Http::Reply post(const std::string& path, const std::string& json) const;
  [[nodiscard]] std::size_t batches() const;

  /// For every server.
  Flags more_flags;

 private:
  struct Server {
    Port clients;
    Port peers;
    std::optional<support::Process> process;
  };

  const Certificates* tls_;
  support::TempFolder folder_;
  support::TempFolder backup_;
  std::deque<Server> servers_;
};

/// Three members' places. Each has its own copy of the log key, and its own wires to etcd.
class Cluster {
 public:
  static constexpr std::size_t size = 3;

  explicit Cluster(const Etcd& etcd, const ledger::SigningKey& key = support::key_from(7000));

  [[nodiscard]] std::string data(std::size_t member) const { return folder_ / std::to_string(member); }
  [[nodiscard]] std::string url(std::size_t member) const { return places_.at(member).port.url(); }
  /// The whole command line of a member.
  [[nodiscard]] Flags command(std::size_t member) const;

  /// Returns once it serves.
  support::Node& start(std::size_t member, const support::Launch& launch = {});
  /// Returns once all are healthy.
  void start();
  [[nodiscard]] support::Node& operator[](std::size_t member) { return places_.at(member).node.value(); }
  void set_cut(std::size_t member, bool cut);

  /// Waits for a running member to say that it is the sequencer.
  [[nodiscard]] std::size_t sequencer();

  /// For every member.
  Flags more_flags;

 private:
  struct Place {
    Port port;
    std::deque<Wire> wires;
    std::optional<support::Node> node;
  };

  [[nodiscard]] Flags flags(std::size_t member) const;

  support::TempFolder folder_;
  std::array<Place, size> places_;
};

/// These wait, and say whether it came about.
[[nodiscard]] bool becomes_healthy(const std::string& url);
[[nodiscard]] bool reaches(const support::Node& node, const ledger::Checkpoint& checkpoint);
/// Waits for `/healthz` to be 503 with these words. Returns its last body either way.
[[nodiscard]] std::string trouble_of(const std::string& url, const std::string& words);
[[nodiscard]] bool logs(support::Process& process, const std::string& words);

/// Sends the same bytes again after every 503, as a client must.
[[nodiscard]] ledger::OrProblem<ledger::Receipt> settle(const support::Node& node,
                                                        const ledger::SignedTransaction& transaction);
/// The same, but a refusal is thrown.
ledger::Receipt insist(const support::Node& node, const ledger::SignedTransaction& transaction);
/// "ok", or the verdict.
[[nodiscard]] std::string audit(const std::string& data_folder);
support::Finished lifeledgerd(const Flags& flags);

}  // namespace rig
