// How many requests each command makes, what it does when a read is lost, and lies about the proofs that
// replies bring.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <mutex>

#include "ledger/base/clock.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/proof_scripts.hpp"
#include "tests/support/sealing.hpp"

namespace {

using namespace support;
using ledger::Json;
using testing::HasSubstr;

TEST(RoundTrips, EachCommandMakesFewRequestsOnOneConnection) {
  const TempFolder folder;
  const Cosigner ada{"ada", 11};
  write(folder / "policy", validators_policy({ada}, 1));
  write(folder / "r.rle", "b2o$2o$bo!");
  const Node node({"--spawn-cost", "1", "--policy", folder / "policy"});
  Player player(1, node);
  Player rival(2, node);
  const std::string me = player.account().hex();
  const std::string other = rival.account().hex();
  // The user's moves lie in many tiles of the log.
  for (int round = 0; round < 10; ++round) {
    play_all(node, player, calls_from("10*evolve 0; 20*evolve infinite"), 1);
    play_all(node, rival, std::vector<ledger::Call>(200, contract::Evolve{contract::creator_game(0)}), 1);
  }
  const auto cosign = [&] {
    ASSERT_TRUE(eventually([&] {
      const std::string next = await_next(node, node.checkpoint().size).text();
      return node.post("/v1/seals", ada.cosigned(next, ledger::now_ms() / 1000)).status == 200;
    }));
    await_seal(node);
  };

  std::mutex mutex;
  std::vector<std::string> targets;
  std::string rivals_move;
  const ScriptedServer counting(
      [&](const Message& request) {
        const std::lock_guard lock(mutex);
        targets.push_back(request.target());
        if (!rivals_move.empty()) rival.play(node, calls_from(rivals_move));
        return relay(node.url(), request);
      },
      ScriptedServer::Connections::kept_alive);
  const User user(counting.url(), 1);

  struct Case {
    std::string line;
    std::size_t requests = 0;
    /// What someone else does before each request.
    std::string meanwhile = "evolve 0";
  };
  const auto expect_requests = [&](const std::vector<Case>& cases) {
    for (const Case& one : cases) {
      std::unique_lock lock(mutex);
      targets.clear();
      rivals_move = one.meanwhile;
      const int connections = counting.connections();
      lock.unlock();
      user.type(one.line);
      lock.lock();
      EXPECT_THAT(targets, testing::SizeIs(one.requests)) << one.line;
      EXPECT_EQ(counting.connections(), connections + 1) << one.line;
    }
  };

  expect_requests({{"evolve", 3},  // At first contact.
                   {"evolve", 2, "evolve infinite"},
                   {"evolve --times 130", 4},
                   {"give-life 0 0", 2},
                   {"send-credits 1 " + other, 2},
                   {"send-token 5 9-12 " + other, 2},
                   {"send-token --count 3 " + other, 2},
                   {"grant --role play --for 1d " + other, 2},
                   {"revoke " + other, 2},
                   {"grant --role play " + other, 2},
                   {"name Ann", 2},
                   {"spawn " + folder / "r.rle", 5},
                   {"log", 2},
                   {"log --mine --limit 300", 2},
                   {"log --game infinite --json", 1},
                   {"tokens --at 5", 1},
                   {"account --at 5", 1},
                   {"players", 1},
                   {"proof 300", 1}});
  for (const std::string& policy : {std::string(), " --policy " + folder / "policy"}) {
    cosign();
    expect_requests({{"keys" + policy, 1, ""},
                     {"account" + policy, 1},
                     {"statement" + policy, 2},
                     {"statement --csv" + policy, 1},
                     {"show" + policy, 1, "evolve infinite"},
                     {"show --generation 5" + policy, 1},
                     {"show --from 0 --format csv" + policy, 3},
                     // These two also read the entries that explain a difference from the seal.
                     {"games" + policy, 2},
                     {"account" + policy, 2, "send_credits 1 " + me}});
  }
  cosign();
  expect_requests({{"revoke " + other.substr(0, 8), 2, ""}});
}

/// The user has seen 301 entries, through a proxy whose script can be changed.
class BroughtProofs : public testing::Test {
 protected:
  BroughtProofs() {
    play_all(node, rival, std::vector<ledger::Call>(300, contract::Evolve{}), 1);
    await_seal(node);
    user.type("show");
  }

