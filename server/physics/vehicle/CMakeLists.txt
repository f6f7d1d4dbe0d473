target_sources(tumble_physics PRIVATE
    vehicles.cpp)
