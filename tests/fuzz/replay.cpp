// Stands in for libFuzzer in ordinary builds: gives a target each file of a folder, whole and cut short.

#include <fmt/core.h>

#include <filesystem>

#include "ledger/base/files.hpp"
#include "tests/fuzz/target.hpp"

int main(int argc, char** argv) try {
  constexpr std::size_t cuts = 64;
  invariant(argc == 2, "the one argument is a folder of inputs");
  std::size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    fmt::print(stderr, "{}\n", file.path().string());
    const std::string bytes = ledger::read_file(file, 1 << 20);
    for (std::size_t cut = 0; cut <= cuts; ++cut) {
      LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size() * cut / cuts);
    }
    ++files;
  }
  return files > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
