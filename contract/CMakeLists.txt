add_room(contract FOLDERS base life . KERNELS life/kernels.cpp
         LINKS PkgConfig::sodium PkgConfig::hwy fmt::fmt tl::expected)
