#pragma once

// Real programs and scratch folders for tests.

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace support {

[[nodiscard]] std::filesystem::path source_folder();
/// Where `lifeledger` and `lifeledgerd` are: in this build, or in `$LIFELEDGER_PROGRAMS`.
[[nodiscard]] std::filesystem::path programs_folder();
[[nodiscard]] inline std::string program(const std::string& name) { return programs_folder() / name; }

class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string read(const std::filesystem::path& path);
void write(const std::filesystem::path& path, const std::string& bytes);

/// Polls until the condition holds. False if it has not by the deadline.
[[nodiscard]] bool eventually(const std::function<bool()>& condition,
                              std::chrono::seconds patience = std::chrono::seconds(120));

struct Launch {
  std::string input;
  /// NAME=value, on top of the test's own environment. This build's programs always lead the PATH.
  std::vector<std::string> environment;
  std::filesystem::path folder;
  /// A command that becomes the program, such as `prlimit` and its flags.
  std::vector<std::string> wrapper;
};

struct Finished {
  /// The exit status, or 128 plus the signal that ended it.
  int status = 0;
  std::string out;
  std::string err;
};

/// A child process. It is killed when this object goes, or when the thread that started it ends.
class Process {
 public:
  explicit Process(const std::vector<std::string>& arguments, const Launch& launch = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool running();
  void signal(int number);
  Finished wait();

  /// What it has written so far.
  [[nodiscard]] std::string out() const { return read(streams_ / "out"); }
  [[nodiscard]] std::string err() const { return read(streams_ / "err"); }

 private:
  void reap(int flags);

  TempFolder streams_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

Finished run(const std::vector<std::string>& arguments, const Launch& launch = {});

}  // namespace support
