target_sources(tumble_physics PRIVATE
    character_mover.cpp
    character_queries.cpp
    characters.cpp
    controller.cpp
    manifolds.cpp
    obstacles.cpp
    riding.cpp
    saving.cpp
    validation.cpp
    world_characters.cpp)
