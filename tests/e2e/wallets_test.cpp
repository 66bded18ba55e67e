// Wallet files, their passphrases and their backups. None of this needs a node.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "client/api/words.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/rig.hpp"

namespace {

using namespace support;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

struct Wallets : testing::Test {
  /// Runs a shell command with no controlling terminal, so that nothing can prompt.
  [[nodiscard]] Finished shell(const std::string& line) const {
    return run({"setsid", "--wait", "sh", "-euc", line}, user.launch());
  }

  /// Types each answer only once its prompt is on the screen, and gives all that the screen showed.
  [[nodiscard]] Finished at_prompts(const std::string& line,
                                    const std::vector<std::pair<std::string, std::string>>& answers) const {
    std::string typist;
    // OpenSSL turns the echo off just after it prints a prompt, which only a script can outrun.
    for (const auto& [prompt, answer] : answers) {
      typist += fmt::format(
          "until grep -qs '{}' screen && stty -aF \"$(cat terminal)\" | grep -qw -- -echo; do sleep 0.05; "
          "done; "
          "echo '{}'; ",
          prompt, answer);
    }
    return shell(
        fmt::format("rm -f screen; ({}) | script -qfec 'tty >terminal; lifeledger {}' screen", typist, line));
  }

  [[nodiscard]] std::string recovered(const std::string& text) const {
    const auto wallet = client::wallet_from_words(text);
    return wallet ? wallet->key.public_key().hex() + " " + wallet->account.hex() : wallet.error();
  }

