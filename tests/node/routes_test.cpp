// What every route answers, over real HTTP.

#include "ledger/audit/audit.hpp"
#include "ledger/log/proof.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/node.hpp"
#include "tests/support/socket.hpp"

namespace {

using namespace ledger;
using namespace support;

/// Whether `whole` has all that `part` has. Its objects may have more members.
bool includes(const Json& whole, const Json& part) {
  if (part.is_array()) return whole.is_array() && std::ranges::equal(whole, part, includes);
  if (!part.is_object()) return whole == part;
  bool all = true;
  for (const auto& [key, value] : part.items())
    all = all && whole.contains(key) && includes(whole[key], value);
  return all;
}

/// A ledger of ten entries by two players. In paths and expectations, `@A` and `@B` are their accounts.
struct Routes : testing::Test {
  Routes() {
    play(a, "3*evolve infinite");
    play(a, "give_life 2 0 0; give_life 3 0 7");
    play(b, "evolve infinite");
    play(a, "send_token 2 @B; send_token 4 @B");
    play(b, "give_life 4 1 1");
    play(a, "20*evolve 0");
    play(a, spawn_line("B2/SH", 1) + "; 2*evolve 1; " + spawn_line("B3/S23", 7));
    play(a, "send_credits 5 @B");
    play(b, spawn_line("B3/S23", 3) + "; evolve 0");
  }

  void play(Player& player, const std::string& script) {
    receipts.push_back(player.play(node, calls_from(named(script))));
    EXPECT_TRUE(model.run(player.account(), calls_from(named(script))).value() == receipts.back().events);
  }

  [[nodiscard]] std::string named(std::string text) const {
    while (mentions(text, "@A")) text = edited(text, "@A", a.account().hex());
    while (mentions(text, "@B")) text = edited(text, "@B", b.account().hex());
    return text;
  }

  void expect_body(const std::string& body, const std::string& part) const {
    EXPECT_TRUE(includes(parsed(body), parsed(named(part)))) << body << "\nlacks\n" << part;
  }

  void expect_problem(const Message& reply, int status, const std::string& code) const {
    EXPECT_EQ(reply.status(), status);
    EXPECT_EQ(reply.header("Content-Type"), "application/problem+json");
    EXPECT_EQ(reply.header("Access-Control-Allow-Origin"), "*");
    expect_body(reply.body, dump(object("status", status, "code", code)));
    EXPECT_NE(parsed(reply.body).at("detail").get<std::string>(), "");
  }

  [[nodiscard]] Message post(const std::string& path, const std::string& body) const {
    return support::exchange(node.port(), "POST", path, "Content-Type: application/x-www-form-urlencoded\r\n",
                             body);
  }

  /// One field of every item of a list, read to its end in pages of `limit`.
  [[nodiscard]] std::string walk(const std::string& path, const char* field, std::size_t limit) const {
    const std::string first =
        named(path) + (mentions(path, "?") ? "&" : "?") + "limit=" + std::to_string(limit);
    std::string values;
    for (Json page = node.json(first);; page = node.json(first + "&cursor=" + dump(page["next"]))) {
      EXPECT_LE(page.front().size(), limit);
      for (const Json& item : page.front()) values += (values.empty() ? "" : " ") + dump(item.at(field));
      if (page.at("next").is_null()) return values;
    }
  }

