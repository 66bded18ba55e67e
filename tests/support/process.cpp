#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "ledger/base/files.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const char* const path = std::getenv("PATH");
  variables.push_back("PATH=" + program("") + ":" + (path != nullptr ? path : "/bin"));
  const std::vector<std::string> overrides = variables;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string variable = *inherited;
    const std::string prefix = variable.substr(0, variable.find('=') + 1);
    bool hidden = prefix == "LIFELEDGER_NODE=" || prefix == "LIFELEDGER_WALLET=";
    for (const std::string& given : overrides) hidden = hidden || given.starts_with(prefix);
    if (!hidden) variables.push_back(variable);
  }
  return variables;
}

ledger::Descriptor open_stream(const std::string& path, int flags) {
  const int fd = ::open(path.c_str(), flags | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0) throw std::system_error(errno, std::generic_category(), path);
  return ledger::Descriptor(fd);
}

}  // namespace

fs::path source_folder() { return LIFELEDGER_SOURCE_DIR; }

fs::path programs_folder() {
  const char* const others = std::getenv("LIFELEDGER_PROGRAMS");
  return others != nullptr ? fs::path(others) : fs::path(LIFELEDGER_BINARY_DIR) / "bin";
}

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "lifeledger-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read(const fs::path& path) { return ledger::read_file(path, std::size_t{1} << 31); }

void write(const fs::path& path, const std::string& bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

bool eventually(const std::function<bool()>& condition, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

Process::Process(const std::vector<std::string>& arguments, const Launch& launch) {
  write(streams_ / "in", launch.input);
  const auto in = open_stream(streams_ / "in", O_RDONLY);
  const auto out = open_stream(streams_ / "out", O_WRONLY | O_APPEND);
  const auto err = open_stream(streams_ / "err", O_WRONLY | O_APPEND);
  std::vector<std::string> variables = launch.environment;
  // Unless a test says otherwise, each process is on a machine of its own, as far as second guards go.
  if (std::ranges::none_of(variables,
                           [](const std::string& given) { return given.starts_with("XDG_STATE_HOME="); }))
    variables.push_back("XDG_STATE_HOME=" + (streams_ / "state"));
  const std::vector<std::string> environment = environment_with(std::move(variables));
  std::vector<std::string> command = launch.wrapper;
  command.insert(command.end(), arguments.begin(), arguments.end());
  const std::vector<char*> argv = pointers_to(command);
  const std::vector<char*> envp = pointers_to(environment);

  pid_ = ::fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::signal(SIGINT, SIG_DFL);
  ::dup2(in.get(), STDIN_FILENO);
  ::dup2(out.get(), STDOUT_FILENO);
  ::dup2(err.get(), STDERR_FILENO);
  ::close_range(3, ~0U, 0);  // libcurl's sockets would stay open in the child.
  if (launch.folder.empty() || ::chdir(launch.folder.c_str()) == 0)
    ::execvpe(argv[0], argv.data(), envp.data());
  ::_exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  reap(0);
}

bool Process::running() {
  reap(WNOHANG);
  return !status_;
}

void Process::signal(int number) {
  if (running()) ::kill(pid_, number);
}

Finished Process::wait() {
  reap(0);
  return {status_.value_or(-1), out(), err()};
}

void Process::reap(int flags) {
  int status = 0;
  if (status_ || ::waitpid(pid_, &status, flags) != pid_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Finished run(const std::vector<std::string>& arguments, const Launch& launch) {
  return Process(arguments, launch).wait();
}

}  // namespace support
