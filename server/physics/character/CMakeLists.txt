target_sources(tumble_physics PRIVATE
    character_mover.cpp
    character_queries.cpp
    characters.cpp
    collisions.cpp
    controller.cpp
    coupling.cpp
    fit.cpp
    ground.cpp
    manifolds.cpp
    obstacles.cpp
    riding.cpp
    saving.cpp
    shoves.cpp
    steering.cpp
    touches.cpp
    validation.cpp
    world_characters.cpp)