  Node node{{"--spawn-cost", "3", "--origin", "example.org/routes"}};
  Model model{{.spawn_cost = 3}};
  Player a{1, node};
  Player b{2, node};
  std::vector<Receipt> receipts{1};
};

TEST_F(Routes, ReadsTellTheStory) {
  const std::string start = receipts[7].events[0].board_hash.hex();
  const std::vector<std::pair<std::string, std::string>> table = {
      {"/v1/ledger", dump(object("id", node.genesis().id().hex(), "key", node.genesis().key.text(), "root",
                                 node.checkpoint().root.hex()))},
      {"/v1/ledger", R"({"dim":32, "spawn_cost":3, "size":10, "games":4, "role":"sequencer", "pace_ms":0})"},
      {"/healthz", R"({"status":"ok", "size":10})"},
      {"/v1/games/infinite",
       R"({"game":"infinite", "owner":null, "rule":"B3/S23", "generation":5, "players":2,
          "first_generation":1, "start_population":7, "extinct":false, "lives_given":3, "extinctions":0})"},
      {"/v1/games/0", R"({"game":0, "owner":null, "generation":21, "first_generation":0, "players":2})"},
      {"/v1/games/1", R"({"owner":"@A", "rule":"B2/SH", "generation":2, "population":0, "extinct":true,
          "extinctions":1, "start_population":1, "players":1, "entry":7})"},
      {"/v1/starts/" + start, R"({"game":1})"},
      {"/v1/games/infinite/generations/1", R"({"population":7, "evolved_by":null, "revived":[], "entry":0})"},
      {"/v1/games/infinite/generations/4", R"({"generation":4, "evolved_by":"@A", "entry":1, "revived":[
          {"token":2, "row":0, "col":0, "by":"@A"}, {"token":3, "row":0, "col":7, "by":"@A"}]})"},
      {"/v1/games/infinite/generations/4",
       dump(object("board_hash", receipts[2].events[1].board_hash.hex()))},
      {"/v1/games/3/generations/0", R"({"evolved_by":null, "population":2, "entry":9})"},
      {"/v1/games/1/populations", R"({"from":0, "step":1, "populations":[1, 0, 0]})"},
      {"/v1/games/0/populations?from=0&to=5&limit=3", R"({"step":2, "populations":[7, 10, 11]})"},
      {"/v1/accounts/@A", R"({"nonce":6, "credits":11, "tokens":1, "unused_tokens":0, "games":2})"},
      {"/v1/accounts/@B", R"({"nonce":3, "credits":3, "tokens":3, "unused_tokens":1, "games":1})"},
      {"/v1/accounts/" + Account{}.hex(),
       R"({"nonce":0, "credits":0, "tokens":0, "unused_tokens":0, "games":0})"},
      {"/v1/tokens/2", R"({"token":2, "owner":"@B", "minted_by":"@A",
          "used":{"index":0, "generation":4, "row":0, "col":0, "by":"@A"}})"},
      {"/v1/tokens/4", R"({"owner":"@B", "minted_by":"@A", "used":{"index":2, "generation":5, "by":"@B"}})"},
      {"/v1/tokens/5", R"({"owner":"@B", "minted_by":"@B", "used":null})"},
      {"/v1/revivals/1", R"({"index":1, "token":3, "col":7, "entry":2})"},
      {"/v1/revivals/latest", R"({"index":2, "token":4, "entry":5})"},
      {"/v1/games/infinite/populations", R"({"revived_in":[4, 5]})"},
      {"/v1/games/infinite/populations?from=5", R"({"revived_in":[5]})"},
      {"/v1/games/infinite/populations?to=3", R"({"revived_in":[]})"},
      {"/v1/games/infinite/populations?limit=2", R"({"step":3, "revived_in":[4]})"},
      {"/v1/games/0/populations", R"({"revived_in":[]})"},
      {"/v1/lives/2",
       R"({"entry":2, "next_revival":{"entry":5, "by":"@B"}, "newest_generation":5, "size":10})"},
      {"/v1/lives/2", dump(object("time", receipts[2].time_ms, "rows_before",
                                  node.json("/v1/games/infinite?at=1").at("rows")))},
      {"/v1/lives/5",
       dump(object("revivals", Json::array({node.json("/v1/revivals/2")}), "next_revival", Json()))},
      {"/v1/entries/0", dump(object("index", 0, "text", node.genesis().text()))},
      {"/v1/entries/7", dump(to_json(receipts[7]))},
      {"/v1/transactions/" + receipts[8].id.hex(),
       R"({"index":8, "duplicate":false, "events":[], "transaction":
          {"sender":"@A", "nonce":5, "calls":[{"call":"send_credits", "amount":5, "to":"@B"}]}})"},
  };
  for (const auto& [path, part] : table) {
    SCOPED_TRACE(path);
    expect_body(node.text(named(path)), part);
  }
  EXPECT_PRED2(mentions, node.text("/metrics"), "# TYPE lifeledger_");
}

