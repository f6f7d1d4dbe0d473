tumble_test(character
    SOURCES character_edit_test.cpp character_events_test.cpp character_pushable_test.cpp character_riding_test.cpp
        character_steering_test.cpp character_surfaces_test.cpp character_terrain_test.cpp character_test.cpp
        character_world_test.cpp
    LIBRARIES tumble::physics)
