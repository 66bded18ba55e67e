add_component(contract FOLDERS base life . KERNELS life/step.cpp
         LINKS PkgConfig::sodium OpenSSL::Crypto PkgConfig::hwy fmt::fmt tl::expected)
