// The state at any entry: the routes against the reference model, and the commands against lies.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "ledger/base/json_build.hpp"
#include "tests/e2e/release.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/proof_scripts.hpp"
#include "tests/support/sealing.hpp"

namespace {

using namespace support;
using ledger::Account;
using ledger::GameId;
using ledger::object;

/// Replays a node's log in the model, and compares each past state with what the node says of it.
class PastCheck {
 public:
  explicit PastCheck(const Node& node) : node_(node), http_(node.url()), model_(node.genesis().parameters) {}

  void expect_every_entry() {
    const std::uint64_t size = node_.checkpoint().size;
    for (std::uint64_t index = 0; index < size && !testing::Test::HasFailure(); ++index) {
      SCOPED_TRACE(fmt::format("at entry {}", index));
      at_ = index;
      const auto entry =
          ledger::parse_entry(index, at(node_.json(fmt::format("/v1/entries/{}", index)), "/text"));
      if (entry) apply(entry->transaction.body, entry->receipt.time_ms);
      model_.size = index + 1;
      expect_accounts();
      expect_games();
    }
  }

 private:
  struct Counts {
    std::set<Account> players;
    int lives_given = 0;
    int extinctions = 0;
  };

  /// The model keeps no statistics, so they are counted here, a call at a time.
  void apply(const ledger::Transaction& body, std::uint64_t time_ms) {
    accounts_.insert(body.sender);
    Model stepwise = model_;
    for (const ledger::Call& call : body.calls) {
      if (const auto transfer = balance_effect_of(call).transfer) accounts_.insert(transfer->to);
      const auto* evolve = std::get_if<contract::Evolve>(&call);
      const bool was_alive = evolve != nullptr && stepwise.games.at(evolve->game).board.population() > 0;
      std::ignore = stepwise.run(body.sender, {call}, body.signer);
      if (evolve != nullptr) counts_[evolve->game].players.insert(body.sender);
      if (was_alive && stepwise.games.at(evolve->game).board.population() == 0)
        ++counts_[evolve->game].extinctions;
      if (std::holds_alternative<contract::GiveLife>(call)) ++counts_[GameId::infinite].lives_given;
    }
    ASSERT_TRUE(model_.apply(body, time_ms));
  }

  Json get(const std::string& path, int status = 200) {
    const auto reply = http_.get(fmt::format("{}{}at={}", path, mentions(path, "?") ? '&' : '?', at_));
    EXPECT_EQ(reply.status, status) << path << reply.body;
    return Json::parse(reply.body);
  }

  void expect_fields(const std::string& path, const Json& expected) {
    expect_kept(expected, get(path), Json::array(), path);
  }

  void expect_accounts() {
    for (const Account& account : accounts_) {
      const std::string path = "/v1/accounts/" + account.hex();
      const auto [nonce, credits, tokens, unused, games] = model_.holdings(account);
      expect_fields(path, object("nonce", nonce, "credits", credits, "tokens", tokens, "unused_tokens",
                                 unused, "games", games));
      expect_fields(path + "/keys", object("keys", ledger::to_json(model_.keys(account))));
      for (const bool only_unused : {false, true}) {
        Json held = Json::array();
        for (const auto& [id, token] : model_.tokens) {
          if (token.owner == account && !(only_unused && token.used)) held.push_back(token_json(id));
        }
        expect_fields(fmt::format("{}/tokens?limit=1000&unused={}", path, only_unused),
                      object("tokens", held, "next", nullptr));
      }
    }
    const ledger::TokenId unminted = model_.tokens.size() + 2;
    get(fmt::format("/v1/tokens/{}", unminted), 404);
    if (unminted == 2) return;
    for (const ledger::TokenId id : {unminted - 1, 2 + at_ % model_.tokens.size()})
      expect_fields(fmt::format("/v1/tokens/{}", id), token_json(id));
  }

  [[nodiscard]] Json token_json(ledger::TokenId id) const {
    const contract::Token& token = model_.tokens.at(id);
    return object("token", id, "owner", token.owner.hex(), "used", token.used ? object("token", id) : Json());
  }

  void expect_games() {
    for (const auto& [id, game] : model_.games) {
      const Counts& counts = counts_[id];
      expect_fields("/v1/games/" + to_string(id),
                    object("owner", game.owner ? Json(game.owner->hex()) : Json(), "generation",
                           game.generation, "rows", ledger::to_json(game.board), "board_hash",
                           naive_hash(game.board).hex(), "population", game.board.population(), "extinct",
                           game.board.population() == 0, "players", counts.players.size(), "lives_given",
                           counts.lives_given, "extinctions", counts.extinctions));
    }
    get(fmt::format("/v1/games/{}", model_.starts.size()), 404);
  }

