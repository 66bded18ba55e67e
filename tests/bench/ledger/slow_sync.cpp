// With LD_PRELOAD, makes every sync take 5 ms longer, as on a spinning or a network disk.

#include <sys/syscall.h>
#include <unistd.h>

namespace {

int slowly(long call, int fd) {
  usleep(5000);
  return static_cast<int>(syscall(call, fd));
}

}  // namespace

extern "C" int fsync(int fd) { return slowly(SYS_fsync, fd); }
extern "C" int fdatasync(int fildes) { return slowly(SYS_fdatasync, fildes); }
