#include "ledger/console/terminal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/text.hpp"

namespace ledger::console {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* erase_line = "\r\x1b[K";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool understands_escapes(int fd) { return ::isatty(fd) != 0 && environment("TERM") != "dumb"; }

struct OpenLine {
  bool drawn = false;
  ~OpenLine() {
    if (drawn) std::fputs(erase_line, stderr);
  }
};

}  // namespace

void emit(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) throw OutputClosed();
  throw IoError("cannot write to standard output: " + std::generic_category().message(errno));
}

void write_output(const std::string& path, std::string_view bytes) {
  path == "-" ? emit(bytes) : replace_file(path, bytes);
}

void say(std::string_view line) { emit(printable(line) + '\n'); }

void say_json(const Json& json) { say(dump(json)); }

void note(std::string_view line) { std::fputs((printable(line) + '\n').c_str(), stderr); }

bool someone_is_there() { return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0; }

bool agrees(std::string_view question) {
  std::fputs(fmt::format("{} [y/N] ", question).c_str(), stderr);
  std::clearerr(stdin);  // A pattern may have been pasted there, and ended with Ctrl-D.
  const int answer = std::getchar();
  for (int rest = answer; rest != '\n' && rest != EOF;) rest = std::getchar();
  return answer == 'y' || answer == 'Y';
}

std::optional<std::string> ask_secret(std::string_view prompt) {
  // Without a terminal, OpenSSL would read standard input.
  if (Descriptor(::open("/dev/tty", O_RDWR | O_CLOEXEC)).get() < 0) return std::nullopt;
  std::array<char, 1024> typed{};
  if (EVP_read_pw_string(typed.data(), typed.size() - 1, printable(prompt).c_str(), 0) != 0)
    throw BadInput("no passphrase was entered");
  return typed.data();
}

bool output_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

bool output_has_colour() { return understands_escapes(STDOUT_FILENO) && environment("NO_COLOR").empty(); }

ProgressReport show_progress(std::string activity, std::string unit) {
  return [activity = std::move(activity), unit = std::move(unit), due = Clock::now() + 1s,
          open = std::make_shared<OpenLine>()](std::uint64_t done, std::uint64_t total) mutable {
    if (Clock::now() < due) return;
    const std::string line = total == 0 ? fmt::format("{}: {} {}", activity, done, unit)
                                        : fmt::format("{}: {} of {} {}", activity, done, total, unit);
    open->drawn = understands_escapes(STDERR_FILENO);
    std::fputs((open->drawn ? erase_line + line : line + '\n').c_str(), stderr);
    due = Clock::now() + (open->drawn ? 100ms : 5s);
  };
}

}  // namespace ledger::console
