// Preloaded into a program, it makes the system behave as the files in the folder $ODD_SYSTEM say.
// tests/support/odd_system.hpp tells what each does.

#include <dlfcn.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <string>

namespace {

bool is_on(const char* oddity) {
  const char* const folder = std::getenv("ODD_SYSTEM");
  return folder != nullptr && access((std::string(folder) + '/' + oddity).c_str(), F_OK) == 0;
}

int fail_with(int cause) {
  errno = cause;
  return -1;
}

template <typename... Arguments>
int real(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

int odd_sync(const char* name, int fd) {
  while (is_on("hanging-disk")) usleep(10'000);
  struct stat status{};
  const bool is_folder = fstat(fd, &status) == 0 && S_ISDIR(status.st_mode);
  if (is_on("full-disk")) return fail_with(ENOSPC);
  return is_folder && is_on("fat") ? fail_with(EINVAL) : real(name, fd);
}

}  // namespace

extern "C" {

int fsync(int fd) { return odd_sync("fsync", fd); }

int fdatasync(int fildes) { return odd_sync("fdatasync", fildes); }

int link(const char* from, const char* to) noexcept {
  return is_on("fat") ? fail_with(EPERM) : real("link", from, to);
}

int accept4(int fd, sockaddr* addr, socklen_t* addr_len, int flags) {
  return is_on("no-files") ? fail_with(ENFILE) : real("accept4", fd, addr, addr_len, flags);
}

int getaddrinfo(const char* name, const char* service, const addrinfo* req, addrinfo** pai) {
  return real("getaddrinfo", is_on("one-host") ? "127.0.0.1" : name, service, req, pai);
}

int connect(int fd, const sockaddr* addr, socklen_t len) {
  const bool is_loopback =
      addr->sa_family == AF_INET &&
      reinterpret_cast<const sockaddr_in*>(addr)->sin_addr.s_addr == htonl(INADDR_LOOPBACK);
  return is_on("one-host") && !is_loopback ? fail_with(ENETUNREACH) : real("connect", fd, addr, len);
}

int clock_gettime(clockid_t clock_id, timespec* tp) noexcept {
  // AddressSanitizer reads the clock inside `free`, where `dlsym` must not be called.
  const auto status = static_cast<int>(syscall(SYS_clock_gettime, clock_id, tp));
  if (status == 0 && clock_id == CLOCK_REALTIME && is_on("clock-ahead")) tp->tv_sec += 86'400;
  return status;
}

int statvfs(const char* file, struct statvfs* buf) noexcept {
  const int status = real("statvfs", file, buf);
  if (status == 0 && is_on("little-room")) buf->f_bavail = 16;
  return status;
}
}