TEST_F(Routes, EveryListIsTheSameInPagesOfAnySize) {
  const std::string nobody = Account{}.hex();
  const std::vector<std::tuple<std::string, const char*, std::string>> table = {
      {"/v1/games", "game", "3 2 1 0"},
      {"/v1/games?owner=@A", "game", "2 1"},
      {"/v1/games?owner=" + nobody, "game", ""},
      {"/v1/games/infinite/generations", "generation", "1 2 3 4 5"},
      {"/v1/games/0/generations?from=15&to=18", "generation", "15 16 17 18"},
      {"/v1/games/0/generations?from=20&to=99", "generation", "20 21"},
      {"/v1/games/0/generations?from=99", "generation", ""},
      {"/v1/games/0/generations?at=17,0,5,5", "generation", "17 0 5 5"},
      {"/v1/games/0/generations?latest=3", "generation", "21 20 19"},
      {"/v1/games/infinite/generations?latest=99", "generation", "5 4 3 2 1"},
      {"/v1/accounts/@B/tokens", "token", "2 4 5"},
      {"/v1/accounts/@B/tokens?unused=true", "token", "5"},
      {"/v1/accounts/" + nobody + "/tokens", "token", ""},
      {"/v1/accounts/@A/transactions", "index", "8 7 6 4 2 1"},
      {"/v1/accounts/" + nobody + "/transactions", "index", ""},
      {"/v1/entries", "index", "9 8 7 6 5 4 3 2 1"},
      {"/v1/entries?game=infinite", "index", "5 3 2 1"},
      {"/v1/entries?game=0", "index", "9 6"},
      {"/v1/entries?account=@B", "index", "9 8 5 4 3"},
      {"/v1/entries?account=@B&from=4", "index", "4 5 8 9"},
      {"/v1/entries?account=@B&game=infinite", "index", "5 3"},
      {"/v1/entries?account=" + nobody, "index", ""},
      {"/v1/revivals", "token", "4 3 2"},
      {"/v1/revivals?generation=4", "index", "1 0"},
      {"/v1/accounts/@A/lives", "entry", "2"},
      {"/v1/accounts/" + nobody + "/lives", "entry", ""},
  };
  for (const auto& [path, field, expected] : table) {
    for (const std::size_t limit : {1, 2, 3, 5000}) EXPECT_EQ(walk(path, field, limit), expected) << path;
  }
  for (int i = 0; i < 16; ++i) a.play(node, calls_from("64*evolve infinite"));
  EXPECT_EQ(node.json(named("/v1/accounts/@A/tokens")).at("tokens").size(), 100U);
  EXPECT_EQ(node.json(named("/v1/accounts/@A/tokens?limit=5000")).at("tokens").size(), 1000U);
}

TEST_F(Routes, AnAccountsLivesComeInShortPages) {
  std::string expected = "5";
  for (int token = 6; token < 46; token += 2) {
    play(b, "2*evolve infinite; give_life " + std::to_string(token) + " 30 5; give_life " +
                std::to_string(token + 1) + " 30 9");
    expected.insert(0, std::to_string(receipts.back().index) + " ");
  }
  for (const std::size_t limit : {1, 3, 16, 5000})
    EXPECT_EQ(walk("/v1/accounts/@B/lives", "entry", limit), expected);
  EXPECT_EQ(node.json(named("/v1/accounts/@B/lives")).at("lives").size(), 16U);
}