  void set_script(ScriptedServer::Script script) {
    const std::lock_guard lock(mutex_);
    script_ = std::move(script);
  }

  /// Edits the proofs in the replies to requests of that method, or of any if it is empty.
  void edit_proofs(const std::string& method, const std::function<void(Json&)>& edit) {
    set_script([=, this](const Message& request) {
      return request.head.starts_with(method) ? relay_editing_proofs(node.url(), request, edit)
                                              : relay(node.url(), request);
    });
  }

  Node node;
  Player rival{2, node};

 private:
  std::mutex mutex_;
  ScriptedServer::Script script_;

 protected:
  ScriptedServer proxy{[this](const Message& request) {
    const std::lock_guard lock(mutex_);
    return script_ ? script_(request) : relay(node.url(), request);
  }};
  User user{proxy.url(), 1};
};

TEST_F(BroughtProofs, AWrongMissingOrStaleOneIsCaught) {
  const std::string zeros(64, '0');
  const Json stale = node.json("/v1/proofs?entries=300")["entries"];
  rival.play(node, calls_from("evolve 0"));
  struct Lie {
    std::string line, method;
    std::function<void(Json&)> edit;
    std::string complaint;
  };
  const std::vector<Lie> lies = {
      {"show", "GET", [&](Json& proofs) { proofs["entries"] = stale; }, "does not include it"},
      {"show", "GET", [&](Json& proofs) { proofs["prefixes"][0]["root"] = zeros; }, "did not sign"},
      {"show", "GET", [&](Json& proofs) { proofs["prefixes"][0]["path"][0] = zeros; }, "did not sign"},
      {"show", "GET",
       [](Json& proofs) { proofs["tiles"].front() = ledger::to_base64(std::string(46UL * 32, 'x')); },
       "did not sign"},
      {"show", "GET",
       [](Json& proofs) { proofs["checkpoint"] = edited(proofs["checkpoint"], "\n302\n", "\n303\n"); },
       "no longer signs"},
      {"log", "GET", [](Json& proofs) { proofs["entries"] = Json::array(); }, "gives no proof of entry 301"},
      {"evolve", "", [](Json& proofs) { proofs["entries"] = Json::array(); }, "gives no proof of entry 302"},
      {"evolve", "POST", [&](Json& proofs) { proofs["entries"][0]["path"][0] = zeros; },
       "does not include it"},
      {"evolve", "POST",
       [&](Json& proofs) {
         for (Json& prefix : proofs["prefixes"]) prefix["root"] = zeros;
       },
       "did not sign"}};
  for (const Lie& lie : lies) {
    edit_proofs(lie.method, lie.edit);
    EXPECT_THAT(user.complaint(lie.line), HasSubstr(lie.complaint)) << &lie - lies.data();
  }

  // What a reply leaves out is asked for, and none of those lies has damaged the pin.
  const Json earlier = node.json("/v1/proofs");
  edit_proofs("POST", [&](Json& proofs) { proofs = earlier; });
  user.type("evolve");
  edit_proofs("", [](Json& proofs) {
    proofs["prefixes"] = Json::array();
    proofs.erase("tiles");
  });
  user.type("evolve");
  edit_proofs("", [](Json& proofs) { proofs["entries"] = Json::array(); });
  EXPECT_THAT(User(proxy.url()).complaint("show"), HasSubstr("no proof of its genesis"));
}

TEST_F(BroughtProofs, AReceiptFromAForkOrFromARollbackIsCaught) {
  const TempFolder folder;
  node.stop();
  std::filesystem::copy(node.data(), folder / "twin", std::filesystem::copy_options::recursive);
  node.restart();
  const Node twin({}, folder / "twin");
  Player stranger(3, twin);
  play_all(node, rival, calls_from("3*evolve 0"), 1);
  set_script([&](const Message& request) {
    return relay(request.method() == "POST" ? twin.url() : node.url(), request);
  });
  EXPECT_THAT(user.complaint("evolve"), HasSubstr("has forked"));

  play_all(twin, stranger, calls_from("5*evolve 0"), 1);
  const User newcomer(proxy.url(), 4);
  const std::string complaint = newcomer.complaint("evolve");
  EXPECT_THAT(complaint, HasSubstr("its log of 308 entries does not extend the 304"));
  const std::size_t command = complaint.find("verify ");
  EXPECT_THAT(user.type(complaint.substr(command, complaint.find("VKEY") - command) + node.key().text()),
              HasSubstr("whose first 304 entries differ"));
}

TEST_F(BroughtProofs, ALostReadIsAskedAgainAFewTimes) {
  const std::string whole = http_reply(200, node.text("/v1/proofs"));
  const std::string unframed = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{\"check";
  for (const std::string& loss :
       {std::string(), whole.substr(0, whole.size() / 2), unframed, http_reply(200, ""), http_reply(502, ""),
        http_reply(503, ""), http_reply(504, "")}) {
    // Every other request is lost: one with proofs, and then the names or the simulation.
    set_script([this, loss, requests = 0](const Message& request) mutable {
      return requests++ % 2 == 0 ? loss : relay(node.url(), request);
    });
    user.type(loss == unframed ? "evolve --dry-run" : "log");
  }

  int requests = 0;
  set_script([&](const Message& /*request*/) { return http_reply(502, std::to_string(++requests)); });
  EXPECT_THAT(user.complaint("show", 2), HasSubstr("HTTP status 502"));
  set_script({});
  EXPECT_EQ(requests, 4);
}

TEST(LostRead, IsAskedAgainAfterATimeOut) {
  std::atomic<int> requests = 0;
  // Without a reply, the connection stays open until the client gives up on it.
  const ScriptedServer stalling(
      [&](const Message& /*request*/) { return ++requests == 1 ? "" : http_reply(200, "late"); },
      ScriptedServer::Connections::kept_alive);
  client::Http http(stalling.url(), {.timeout = std::chrono::seconds(1), .retries = 100});
  EXPECT_EQ(http.read("/", {}).body, "late");
  EXPECT_GE(requests, 2);
}

TEST_F(BroughtProofs, AnOlderNodeIsNamedAsSuch) {
  for (const char* reply : {R"({"status":404,"code":"not_found","detail":"no such route"})",
                            R"({"status":400,"code":"malformed","detail":"no parameter 'seen'"})"}) {
    set_script(
        [reply](const Message& /*request*/) { return http_reply(Json::parse(reply)["status"], reply); });
    EXPECT_THAT(user.complaint("evolve", 2), HasSubstr("release is older than this client's"));
  }
}

TEST_F(BroughtProofs, ARangeOfBoardsIsComputedAndComparedWithTheLog) {
  // Up to here, each entry is one generation, so bundles are read. From here on, lists of entries are.
  rival.play(node,
             calls_from("give_life 2 0 0; evolve infinite; give_life 3 0 0; evolve 0; give_life 4 9 9"));
  rival.play(node, calls_from("give_life 5 20 20"));
  rival.play(node, calls_from("5*evolve infinite"));
  const auto expect_range = [&](int from, int every) {
    std::string csv = "generation,population\n";
    const Json populations = node.json("/v1/games/infinite/populations?limit=1000")["populations"];
    const int last = static_cast<int>(populations.size());
    for (int number = std::max(from, 1); number < last; number += every)
      csv += fmt::format("{},{}\n", number, populations[number - 1].dump());
    csv += fmt::format("{},{}\n", last, populations.back().dump());
    EXPECT_EQ(user.type(fmt::format("show --format csv --from {} --every {}", from, every)), csv);
  };
  expect_range(0, 1);
  expect_range(302, 1);
  play_all(node, rival, calls_from("40*evolve 0; evolve infinite"), 1);
  for (const auto& [from, every] : {std::pair{0, 7}, {0, 100}, {299, 1}}) expect_range(from, every);

  // The list leaves out an entry with revivals and a step, or one with five steps.
  for (const int hidden : {301, 303}) {
    set_script(each_read([&, hidden](const Message& request) {
      if (request.path() != "/v1/entries") return relay(node.url(), request);
      Json page = node.json(request.target());
      std::erase_if(page["entries"].get_ref<Json::array_t&>(),
                    [&](const Json& item) { return item["index"] == hidden; });
      return http_reply(200, page.dump());
    }));
    EXPECT_THAT(user.complaint("show --format csv --from 300"), HasSubstr("Do not trust this node"));
  }
  set_script({});
}

}  // namespace
