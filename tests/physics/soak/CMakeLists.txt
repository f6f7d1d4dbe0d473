# Random scenes, judged by the laws of mechanics. ./dev physics-soak runs many, and the tests run a few.

add_executable(physics_soak
    builder.cpp
    convergence_law.cpp
    energy_laws.cpp
    families.cpp
    game_families.cpp
    game_laws.cpp
    joint_laws.cpp
    laws.cpp
    linkage.cpp
    main.cpp
    momentum_laws.cpp
    options.cpp
    scene.cpp
    scene_file.cpp
    shrink.cpp
    solidity_laws.cpp
    trace.cpp)
tumble_test_options(physics_soak)
set_target_properties(physics_soak PROPERTIES UNITY_BUILD ON)
target_link_libraries(physics_soak PRIVATE tumble::physics nlohmann_json::nlohmann_json)

add_test(NAME PhysicsSoak.Seeds COMMAND physics_soak 56 --threads 1)
add_test(NAME PhysicsSoak.Program COMMAND /usr/bin/python3 -B -m unittest -v test_program
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(PhysicsSoak.Seeds PhysicsSoak.Program PROPERTIES TIMEOUT 600 LABELS physics_soak)
set_tests_properties(PhysicsSoak.Program PROPERTIES
    ENVIRONMENT "TUMBLE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;TUMBLE_PHYSICS_SOAK=$<TARGET_FILE:physics_soak>")
