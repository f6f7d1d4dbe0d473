# Files as people save them, the files that are generated from the schemas, and the links in the manual.

add_executable(judge_scenes judge_scenes.cpp)
target_link_libraries(judge_scenes PRIVATE tumble::assets)
tumble_compile_options(judge_scenes)
target_compile_options(judge_scenes PRIVATE -O0)

foreach(suite IN ITEMS Generated Links Saved Schema)
    string(TOLOWER ${suite} file)
    add_test(NAME Files.${suite} COMMAND /usr/bin/python3 -B -m unittest -v test_${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(Files.${suite} PROPERTIES TIMEOUT 600 LABELS files)
endforeach()
set_tests_properties(Files.Generated Files.Saved PROPERTIES
    ENVIRONMENT "TUMBLE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/ops")
set_tests_properties(Files.Schema PROPERTIES ENVIRONMENT TUMBLE_PROGRAMS=${CMAKE_CURRENT_BINARY_DIR})
