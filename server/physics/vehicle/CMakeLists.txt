target_sources(tumble_physics PRIVATE
    drivetrain.cpp
    grounds.cpp
    layout.cpp
    parking.cpp
    validation.cpp
    vehicle_rows.cpp
    vehicle_solver.cpp
    vehicles.cpp
    wheel_cast.cpp
    wheel_constraints.cpp
    world_vehicles.cpp)