TEST_F(Routes, BadReadsGetProblems) {
  const std::string zeros = Hash{}.hex();
  for (const std::string& path : std::vector<std::string>{"/v1/nothing",
                                                          "/v1/games/4",
                                                          "/v1/games/4/generations",
                                                          "/v1/games/infinite/generations/0",
                                                          "/v1/games/0/generations/22",
                                                          "/v1/games/0/generations?at=1,22",
                                                          "/v1/tokens/1",
                                                          "/v1/tokens/6",
                                                          "/v1/entries/10",
                                                          "/v1/entries/10/proof",
                                                          "/v1/entries?game=4",
                                                          "/v1/revivals/3",
                                                          "/v1/lives/0",
                                                          "/v1/lives/3",
                                                          "/v1/lives/10",
                                                          "/v1/starts/" + zeros,
                                                          "/v1/transactions/" + zeros,
                                                          "/tile/0/000",
                                                          "/tile/0/000.p/11",
                                                          "/tile/1/000.p/1",
                                                          "/tile/entries/001.p/1",
                                                          "/tile/0/0"}) {
    SCOPED_TRACE(path);
    const Message reply = support::exchange(node.port(), "GET", path);
    expect_problem(reply, 404, "not_found");
    EXPECT_EQ(reply.header("Cache-Control"), "no-store");
  }
  for (const char* path : {"/v1/games/-1", "/v1/games/01", "/v1/tokens/9007199254740992", "/v1/accounts/abc",
                           "/v1/games?limit=0", "/v1/games?limit=1&limit=2", "/v1/games?cursor=x",
                           "/v1/games?owner=", "/v1/events?after=x", "/v1/accounts/@A/tokens?unused=1",
                           "/v1/games/0/generations?from=2&to=1", "/v1/games/0/generations?at=1&latest=1",
                           "/v1/games/0/generations?at=1,,2", "/v1/tokens/%ff", "/v1/entries?account=abc",
                           "/v1/events?account="}) {
    SCOPED_TRACE(path);
    expect_problem(support::exchange(node.port(), "GET", named(path)), 400, "malformed");
  }
  expect_problem(support::exchange(node.port(), "GET", "/v1/transactions"), 405, "method_not_allowed");
  expect_problem(post("/v1/ledger", "{}"), 405, "method_not_allowed");
}

TEST_F(Routes, ARefusalLeavesNoTraceAndARepeatGetsTheFirstReceipt) {
  const auto refused = [&](const std::string& body, int status, const char* code) {
    const Message reply = post("/v1/transactions", body);
    expect_problem(reply, status, code);
    return reply.body;
  };
  const std::string before = node.text("/checkpoint") + node.text("/v1/games/0");
  Transaction move = a.draft(calls_from("evolve 0"));
  refused("{", 400, "malformed");
  refused(body_of(Player(1, Hash{}).sign(move.calls)), 400, "wrong_ledger");
  refused(body_of(sign(move, b.key())), 400, "bad_signature");
  expect_body(refused(body_of(Player(1, node).sign(move.calls)), 409, "bad_nonce"), R"({"expected":6})");
  expect_body(refused(body_of(a.sign(calls_from("evolve 0; give_life 3 2 2"))), 422, "token_used"),
              R"({"call":1})");
  move.expires_ms = 1;
  refused(body_of(sign(move, a.key())), 422, "expired");
  EXPECT_EQ(node.text("/checkpoint") + node.text("/v1/games/0"), before);

  const std::string padded = body_of(a.next(move.calls)) + std::string(20'000, ' ');
  const std::string first = post("/v1/transactions", padded).body;
  expect_body(
      first, R"({"index":10, "duplicate":false, "events":[{"event":"evolved", "game":0, "generation":22}]})");
  node.restart();
  EXPECT_EQ(post("/v1/transactions", padded).body, edited(first, "false", "true"));
}

TEST_F(Routes, ABatchIsAppliedInOrderAndIndependently) {
  const std::string first = body_of(a.next(calls_from("evolve infinite")));
  const std::string refused = body_of(a.sign(calls_from("evolve 9")));
  const std::string second = body_of(a.next(calls_from("give_life 6 3 3")));
  const auto batch = [&](const std::vector<std::string>& bodies) {
    return post("/v1/transactions/batch", batch_of(bodies));
  };
  expect_body(
      batch({second, first, edited(first, "{", R"({"nonce":6,)"), refused, "null", second, first}).body,
      R"({"results":[{"status":409, "expected":6}, {"index":10, "duplicate":false}, {"code":"malformed"},
                 {"code":"unknown_game", "call":0}, {"code":"malformed"}, {"index":11},
                 {"index":10, "duplicate":true}]})");
  expect_body(batch({}).body, R"({"results":[]})");
  EXPECT_EQ(parsed(batch(std::vector<std::string>(1000, "{}")).body).at("results").size(), 1000U);
  expect_problem(batch(std::vector<std::string>(1001, "{}")), 413, "too_large");
  expect_problem(post("/v1/transactions/batch", "[]"), 400, "malformed");
  EXPECT_EQ(node.checkpoint().size, 12U);
}