  const Node& node_;
  client::Http http_;
  Model model_;
  std::uint64_t at_ = 0;
  std::set<Account> accounts_{account_from(1), account_from(2)};
  std::map<GameId, Counts> counts_;
};

TEST(PastState, EqualsTheModelAtEveryEntryOfAReplicaAcrossASuccession) {
  Forge forge({.dim = 8, .spawn_cost = 2});
  play_randomly(forge, 70);
  forge.succeed("successor", 9);
  forge.model.size = forge.entries.size();
  play_randomly(forge, 150);
  const LogFiles log = forge.publish();
  const ScriptedServer upstream([&](const Message& request) {
    const auto file = log.files.find(request.target().substr(1));
    return file == log.files.end() ? http_reply(404, "") : http_reply(200, file->second);
  });
  const Node replica({"--follow", upstream.url(), "--key", forge.signer().text()});
  ASSERT_TRUE(eventually([&] { return replica.get("/v1/entries/149").status == 200; }));

  PastCheck(replica).expect_every_entry();
  for (const char* call : {"send_token", "send_credits", "give_life", "grant", "revoke", "spawn"}) {
    EXPECT_GT(
        std::ranges::count_if(forge.entries, [&](const std::string& text) { return mentions(text, call); }),
        1)
        << "the history is too plain to show much about " << call;
  }
}

class PastOfRelease2 : public Release {
 protected:
  PastOfRelease2() : Release("release-2") {}
};

TEST_F(PastOfRelease2, EqualsTheModelOnceMigrated) {
  PastCheck(configured_node()).expect_every_entry();
}

/// Generation 4 of Infinite is made in entry 1, and gets a revived cell in each of entries 3 and 5.
struct Past : testing::Test {
  Past() {
    for (const std::string& script : std::vector<std::string>{
             "3*evolve infinite; 2*evolve 0", "send_token 4 " + other, "give_life 2 0 0", "evolve 0",
             "give_life 3 7 7; send_credits 1 " + other, "evolve infinite; spawn B3/S23 1 2 3 4 5 6 7 8"})
      player.play(node, calls_from(script));
    await_seal(node);
  }

  /// Passes every read on, after `edit` has changed its target.
  [[nodiscard]] ScriptedServer liar(const std::function<std::string(std::string)>& edit) const {
    return ScriptedServer(each_read([=, this](const Message& request) {
      const auto reply = node.get(edit(request.target()));
      return http_reply(reply.status, reply.body);
    }));
  }

  Node node{{"--dim", "8", "--spawn-cost", "1"}};
  const User user{node.url(), 1};
  Player player{1, node};
  const std::string account = player.account().hex();
  const std::string other = account_from(2).hex();
};

TEST_F(Past, CommandsShowItAndSayWhatIsNotProved) {
  using testing::HasSubstr;
  EXPECT_THAT(user.type("account --at 2"), testing::AllOf(HasSubstr("2, 2 unused: 2 3\n"),
                                                          HasSubstr("no state proof covers a past value")));
  const std::uint64_t until = player.play(node, calls_from("evolve 0")).time_ms - 1;
  player.play(node, {contract::Grant{account_from(3), contract::KeyRole::play, until}});
  await_seal(node);
  for (const auto& [line, expected] : std::vector<std::pair<std::string, std::string>>{
           {"account --at 0",
            R"({"at":0, "nonce":0, "lowest_unused_tokens":[], "seal":{"status":"unproved"}})"},
           {"account --at 5 " + other, R"({"credits":1, "tokens":1, "lowest_unused_tokens":[4]})"},
           {"keys --at 7", R"({"at":7, "keys":[{"role":"owner"}], "seal":{"status":"unproved"}})"},
           {"tokens --at 3", R"({"tokens":[{"token":2, "used":{"row":0}}, {"token":3, "used":null}],
                                 "at":3, "seal":{"status":"unproved"}})"},
           {"tokens --unused", R"({"tokens":[{"token":5}], "seal":{"status":"proved"}})"},
           {"show --at 0", R"({"generation":1, "seal":{"status":"earlier"}})"},
           {"show --at 2", R"({"generation":4, "revived":[], "seal":{"status":"earlier"}})"},
           {"show --at 4", R"({"at":4, "generation":4, "revived":[{"row":0, "col":0}]})"},
           {"show --at 5", R"({"revived":[{"row":0}, {"row":7}]})"},
           {"show --at 7", R"({"generation":5, "seal":{"status":"proved"}})"},
           {"show --at 3 --game 0", R"({"generation":2})"},
           {"log --involving " + other, R"({"entries":[{"index":5}, {"index":2}]})"},
           {"log --game infinite --involving " + other, R"({"entries":[{"index":5}]})"}})
    expect_kept(Json::parse(expected), user.json(line), Json::array(), line);
  EXPECT_THAT(user.type("keys --at 8"), HasSubstr("(expired)"));
  EXPECT_THAT(user.type("tokens --at 3"), HasSubstr("in generation 4, at row 0, column 0"));
  EXPECT_THAT(user.complaint("show --at 4", 0), HasSubstr("no cell was revived between then and entry 4"));
  EXPECT_THAT(user.type("show --at 4 --from 3 --format csv"),
              HasSubstr("\n4," + at(user.json("show --at 4"), "/population")));

