# Files as people save them, and the JSON Schema of scenes.

add_executable(write_scene_schema write_scene_schema.cpp)
target_link_libraries(write_scene_schema PRIVATE tumble::protocol nlohmann_json::nlohmann_json)
target_compile_definitions(write_scene_schema PRIVATE SCHEMA_FOLDER="${PROJECT_SOURCE_DIR}/protocol/schema")

add_executable(judge_scenes judge_scenes.cpp)
target_link_libraries(judge_scenes PRIVATE tumble::assets)

foreach(tool IN ITEMS write_scene_schema judge_scenes)
    tumble_compile_options(${tool})
    target_compile_options(${tool} PRIVATE -O0)
endforeach()

add_custom_target(scene_schema COMMAND write_scene_schema ${PROJECT_SOURCE_DIR}/server/schema/scene.schema.json)

foreach(suite IN ITEMS Saved Schema)
    string(TOLOWER ${suite} file)
    add_test(NAME Files.${suite} COMMAND /usr/bin/python3 -B -m unittest -v test_${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(Files.${suite} PROPERTIES TIMEOUT 600 LABELS files)
endforeach()
set_tests_properties(Files.Saved PROPERTIES
    ENVIRONMENT "TUMBLE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/ops")
set_tests_properties(Files.Schema PROPERTIES ENVIRONMENT TUMBLE_PROGRAMS=${CMAKE_CURRENT_BINARY_DIR})
