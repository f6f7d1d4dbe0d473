tumble_test(character
    SOURCES character_riding_test.cpp character_terrain_test.cpp character_test.cpp character_world_test.cpp
    LIBRARIES tumble::physics)
