# For the server and for prediction alike.
tumble_library(sim
    commands.cpp
    convert.cpp
    crowding.cpp
    input_handler.cpp
    joints.cpp
    metering.cpp
    policy.cpp
    queries.cpp
    roster.cpp
    saving.cpp
    shape_cache.cpp
    simulation.cpp
    texts.cpp)
target_link_libraries(tumble_sim PUBLIC tumble::physics tumble::protocol)
