target_sources(tumble_physics PRIVATE
    angles.cpp
    joints.cpp
    motors.cpp
    saving.cpp
    state.cpp
    validation.cpp
    world_joints.cpp)
