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
find_package(CURL 7.87 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# The English word list of BIP-39. A different list would make every backup unreadable, so its hash is checked.
find_file(LIFELEDGER_WORD_LIST english.txt PATHS /usr/lib/python3/dist-packages/mnemonic/wordlist
          NO_DEFAULT_PATH REQUIRED DOC "BIP-39's english.txt, from python3-mnemonic")
file(SHA256 "${LIFELEDGER_WORD_LIST}" word_list_hash)
if(NOT word_list_hash STREQUAL "2f5eed53a4727b4bf8880d8f3f199efc90e58503646d9ff8eff3a2ed3b24dbda")
  message(FATAL_ERROR "${LIFELEDGER_WORD_LIST} is not the English word list of BIP-39")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Httplib.cmake")