TEST_F(Routes, ASimulationChangesNothing) {
  const auto simulate = [&](const Player& player, const char* script) {
    return post("/v1/simulate",
                dump(object("sender", player.account().hex(), "calls", to_json(calls_from(script)))));
  };
  const char* script = "give_life 5 9 9; evolve infinite";
  const Json events = parsed(simulate(b, script).body).at("events");
  expect_problem(simulate(a, script), 422, "not_token_owner");
  expect_problem(post("/v1/simulate", "{}"), 400, "malformed");
  play(b, script);
  EXPECT_EQ(receipts.back().index, 10U);
  EXPECT_TRUE(events_from_json(events).value() == receipts.back().events);
  EXPECT_EQ(dump(events.at(1).at("rows")), dump(node.json("/v1/games/infinite").at("rows")));
}

TEST_F(Routes, TheLogIsServedAsC2spSays) {
  std::vector<std::string> bodies(290);
  for (std::string& body : bodies) body = body_of(a.next(calls_from("evolve 2")));
  ASSERT_EQ(post("/v1/transactions/batch", batch_of(bodies)).status(), 200);
  std::vector<std::string> entries;
  while (entries.size() < 300)
    entries.push_back(node.json("/v1/entries/" + std::to_string(entries.size())).at("text"));

  const SigningKey key = SigningKey::load(node.data() + "/log.key");
  for (const auto& [path, bytes] : publish(entries, "example.org/routes", key).files) {
    const Message reply = support::exchange(node.port(), "GET", "/" + path);
    const bool is_tile = path != "checkpoint";
    EXPECT_TRUE(reply.body == bytes) << path;
    EXPECT_EQ(reply.header("Content-Type"),
              is_tile ? "application/octet-stream" : "text/plain; charset=utf-8");
    EXPECT_PRED2(mentions, reply.header("Cache-Control"), is_tile ? "immutable" : "no-cache");
  }
  const Message packed =
      support::exchange(node.port(), "GET", "/tile/entries/000", "Accept-Encoding: br, gzip\r\n");
  EXPECT_EQ(packed.header("Content-Encoding"), "gzip");
  EXPECT_TRUE(run({"gzip", "-d"}, {.input = packed.body}).out == node.text("/tile/entries/000"));
  EXPECT_EQ(node.text("/tile/0/001.p/3").size(), 96U);

  const Checkpoint checkpoint = node.checkpoint();
  for (const std::uint64_t index : {0, 255, 256, 299}) {
    const Proof proof = Proof::parse(node.text("/v1/entries/" + std::to_string(index) + "/proof")).value();
    EXPECT_TRUE(proof.extra == entries[index] && proof.index == index && proof.checkpoint == checkpoint.note);
    EXPECT_TRUE(check_inclusion(proof.path, leaf_hash(entries[index]), index, 300, checkpoint.root));
  }
}

