# Built by ./dev bench alone. Each peer is timed if it is there.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
    return()
endif()

add_executable(physics_bench EXCLUDE_FROM_ALL
    jointed_scenes.cpp loose_scenes.cpp main.cpp methods.cpp quality.cpp scene.cpp tumble_engine.cpp)
tumble_compile_options(physics_bench)
target_link_libraries(physics_bench PRIVATE tumble::physics benchmark::benchmark)

find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet QUIET IMPORTED_TARGET bullet)
if(bullet_FOUND)
    target_sources(physics_bench PRIVATE bullet_engine.cpp)
    target_link_libraries(physics_bench PRIVATE PkgConfig::bullet)
endif()

# Jolt's own CMake target adds definitions that conda-forge's build lacks, and then aborts at start-up.
set(jolt ${PROJECT_SOURCE_DIR}/.cache/jolt)
if(EXISTS ${jolt}/lib/libJolt.so)
    set(features SHARED_LIBRARY CROSS_PLATFORM_DETERMINISTIC OBJECT_STREAM USE_AVX2 USE_AVX USE_SSE4_1 USE_SSE4_2
                 USE_LZCNT USE_TZCNT USE_F16C)
    list(TRANSFORM features PREPEND JPH_)
    target_sources(physics_bench PRIVATE jolt_engine.cpp)
    set_source_files_properties(jolt_engine.cpp PROPERTIES
        COMPILE_DEFINITIONS "${features}"
        COMPILE_OPTIONS "-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-fno-rtti"
        SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(physics_bench SYSTEM PRIVATE ${jolt}/include)
    target_link_libraries(physics_bench PRIVATE ${jolt}/lib/libJolt.so)
endif()
