target_sources(tumble_physics PRIVATE
    joints.cpp
    saving.cpp
    validation.cpp
    world_joints.cpp)
