tumble_library(world
    command_queue.cpp
    input_buffer.cpp
    input_queues.cpp
    step_budget.cpp
    tick_clock.cpp
    world.cpp
    world_tick.cpp)
target_link_libraries(tumble_world PUBLIC tumble::replication tumble::rules)
