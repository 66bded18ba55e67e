# Benchmarks are built only on request: `ninja -C build bench_lab` builds and runs the lab's.

add_executable(lab_bench EXCLUDE_FROM_ALL lab_bench.cpp)
target_link_libraries(lab_bench PRIVATE test_support)
add_dependencies(lab_bench lifeledger)
add_custom_target(bench_lab COMMAND lab_bench USES_TERMINAL)
