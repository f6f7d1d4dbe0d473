# The Windows programs that test_wine.py runs.

# The simulation from the same libraries as tumble.dll.
tumble_program(play_tape play_tape.cpp ../web/probe/tape.cpp)
target_link_libraries(play_tape PRIVATE tumble::control tumble::sim tumble::wire)

add_executable(threaded_striker threaded_striker.c)
target_include_directories(threaded_striker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(threaded_striker PRIVATE tumble::capi)

# Windows looks for a DLL beside the program.
set_target_properties(dribble drop-ball striker threaded_striker PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
