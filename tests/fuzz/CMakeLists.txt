# libFuzzer targets, which only the asan preset can link. ./dev fuzz builds and runs them.
function(tumble_fuzzer name)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
    tumble_compile_options(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

tumble_fuzzer(channel tumble::wire)
tumble_fuzzer(commands tumble::session)
tumble_fuzzer(netcode tumble::session)
tumble_fuzzer(scene tumble::assets)
tumble_fuzzer(snapshot tumble::wire)

add_executable(fuzz_seeds EXCLUDE_FROM_ALL seeds.cpp)
tumble_compile_options(fuzz_seeds)
target_link_libraries(fuzz_seeds PRIVATE tumble::assets tumble::wire)
