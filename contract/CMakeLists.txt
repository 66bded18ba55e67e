add_room(contract FOLDERS . life LINKS PkgConfig::sodium PkgConfig::hwy fmt::fmt tl::expected)
