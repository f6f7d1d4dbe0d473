# Bots that rules add, bots that run a script as clients, and both at play in the gallery's games.
tumble_test(bots
    SOURCES added_test.cpp games_test.cpp pushing_test.cpp scripted_test.cpp
    LIBRARIES test_process test_rig tumble::scripted_player tumble::storage)
target_compile_definitions(bots_tests PRIVATE SCENE_FOLDER="${PROJECT_SOURCE_DIR}/server/scenes")
add_dependencies(bots_tests tumble tumble-bots)
