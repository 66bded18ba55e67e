# Everything here is a Debian package that tools/setup.sh installs.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium>=1.0.18)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
find_package(SQLite3 3.37 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(tl-expected REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(GIF REQUIRED)
find_package(OpenSSL REQUIRED)
find_library(csv_library csv REQUIRED)

include("${CMAKE_CURRENT_LIST_DIR}/Httplib.cmake")
