# Built only on request: `make bench` builds and runs them.

add_executable(lab_bench EXCLUDE_FROM_ALL lab_bench.cpp)
target_link_libraries(lab_bench PRIVATE test_support)
add_dependencies(lab_bench lifeledger)

add_subdirectory(ledger EXCLUDE_FROM_ALL)
