# For the server and for prediction alike.
tumble_library(sim
    commands.cpp
    control_call.cpp
    convert.cpp
    convert_joints.cpp
    convert_vehicles.cpp
    crowding.cpp
    edits.cpp
    fields.cpp
    input_handler.cpp
    joints.cpp
    labels.cpp
    memories.cpp
    metering.cpp
    policy.cpp
    prediction.cpp
    prefabs.cpp
    queries.cpp
    roster.cpp
    saving.cpp
    scale.cpp
    shape_cache.cpp
    simulation.cpp
    texts.cpp
    visibility.cpp)
target_link_libraries(tumble_sim PUBLIC tumble::physics tumble::protocol)
