# With LIFELEDGER_FUZZ these are libFuzzer programs. Otherwise each is a test that replays its seeds, among
# which is every input that ever broke it.
option(LIFELEDGER_FUZZ "Link the fuzz targets with libFuzzer (needs clang; see the fuzz preset)" OFF)

add_library(fuzz_replay OBJECT replay.cpp)
target_link_libraries(fuzz_replay PRIVATE ledger)
add_custom_target(fuzzers)

function(add_fuzzer name component)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${component})
  add_dependencies(fuzzers fuzz_${name})
  if(LIFELEDGER_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  endif()
endfunction()

foreach(name transaction entry note bundle proof evidence policy seal state_proof)
  add_fuzzer(${name} ledger)
endforeach()
foreach(name key rule pattern)
  add_fuzzer(${name} client)
endforeach()