  /// Nothing listens at this address.
  rig::Port nowhere;
  const User user{nowhere.url(), 1};
  const std::string file = user.path("lifeledger/wallet.pem");
  const std::string pem = key_from(1).to_pem();
  const std::string me = account_from(1).hex();
  const std::string other = account_from(2).hex();
  const std::string words = client::words_of(key_from(1));
};

TEST_F(Wallets, ThoseOfEarlierReleasesOpenUnchanged) {
  for (const char* name : {"format-1/wallet.pem", "release-1/lifeledger/wallet.pem",
                           "release-2/lifeledger/wallet.pem", "release-2/other.pem"}) {
    const std::string stored = read(source_folder() / "tests/fixtures" / name);
    write(user.path("old.pem"), stored);
    const std::string der = shell("openssl pkey -in old.pem -pubout -outform DER").out;
    const ledger::Json move = user.json("evolve --wallet old.pem --sign-only --nonce 0 --ledger " + me);
    EXPECT_TRUE(der.ends_with(ledger::Account::parse(at(move, "/sender")).value().raw())) << name;
    EXPECT_FALSE(move.contains("signer"));
    EXPECT_EQ(at(user.json("wallet --wallet old.pem"), "/account"), at(move, "/sender"));
    EXPECT_EQ(read(user.path("old.pem")), stored);
  }
}

TEST_F(Wallets, TheAccountLineSurvivesEditorsAndIsNeverSilentlyDropped) {
  const std::string line = "account " + other;
  std::string capitals = line;
  std::ranges::transform(capitals, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
  std::string utf_16 = "\xff\xfe";
  for (const char c : line + "\r\n" + pem) utf_16 += {c, '\0'};
  for (const std::string& text :
       {line + "\n" + pem, "\ufeff" + line + "\r" + pem, "\t " + capitals + " \r\n\r\n" + pem, utf_16,
        pem + line, line + " " + pem, "Account:\u00a00x" + other + "\n" + pem,
        "# account " + me + "\naccount of my bot\naccount alice\naccount 2\n" + line + "\n" + pem}) {
    write(file, text);
    EXPECT_EQ(at(user.json("wallet"), "/account"), other) << text;
  }

  ledger::Account typo = account_from(2);
  while (ledger::has_prime_order(typo)) ++typo.bytes.back();
  const std::vector<std::pair<std::string, std::string>> table = {
      {line.substr(0, line.size() - 1), "it has 63 characters"},
      {"account", "it has 0 characters"},
      {"account g" + other.substr(1), "is not a hex digit"},
      {"account " + typo.hex(), "one of them is wrong"},
      {"acount " + other, "must start with the word"},
      {"account" + other, "it has 71 characters"},
      {line + "\n" + line, "line 2 is a second account line"},
  };
  for (const auto& [text, cause] : table) {
    write(file, fmt::format("{}\n{}", text, pem));
    EXPECT_THAT(user.complaint("wallet", 2), HasSubstr(cause));
  }
}

TEST_F(Wallets, OtherKindsOfKeyAreNamedAndTheirRemediesWork) {
  fs::copy(file, user.path("key.pem"));
  ASSERT_EQ(shell("openssl pkey -in key.pem -outform DER -out key.der; openssl pkey -in key.pem -pubout -out "
                  "key.pub\n"
                  "openssl pkey -in key.pem -pubout -outform DER -out public.der; ssh-keygen -q -t ed25519 "
                  "-N '' -f id")
                .status,
            0);
  const std::vector<std::pair<std::string, std::string>> table = {
      {"key.der", "is a DER file"},
      {"key.pub", "is a public key"},
      {"public.der", "is a public key in a DER file"},
      {"id", "is an OpenSSH private key"},
      {"id.pub", "is an OpenSSH public key"}};
  for (const auto& [name, kind] : table) {
    EXPECT_THAT(user.complaint("evolve --wallet " + name, 2), HasSubstr(kind));
    EXPECT_THAT(
        thrown<ledger::BadInput>([&, path = user.path(name)] { (void)ledger::SigningKey::load(path); }),
        HasSubstr(kind));
  }
  for (const std::string name : {"key.der", "id"}) {
    const std::string remedy(ledger::split(user.complaint("evolve --wallet " + name, 2), '\'').at(1));
    ASSERT_EQ(
        shell(edited(mentions(remedy, "FILE") ? edited(remedy, "FILE", name) : remedy, "NEW", "new.pem"))
            .status,
        0);
    EXPECT_EQ(at(user.json("wallet --wallet new.pem"), "/key") == me, name == "key.der");
  }
}

TEST_F(Wallets, APassphraseIsAddedChangedAndRemovedAndOpensslAgrees) {
  write(user.path("one"), " pass één \n");
  write(user.path("one.txt"), "\ufeff pass één \r\nignored");
  write(user.path("two"), "second");
  write(user.path("empty"), "\n");
  fs::create_symlink(file, user.path("link.pem"));
  EXPECT_THAT(user.complaint("wallet --new-passphrase-file empty", 2), HasSubstr("is empty"));
  user.type("wallet --wallet link.pem --new-passphrase-file one.txt");
  EXPECT_THAT(read(file), testing::StartsWith("account " + me + "\n-----BEGIN ENCRYPTED PRIVATE KEY-----\n"));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(shell("openssl pkey -passin file:one -in link.pem").out, pem);

  EXPECT_THAT(user.complaint("wallet --passphrase-file two", 2), HasSubstr("the passphrase is wrong"));
  EXPECT_THAT(shell("lifeledger evolve").err,
              AllOf(HasSubstr("no terminal"), HasSubstr("--passphrase-file")));
  EXPECT_THAT(shell("lifeledger account").err, HasSubstr("Is a node running there?"));
  EXPECT_THAT(thrown<ledger::BadInput>([&] { (void)ledger::SigningKey::load(file); }),
              HasSubstr("it is encrypted; decrypt it"));

  user.type("wallet --passphrase-file one --new-passphrase-file two");
  EXPECT_EQ(at(user.json("wallet --passphrase-file two --account " + other), "/protected"), "true");
  user.type("wallet --passphrase-file two --unprotect --account " + me);
  EXPECT_EQ(read(file), pem);

  for (const std::string making :
       {"pkcs8 -topk8 -in link.pem -passout", "pkcs8 -topk8 -scrypt -in link.pem -passout",
        "genpkey -algorithm ed25519 -aes256 -pass"}) {
    ASSERT_EQ(shell("openssl " + making + " file:two -out made.pem").status, 0);
    const auto key = ledger::SigningKey::from_pem(shell("openssl pkey -passin file:two -in made.pem").out);
    EXPECT_EQ(at(user.json("wallet --wallet made.pem --passphrase-file two"), "/account"),
              key.value().public_key().hex());
  }
}

TEST_F(Wallets, APassphraseIsAskedForWithoutEcho) {
  const std::string keygen = "keygen --protect --wallet new.pem";
  EXPECT_THAT(at_prompts(keygen, {{"New pass", "hunter2"}, {"again", "hunter3"}}).out, HasSubstr("differ"));
  EXPECT_FALSE(fs::exists(user.path("new.pem")));
  const Finished made = at_prompts(keygen, {{"New pass", "hunter2"}, {"again", "hunter2"}});
  const Finished opened = at_prompts("wallet --wallet new.pem", {{"Passphrase of", "hunter2"}});
  EXPECT_EQ(made.status + opened.status, 0);
  EXPECT_THAT(made.out + opened.out, AllOf(HasSubstr("passphrase  yes"), Not(HasSubstr("hunter"))));
}

TEST_F(Wallets, TheWordsAreThoseOfTheReferenceLibrary) {
  std::vector<ledger::Seed> seeds(2);
  seeds.back().bytes.fill(0xff);
  for (std::uint64_t i = 0; i < 200; ++i) seeds.push_back(key_from(i).seed());
  std::string entropy;
  std::string ours;
  for (const ledger::Seed& seed : seeds) {
    const std::string backup = client::words_of(ledger::SigningKey(seed));
    EXPECT_EQ(client::wallet_from_words(backup).value().key.seed(), seed);
    entropy += seed.hex() + '\n';
    ours += backup + '\n';
  }
  const char* const script =
      "import sys, mnemonic\nfor line in sys.stdin: "
      "print(mnemonic.Mnemonic('english').to_mnemonic(bytes.fromhex(line)))";
  EXPECT_EQ(run({"/usr/bin/python3", "-c", script}, {.input = entropy}).out, ours);
}

TEST_F(Wallets, WordsAreReadAsPeopleWriteThem) {
  const std::vector<std::string_view> list = ledger::split(words, ' ');
  std::string columns;
  for (std::size_t row = 0; row < 8; ++row)
    columns += fmt::format("{}. {}\t{}){}   #{} {}\r\n", row + 1, list[row], row + 9, list[row + 8], row + 17,
                           list[row + 16]);
  std::string capitals = words;
  std::ranges::transform(capitals, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
  std::string labelled;
  std::string two_lists;
  std::string shortened;
  for (std::size_t i = 0; i < list.size(); ++i) {
    labelled += fmt::format("Word {}: {}\n", i + 1, list[i]);
    two_lists += fmt::format("{}. {}\n", i % 12 + 1, list[i]);
    shortened += fmt::format("{:.4} ", list[i]);
  }
  std::string groups = "\nAccount:\n";
  for (std::size_t at = 0; at < other.size(); at += 8)
    groups += other.substr(at, 8) + (at == 24 ? "\n" : " ");
  EXPECT_EQ(recovered(groups + columns), me + " " + other);
  for (const std::string& text :
       {words, columns, capitals, labelled, two_lists, shortened,
        fmt::format("{}", fmt::join(list, ",\u00a0")), fmt::format("• {}", fmt::join(list, "\r• "))}) {
    EXPECT_EQ(recovered(text), me + " " + me) << text;
    for (const std::string& ending : {"\naccount " + other, " Account: 0x" + other, " " + other, groups})
      EXPECT_EQ(recovered(text + ending), me + " " + other) << text << ending;
  }

  const std::string rest = words.substr(words.find(' '));
  const std::vector<std::pair<std::string, std::string>> table = {
      {"", "has 24 words, and this has 0"},
      {rest, "and this has 23"},
      {rest + "\naccount " + other, "and this has 23"},
      {words + " zoo", "and this has 25"},
      {"zoo" + rest, "the checksum is wrong"},
      {edited(columns, fmt::format("#18 {}", list[17]), "#18 zooo"), "word 18, 'zooo', is not"},
      {edited(columns, "#18", "#17"), "none has the number 18"},
      {edited(columns, fmt::format("#18 {}", list[17]), ""), "this has 23; none has the number 18"},
      {words + "\naccount " + other.substr(1), "the account is damaged: it has 63"},
      {words + " " + other + " " + me, "more than one account"},
      {pem, "a key file"},
  };
  for (const auto& [text, cause] : table) EXPECT_THAT(recovered(text), HasSubstr(cause));
}

TEST_F(Wallets, AccountMayBeTheLastWordToo) {
  std::uint64_t seed = 0;
  while (!client::words_of(key_from(seed)).ends_with(" account")) ++seed;
  for (const char* between : {" ", "\n", " account ", "\naccount "})
    EXPECT_EQ(recovered(client::words_of(key_from(seed)) + between + other),
              account_from(seed).hex() + " " + other);
}

TEST_F(Wallets, BackupAndRecoverNeedNoNodeAndOverwriteNothing) {
  EXPECT_THAT(user.complaint("backup", 0), HasSubstr("No node could confirm"));
  EXPECT_EQ(user.type("backup"), words + "\n");
  EXPECT_EQ(at(user.json("backup --offline"), "/words"), words);
  user.type("recover --wallet copy.pem", 0, user.type("backup --json"));
  EXPECT_EQ(read(user.path("copy.pem")), pem);

  EXPECT_EQ(user.type("recover", 0, words), me + "\n");
  user.type("recover", 1, client::words_of(key_from(2)));
  user.type("recover", 1, words + " " + other);
  user.type("recover --wallet none.pem", 2, words + " zoo");
  EXPECT_EQ(read(file), pem);
  EXPECT_FALSE(fs::exists(user.path("none.pem")));

  write(user.path("secret"), "secret");
  user.type("recover --wallet safe.pem --passphrase-file secret --account " + other, 0, words);
  EXPECT_THAT(read(user.path("safe.pem")), HasSubstr("ENCRYPTED"));
  EXPECT_EQ(user.type("backup --wallet safe.pem --passphrase-file secret"),
            words + "\naccount " + other + "\n");
}

}  // namespace
