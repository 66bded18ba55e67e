#pragma once

#include "tests/support/process.hpp"

namespace support {

/// What only root could otherwise do to a real program, turned on and off while it runs:
///
///   no-files      `accept` fails with ENFILE
///   fat           there are no hard links, and no folder can be synced
///   little-room   the disk reports 16 free blocks
///   full-disk     every sync fails with ENOSPC
///   hanging-disk  every sync waits
///   clock-ahead   it is a day later
///   one-host      every name is 127.0.0.1, and no other address can be reached
class OddSystem {
 public:
  void begin(const std::string& oddity) const { write(folder_ / oddity, ""); }
  void end(const std::string& oddity) const { std::filesystem::remove(folder_ / oddity); }

  [[nodiscard]] Launch around(Launch launch = {}) const {
    launch.environment.push_back("LD_PRELOAD=" ODD_SYSTEM_LIBRARY);
    launch.environment.push_back("ODD_SYSTEM=" + folder_.path().string());
    return launch;
  }

 private:
  TempFolder folder_;
};

}  // namespace support
