#pragma once

#include <gmock/gmock.h>

#include "tests/e2e/user.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/sealing.hpp"

namespace rig {

/// A node at one address, a player who has made three moves there, and the means to pass the world on.
struct World : testing::Test {
  World() {
    for (const char* move : {"evolve", "evolve --game 0", "give-life 9 9"}) ann.type(move);
  }

  /// Makes the successor `example.org/<name>` in the folder of that name.
  [[nodiscard]] support::Finished try_to_succeed(const std::string& source, const std::string& name,
                                                 const Flags& more = {}) const {
    return lifeledgerd(
        Flags{"--data", folder / name, "--succeed", source, "--key", key, "--origin", "example.org/" + name} +
        more);
  }

  /// The same, and then serves it at the old address.
  void pass_on(const std::string& source, const std::string& name, const Flags& more = {}) {
    const support::Finished made = try_to_succeed(source, name, more);
    ASSERT_EQ(made.status, 0) << made.err;
    serve(name);
    EXPECT_THAT(made.out, testing::HasSubstr("Its key is " + key));
  }

  void serve(const std::string& name, const Flags& more = {}) {
    node->stop();
    node.emplace(Flags{"--listen", port.address()} + more, folder / name);
    key = node->key().text();
  }

  support::TempFolder folder;
  Port port;
  std::optional<support::Node> node{std::in_place, Flags{"--listen", port.address()}, folder / "first"};
  /// Of the node at the address.
  std::string key = node->key().text();
  const std::string first_key = key;
  const support::User ann{port.url(), 1};
};

/// Each file under a folder, with the hash of its bytes.
[[nodiscard]] inline std::map<std::string, std::string> contents_of(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.is_regular_file()) files[file.path()] = contract::sha256({support::read(file.path())}).hex();
  }
  return files;
}

}  // namespace rig
