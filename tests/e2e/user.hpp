#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/node.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"

namespace support {

/// Someone with a home folder of their own, who types `lifeledger` commands in it.
class User {
 public:
  /// Has no wallet yet.
  explicit User(std::string url) : url_(std::move(url)) {}
  /// Has the wallet of the `Player` with that seed.
  User(std::string url, std::uint64_t seed) : User(std::move(url)) {
    EXPECT_TRUE(key_from(seed).save_new(home_ / "lifeledger/wallet.pem"));
  }

  [[nodiscard]] std::string path(const std::string& name) const { return home_ / name; }

  [[nodiscard]] Launch launch(std::string input = {}) const {
    return {std::move(input),
            {"XDG_DATA_HOME=" + home_.path().string(), "LIFELEDGER_NODE=" + url_},
            home_.path()};
  }

  /// The words of `line` are separated by single spaces.
  [[nodiscard]] static std::vector<std::string> command(const std::string& line) {
    std::vector<std::string> words{program("lifeledger")};
    for (const std::string_view word : ledger::split(line, ' ')) words.emplace_back(word);
    return words;
  }

  /// Expects that exit status, and gives standard output.
  std::string type(const std::string& line, int status = 0, std::string input = {}) const {
    const Finished finished = run(command(line), launch(std::move(input)));
    EXPECT_EQ(finished.status, status) << line << "\n" << finished.out << finished.err;
    return finished.out;
  }

  [[nodiscard]] ledger::Json json(const std::string& line, int status = 0) const {
    return ledger::parse_json(type(line + " --json", status)).value();
  }

  /// Expects that exit status, and gives standard error.
  [[nodiscard]] std::string complaint(const std::string& line, int status = 1) const {
    const Finished finished = run(command(line), launch());
    EXPECT_EQ(finished.status, status) << line << "\n" << finished.out << finished.err;
    return finished.err;
  }

 private:
  std::string url_;
  TempFolder home_;
};

/// A part of a document, named by a JSON pointer. Strings come without their quotes.
[[nodiscard]] inline std::string at(const ledger::Json& json, const std::string& pointer) {
  const ledger::Json& part = json.at(ledger::Json::json_pointer(pointer));
  return part.is_string() ? part.get<std::string>() : ledger::dump(part);
}

}  // namespace support