TEST_F(Routes, BrowsersOnOtherOriginsMayCall) {
  const std::string origin = "Origin: https://example.org\r\n";
  const Message preflight = support::exchange(node.port(), "OPTIONS", "/v1/transactions", origin);
  EXPECT_EQ(preflight.status(), 204);
  EXPECT_EQ(preflight.header("Access-Control-Allow-Origin"), "*");
  EXPECT_PRED2(mentions, preflight.header("Access-Control-Allow-Methods"), "POST");
  EXPECT_PRED2(mentions, preflight.header("Access-Control-Allow-Headers"), "Content-Type");
  for (const char* path : {"/v1/ledger", "/checkpoint", "/tile/0/000.p/1", "/v1/events"})
    EXPECT_EQ(support::exchange(node.port(), "GET", path, origin).header("Access-Control-Allow-Origin"), "*")
        << path;
  const Message head = support::exchange(node.port(), "HEAD", "/checkpoint");
  EXPECT_TRUE(head.status() == 200 && head.body.empty());
}

TEST_F(Routes, TheEventStreamGivesEachEntryOnceFromWhereItIsAsked) {
  const std::vector<std::tuple<std::string, std::string, std::uint64_t>> table = {
      {"", "", 10}, {"?after=0", "", 1}, {"?after=2", "Last-Event-ID: 7\r\n", 8}, {"?after=10", "", 11}};
  std::vector<Socket> viewers;
  for (const auto& [query, header, first] : table) {
    Socket& viewer = viewers.emplace_back(node.port());
    viewer.send("GET /v1/events" + query + " HTTP/1.1\r\nHost: localhost\r\n");
    viewer.send(header + "\r\n");
    EXPECT_EQ(viewer.read_message().header("Content-Type"), "text/event-stream");
  }
  play(a, "evolve 0");
  play(b, "send_credits 1 @A");
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::uint64_t index = std::get<2>(table[i]); index < receipts.size(); ++index) {
      EXPECT_FALSE(mentions(viewers[i].read_through("id: "), "event:"));
      EXPECT_EQ(viewers[i].read_through("\n\n"),
                std::to_string(index) +
                    "\ndata: " + node.text("/v1/transactions/" + receipts[index].id.hex()) + "\n\n");
    }
  }
}

TEST(Dims, BoardsAreRightAndRowsAreNumbersUpTo53) {
  for (const int dim : {8, 53, 54, 64, 70, 250}) {
    SCOPED_TRACE("dim " + std::to_string(dim));
    const Node node({"--dim", std::to_string(dim), "--spawn-cost", "0"});
    Model model({.dim = dim, .spawn_cost = 0});
    Player player(1, node);
    life::Board start(dim, dim);
    for (int i = 0; i < dim; ++i) {
      start.set({i, 0});
      start.set({dim - 1, i});
    }
    const std::string corner = std::to_string(dim - 1);
    std::vector<Call> calls = calls_from("3*evolve 1; evolve infinite; give_life 2 " + corner + " 0");
    calls.insert(calls.begin(), contract::Spawn{{}, contract::rows_of(start)});
    const std::vector<Event> events = model.run(player.account(), calls).value();
    EXPECT_TRUE(player.play(node, calls).events == events);

    for (const Event& event : events) {
      if (event.kind == Event::Kind::evolved && event.game == GameId::infinite) continue;
      const std::string game = "/v1/games/" + to_string(event.game);
      const Json rows = node.json(game + "/generations/" + std::to_string(event.generation)).at("rows");
      EXPECT_EQ(naive_hash(contract::board_of(rows_from_json(rows).value(), dim).value()), event.board_hash);
      for (const Json& row : rows) ASSERT_EQ(row.is_string(), dim > 53);
    }
    EXPECT_TRUE(audit_data_folder(node.data(), {}));
  }
}

}  // namespace
