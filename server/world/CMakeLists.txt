tumble_library(world
    drivers.cpp
    hosted_world.cpp
    input_buffer.cpp
    input_queues.cpp
    tick_state.cpp)
target_link_libraries(tumble_world PUBLIC tumble::replication tumble::rules)
