add_executable(send_floor EXCLUDE_FROM_ALL send_floor.cpp)
tumble_compile_options(send_floor)
target_link_libraries(send_floor PRIVATE tumble::wire Threads::Threads)

add_executable(crowd_capacity EXCLUDE_FROM_ALL crowd_capacity.cpp)
tumble_compile_options(crowd_capacity)
target_link_libraries(crowd_capacity PRIVATE tumble::client tumble::net Threads::Threads)