  for (const std::string command : {"account", "keys", "tokens", "show"})
    EXPECT_THAT(user.complaint(command + " --at 9"),
                HasSubstr("there is no entry 9 yet; the newest is entry 8"));
  EXPECT_THAT(user.complaint("show --game 1 --at 5"), HasSubstr("no such game at that entry"));
  EXPECT_THAT(user.complaint("show --at 1 --generation 1", 2), HasSubstr("--at"));
  EXPECT_EQ(node.get("/v1/games/0?at=-1").status, 400);

  write(user.path("ada.policy"), validators_policy({Cosigner{"ada", 11}}, 1));
  EXPECT_THAT(user.complaint("account --at 2 --policy ada.policy"), HasSubstr("your policy is not met"));
}

TEST_F(Past, NoRecordOfTheSealedStateComesWithAPastValue) {
  for (const std::string& path : std::vector<std::string>{
           "/v1/accounts/" + account, "/v1/games/0", "/v1/tokens/2", "/v1/accounts/" + account + "/tokens"}) {
    EXPECT_FALSE(node.json("/v1/proofs?with=records&read=" + path).at("records").empty()) << path;
    const Json past = node.json("/v1/proofs?with=records&read=" + path + "%3Fat%3D1");
    EXPECT_EQ(past.at("replies").front().at("status"), 200);
    EXPECT_TRUE(past.at("records").empty()) << path;
  }
}

TEST_F(Past, ABoardOfAnotherEntryOrATokenOfAnotherAccountIsCaught) {
  using Edits = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [line, edits] : std::vector<std::pair<std::string, Edits>>{
           {"show --at 4", {{"at=4", "at=5"}}},
           {"show --at 4", {{"at=4", "at=5"}, {"cursor=4", "cursor=5"}}},
           {"show --at 4", {{"at=4", "at=0"}, {"cursor=4", "cursor=0"}}},
           {"show --at 4", {{"at=4", "at=0"}, {"cursor=4", "cursor=0"}, {"from=5", "from=1"}}},
           {"show --at 4", {{"at=4", "at=0"}, {"cursor=4", "cursor=0"}, {"from=5", "from=99"}}},
           {"tokens", {{account + "/tokens", other + "/tokens"}}}}) {
    const ScriptedServer server = liar([&edits = edits](std::string target) {
      for (const auto& [from, to] : edits)
        target = mentions(target, from) ? edited(target, from, to) : target;
      return target;
    });
    EXPECT_THAT(user.complaint(line + " --node " + server.url()),
                testing::AnyOf(testing::HasSubstr("not the one in its signed log"),
                               testing::HasSubstr("contradicts itself")));
  }
}

// The sender's history is longer than a search, and than the entries whose senders are not yet indexed.
TEST_F(Past, ALongHistoryTakesOneRequestAndTokensReceivedLaterTakeSeveral) {
  constexpr ledger::TokenId first = 6;
  constexpr ledger::TokenId end = first + 1400;
  Player second(2, node);
  play_all(node, player, std::vector<ledger::Call>(end - first, contract::Evolve{}));
  second.play(node, calls_from("evolve infinite"));
  const std::uint64_t before = node.checkpoint().size - 1;
  std::vector<ledger::Call> sends;
  for (ledger::TokenId id = first; id < end; ++id)
    sends.emplace_back(contract::SendToken{id, second.account()});
  play_all(node, player, sends, 1);

  for (const std::uint64_t sent : {0, 1, 700, 1100, 1399}) {
    const std::string path = "/v1/accounts/" + account;
    EXPECT_EQ(node.json(fmt::format("{}?at={}", path, before + sent)).at("unused_tokens"), 1401 - sent);
    const Json page = node.json(fmt::format("{}/tokens?unused=true&limit=2&at={}", path, before + sent));
    EXPECT_EQ(page.at("tokens").at(1).at("token"), first + sent);
  }
  const Json page = node.json(fmt::format("/v1/accounts/{}/tokens?cursor=5&at={}", other, before));
  EXPECT_TRUE(page.at("tokens").empty() && page.at("next").is_number()) << page;
  expect_kept(Json::array({object("token", 4), object("token", end)}),
              user.json(fmt::format("tokens {} --at {}", other, before)).at("tokens"), Json::array());
  EXPECT_EQ(at(user.json(fmt::format("account {} --at {}", other, before)), "/lowest_unused_tokens"),
            fmt::format("[4,{}]", end));
}

}  // namespace
